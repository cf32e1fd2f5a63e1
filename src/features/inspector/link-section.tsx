import { ArrowUp, Diff, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Link } from '../../core/compiler/outline';
import type { tableSchema } from '../../core/dvpd/document-schema';
import { measuresOf } from '../../core/edits/counter-records';
import { chain } from '../../core/edits/edit';
import { removeParent, swapParents } from '../../core/edits/link-parents';
import { setTableProperty } from '../../core/edits/tables';
import { satellitesOf } from '../../core/model/vault';
import { isCounter } from '../../core/staging/counters';
import { listed } from '../../core/wording';
import { applyChange, applyDeletion } from '../../state/apply-edit';
import { runCommand } from '../../state/commands';
import { useProject } from '../../state/project-store';
import { select } from '../../state/view-store';
import { Button, IconButton } from '../../ui/button';
import { Checkbox } from '../../ui/form';
import { Glyph } from '../../ui/glyph';
import { Section } from '../../ui/property';
import { DvpdProperty, type Subject } from './dvpd-property';
import { ListRow } from './inspector-frame';

export function LinkSection({
  link,
  of,
}: {
  link: Link;
  of: Subject<typeof tableSchema>;
}): ReactNode {
  const satellites = satellitesOf(
    useProject(({ vault }) => vault),
    link.id,
  )
    .map(({ table }) => table)
    .filter((table) => table.stereotype === 'sat');
  const describing = satellites.filter((each) => each.dataColumns.length > 0 && !isCounter(each));
  const measures = measuresOf(useProject(), link.id).flatMap(({ columns }) =>
    columns.map(({ name }) => name.toLowerCase()),
  );
  const setNonHistorised = (isSet: boolean): void =>
    void applyChange(
      'Change how the link keeps history',
      chain(
        ...describing.map(({ id }) =>
          setTableProperty(id, 'compare_criteria', isSet ? 'key' : 'key+current'),
        ),
      ),
    );
  return (
    <Section title="Hubs, in hashing order">
      <ul>
        {link.parents.map(({ hub, column }, position) => (
          <ListRow
            key={column}
            icon={<Glyph kind="hub" />}
            label={hub.name}
            detail={column === hub.keyColumn ? undefined : column.toLowerCase()}
            onClick={() => select({ kind: 'columns', table: link.id, columns: [column] })}
          >
            {position > 0 && (
              <IconButton
                icon={ArrowUp}
                label={`Move ${hub.name} up`}
                onClick={() => applyChange('Reorder the hubs', swapParents(link.id, position - 1))}
              />
            )}
            <IconButton
              icon={X}
              label={`Remove ${hub.name}`}
              onClick={() =>
                applyDeletion(`Remove ${hub.name} from the link`, removeParent(link.id, position))
              }
            />
          </ListRow>
        ))}
      </ul>
      <div>
        <Button icon={Plus} onClick={() => runCommand('map-link')}>
          Add a hub
        </Button>
      </div>
      <Checkbox
        label="Non-historised"
        help={`For events that never change, such as payments.${describing.length > 0 ? '' : ' Give the link a satellite with content first.'}`}
        disabled={describing.length === 0}
        checked={
          describing.length > 0 &&
          describing.every(({ compareCriteria }) => compareCriteria === 'key')
        }
        onChange={setNonHistorised}
      />
      {!satellites.some(isCounter) && (
        <div className="field">
          <div>
            <Button icon={Diff} onClick={() => runCommand('keep-counter-records')}>
              Keep counter records
            </Button>
          </div>
          <p className="help">
            For transactions that change without a trace. Each full extract books +1 or −1.
            {measures.length > 0 && ` Moves ${listed(measures)} into the key.`}
          </p>
        </div>
      )}
      {satellites.length === 0 && (
        <DvpdProperty
          of={of}
          name="is_link_without_sat"
          label="Needs no satellite"
          fallback={false}
        />
      )}
    </Section>
  );
}
