import type { ReactNode } from 'react';
import { isKeyPart } from '../../core/compiler/columns';
import type { Reference, Satellite } from '../../core/compiler/outline';
import { COMPARISON_WORDS } from '../../core/dvpd/comparison-words';
import type { tableSchema } from '../../core/dvpd/document-schema';
import { isCounter } from '../../core/staging/counters';
import { applyChange } from '../../state/apply-edit';
import { CheckList } from '../../ui/form';
import { Section } from '../../ui/property';
import { DvpdProperty, type Subject } from './dvpd-property';

const COMPARISONS = Object.entries(COMPARISON_WORDS).map(([value, label]) => ({ value, label }));

interface Props {
  readonly table: Satellite | Reference;
  readonly of: Subject<typeof tableSchema>;
}

function DrivingKeys({ table, of }: Props & { table: Satellite }): ReactNode {
  const { parent } = table;
  if (parent.stereotype !== 'lnk') return null;
  const columns = [
    ...parent.parents.map(({ column }) => column),
    ...parent.dataColumns.filter(isKeyPart).map(({ name }) => name),
  ];
  const change = (keys: string[]): void =>
    void applyChange(
      'Change the driving key',
      of.set('driving_keys', keys.length > 0 ? keys.map((key) => key.toLowerCase()) : undefined),
    );
  return (
    <CheckList
      label="Driving key"
      help={of.schema.shape.driving_keys.description}
      options={columns.map((value) => ({ value, label: value.toLowerCase() }))}
      values={table.drivingKeys ?? []}
      onChange={change}
    />
  );
}

export function HistorySection({ table, of }: Props): ReactNode {
  const { settings, compareCriteria } = table.profile;
  const hasContent = table.dataColumns.length > 0;
  if (table.stereotype === 'ref') {
    return (
      <Section title="History">
        <DvpdProperty
          of={of}
          name="is_enddated"
          label="Keep history"
          help="Rows that leave the source are ended. Without it, the table equals the last delivery."
          fallback={settings.is_enddated_default}
        />
        <DvpdProperty
          of={of}
          name="uses_diff_hash"
          label="Compare by diff hash"
          fallback={settings.uses_diff_hash_default}
        />
      </Section>
    );
  }
  if (isCounter(table)) {
    return (
      <Section title="History">
        <p className="help">
          Each load books how many rows of a key came or went. Summed over all rows, the counter
          times a measure of {table.parent.name} is the source’s total.
        </p>
      </Section>
    );
  }
  return (
    <Section title="History">
      <DrivingKeys table={table} of={of} />
      <DvpdProperty
        of={of}
        name="compare_criteria"
        label="Insert a row when"
        options={COMPARISONS}
        value={table.compareCriteria}
        fallback={compareCriteria}
      />
      {hasContent && (
        <DvpdProperty of={of} name="is_multiactive" label="Multi-active" fallback={false} />
      )}
      <DvpdProperty
        of={of}
        name="is_enddated"
        label="End-dated"
        fallback={settings.is_enddated_default}
      />
      <DvpdProperty
        of={of}
        name="has_deletion_flag"
        label="Deletion flag"
        fallback={settings.has_deletion_flag_default}
      />
      {hasContent && (
        <DvpdProperty
          of={of}
          name="uses_diff_hash"
          label="Compare by diff hash"
          fallback={settings.uses_diff_hash_default}
        />
      )}
    </Section>
  );
}
