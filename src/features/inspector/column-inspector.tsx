import { ArrowLeft, Columns3, Table2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { unique } from '../../core/collections';
import { hashedColumns } from '../../core/compiler/columns';
import type { DataColumn, Table } from '../../core/compiler/outline';
import { targetSchema } from '../../core/dvpd/document-schema';
import { plainText } from '../../core/dvpd/sql-texts';
import { setColumnProperty } from '../../core/edits/columns';
import { chain } from '../../core/edits/edit';
import { markColumns } from '../../core/edits/personal';
import { unmap } from '../../core/edits/unmap';
import { personalColumns } from '../../core/model/personal';
import { counted, listed } from '../../core/wording';
import { applyChange, applyDeletion, applyEdit } from '../../state/apply-edit';
import { goTo } from '../../state/canvas-scene';
import { runCommand } from '../../state/commands';
import { selectFields } from '../../state/field-selection';
import { useProject } from '../../state/project-store';
import { renameColumnTo } from '../../state/renames';
import { useFlows } from '../../state/view-store';
import { Button, IconButton } from '../../ui/button';
import { Property, Section } from '../../ui/property';
import { DvpdProperty, TYPE_LIST } from './dvpd-property';
import { Extensions } from './extensions-section';
import { CommandList, InspectorFrame, ListRow } from './inspector-frame';
import { LongList } from './long-list';
import { PersonalCheckbox } from './privacy-section';

const DIRECTIONS = [
  { value: 'asc', label: 'Ascending' },
  { value: 'desc', label: 'Descending' },
];

function FedBy(): ReactNode {
  const documents = useProject((project) => project.documents);
  const flows = useFlows();
  if (flows.length === 0) return null;
  const rules = flows.flatMap(
    ({ file, mapping }) =>
      documents.get(file)?.drawn?.fields.find(({ name }) => name === mapping?.field)?.hardRule ??
      [],
  );
  return (
    <Section title="Fed by">
      <LongList items={flows}>
        {({ file, field, mapping, via }) => (
          <ListRow
            key={`${file} ${mapping?.path ?? [field, via]}`}
            icon={<Table2 />}
            label={field}
            detail={via ? 'by a hard rule' : documents.get(file)?.drawn?.name}
            onClick={() => selectFields(file, [field])}
          >
            {mapping && (
              <IconButton
                icon={X}
                label={`Remove the mapping of ${field}`}
                onClick={() =>
                  applyDeletion(
                    'Remove the mapping',
                    unmap(file, field, Number(mapping?.path.at(-1))),
                  )
                }
              />
            )}
          </ListRow>
        )}
      </LongList>
      {unique(rules.map(plainText)).map((text) => (
        <pre key={text} className="sql-excerpt">
          {text}
        </pre>
      ))}
    </Section>
  );
}

function DataColumnProperties({ table, column }: { table: Table; column: DataColumn }): ReactNode {
  const set = (key: string, value: unknown): ReturnType<typeof setColumnProperty> =>
    setColumnProperty(table.id, column.name, key, value);
  const of = { schema: targetSchema, raw: column.mappings[0].raw, set };
  const subject = useProject(({ vault }) => vault.tables.get(table.id));
  const hasKey = 'keyColumn' in table;
  const isMultiActive = table.stereotype === 'sat' && table.isMultiActive;
  const keepOutOfKey = (isSet: unknown): void =>
    void applyChange(
      'Change the key',
      chain(
        set('exclude_from_key_hash', isSet || undefined),
        isSet ? chain() : set('update_on_every_load', undefined),
      ),
    );
  return (
    <>
      <Section title="Column">
        <DvpdProperty
          of={of}
          name="column_type"
          label="Type"
          value={column.type.trim()}
          list={TYPE_LIST}
        />
        <DvpdProperty
          of={of}
          name="column_comment"
          label="Description"
          placeholder={column.comment}
          isMultiline
        />
        <PersonalCheckbox
          checked={subject !== undefined && personalColumns(subject).has(column.name)}
          onChange={(isSet) =>
            applyEdit('Change “Personal”', markColumns(table.id, [column.name], isSet))
          }
        />
        {hasKey && (
          <DvpdProperty
            of={of}
            name="exclude_from_key_hash"
            label="Not part of the key"
            fallback={false}
            onChange={keepOutOfKey}
          />
        )}
        {!hasKey && (
          <DvpdProperty
            of={of}
            name="exclude_from_change_detection"
            label="A change makes no new version"
            fallback={false}
          />
        )}
        {(!hasKey || column.isExcludedFromKey) && (
          <DvpdProperty
            of={of}
            name="update_on_every_load"
            label="Update on every load"
            fallback={false}
          />
        )}
        {isMultiActive && (
          <DvpdProperty
            of={of}
            name="is_multi_active_key"
            label="Multi-active key"
            fallback={false}
          />
        )}
      </Section>
      <FedBy />
      <Section title="Advanced" isFolded>
        <DvpdProperty
          of={of}
          name={hasKey ? 'prio_in_key_hash' : 'prio_in_diff_hash'}
          label="Priority in the hash"
          fallback="0"
          isNumber
        />
        <DvpdProperty
          of={of}
          name="prio_for_column_position"
          label="Priority in the table"
          fallback="50000"
          isNumber
        />
        {isMultiActive && (
          <DvpdProperty
            of={of}
            name="prio_for_row_order"
            label="Priority in the row order"
            fallback="50000"
            isNumber
          />
        )}
        {isMultiActive && (
          <DvpdProperty
            of={of}
            name="row_order_direction"
            label="Row order"
            options={DIRECTIONS}
            value={String(of.raw.row_order_direction ?? 'asc').toLowerCase()}
            fallback="asc"
          />
        )}
        <Extensions of={of} />
      </Section>
    </>
  );
}

function hashHelp(table: Table, name: string): string {
  const hub =
    table.stereotype === 'lnk'
      ? table.parents.find(({ column }) => column === name)?.hub
      : undefined;
  if (hub) return `Holds the hash key of ${hub.name}.`;
  const parents = table.stereotype === 'lnk' ? table.parents.map(({ hub: each }) => each) : [];
  const parts = [table, ...parents]
    .flatMap(hashedColumns)
    .map((column) => column.name.toLowerCase());
  return parts.length > 0
    ? `The hash of ${listed(parts, 12)}, in this order.`
    : 'The hash of the business key.';
}

export function ColumnInspector({
  table,
  names,
}: {
  table: Table;
  names: readonly string[];
}): ReactNode {
  const [name = '', other] = names;
  const column = table.dataColumns.find((each) => each.name === name);
  const lead = (
    <>
      <ul>
        <ListRow icon={<ArrowLeft />} label={table.name} onClick={() => goTo(table.id)} />
      </ul>
      {!other && (
        <Property
          label="Name"
          help={column ? undefined : hashHelp(table, name)}
          value={name.toLowerCase()}
          onChange={(typed) => renameColumnTo(table.id, name, String(typed))}
        />
      )}
      {other && <CommandList ids={['mark-personal', 'unmark-personal']} />}
      {table.stereotype === 'sat' && (
        <div>
          <Button onClick={() => runCommand('map-satellite')}>Split or move</Button>
        </div>
      )}
    </>
  );
  return (
    <InspectorFrame
      icon={<Columns3 />}
      title={other ? counted(names.length, 'column') : 'Column'}
      lead={lead}
    >
      {column && !other ? <DataColumnProperties table={table} column={column} /> : <FedBy />}
    </InspectorFrame>
  );
}
