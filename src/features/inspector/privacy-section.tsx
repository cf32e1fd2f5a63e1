import type { ReactNode } from 'react';
import { mixesPersonal, setDependent } from '../../core/edits/personal';
import { isDependent, NOT_ENCRYPTED, personalColumns } from '../../core/model/personal';
import type { VaultTable } from '../../core/model/vault';
import { listed } from '../../core/wording';
import { applyEdit } from '../../state/apply-edit';
import { runCommand } from '../../state/commands';
import { Button } from '../../ui/button';
import { Checkbox } from '../../ui/form';
import { Section } from '../../ui/property';

export function PersonalCheckbox(props: {
  checked: boolean;
  onChange(checked: boolean): void;
}): ReactNode {
  return <Checkbox label="Personal" help={`An erasure removes it. ${NOT_ENCRYPTED}`} {...props} />;
}

export function PrivacySection({ subject }: { subject: VaultTable }): ReactNode {
  const { id, table } = subject;
  const personal = [...personalColumns(subject)].map((name) => name.toLowerCase());
  const parents = table.stereotype === 'lnk' && table.parents.length > 1 ? table.parents : [];
  if (personal.length === 0 && parents.length === 0) return null;
  const dependents = parents.map((_, position) => isDependent(subject, position));
  return (
    <Section title="Personal data" isFolded={personal.length === 0 && !dependents.includes(true)}>
      {personal.length > 0 && (
        <p className="help">
          Personal: {listed(personal)}. {NOT_ENCRYPTED}
        </p>
      )}
      {mixesPersonal(subject) && (
        <div>
          <Button onClick={() => runCommand('separate-personal')}>
            Move to their own satellite
          </Button>
        </div>
      )}
      {parents.map(({ hub, column }, position) => (
        <Checkbox
          key={column}
          label={`${hub.name}${column === hub.keyColumn ? '' : ` as ${column.toLowerCase()}`} is dependent`}
          checked={dependents[position] ?? false}
          onChange={(isSet) =>
            applyEdit('Change what an erasure follows', setDependent(id, position, isSet))
          }
        />
      ))}
      {parents.length > 0 && (
        <p className="help">
          Erasing a person also erases the personal columns of their dependent rows, such as orders
          or addresses.
        </p>
      )}
    </Section>
  );
}
