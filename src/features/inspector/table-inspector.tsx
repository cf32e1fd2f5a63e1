import { KeyRound, Plus, Table2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { isKeyPart } from '../../core/compiler/columns';
import type { Table } from '../../core/compiler/outline';
import { kindOf } from '../../core/diagram/card';
import { tableSchema } from '../../core/dvpd/document-schema';
import { withdraw } from '../../core/edits/declare';
import { type Edit, setValue } from '../../core/edits/edit';
import { keyProperty } from '../../core/edits/table-names';
import { setTableProperty } from '../../core/edits/tables';
import { addLastSeen, addRecordTracking, addStatusTracking } from '../../core/edits/tracking';
import type { VaultTable } from '../../core/model/vault';
import { applyDeletion, applyEdit } from '../../state/apply-edit';
import { menuItem } from '../../state/commands';
import { showDialog } from '../../state/dialogs';
import { useGesture } from '../../state/gestures';
import { problemsByTable } from '../../state/problems';
import { useProject } from '../../state/project-store';
import { moveTableTo, renameTableTo } from '../../state/renames';
import { select, useView } from '../../state/view-store';
import { Button, IconButton } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { Glyph } from '../../ui/glyph';
import { Menu, type MenuItem } from '../../ui/menu';
import { bestMatches, Picker, type PickerOption } from '../../ui/picker';
import { Property, Section } from '../../ui/property';
import { DvpdProperty, useProfileOptions } from './dvpd-property';
import { Extensions } from './extensions-section';
import { HistorySection } from './history-section';
import { InspectorFrame, ListRow } from './inspector-frame';
import { LinkSection } from './link-section';
import { LongList } from './long-list';
import { PrivacySection } from './privacy-section';
import { AreasOfTable } from './subject-area-section';

const MOST_OFFERED = 50;
const LONGEST_BESIDE_SCHEMA = 19;

const DRAFT_ADVICE = {
  hub: 'A draft. Drag a source’s business key column onto it.',
  lnk: 'A draft. It is loaded once one source has the keys of all its hubs.',
  sat: 'A draft. Drag source columns onto it.',
  ref: 'A draft. Drag source columns onto it.',
};

function additions({ id, table, declarations }: VaultTable): MenuItem[][] {
  const loading = declarations
    .filter((each) => !each.table.isStructural)
    .map(({ outline }) => outline);
  const { file } =
    loading.find((outline) => outline.file === useView.getState().source) ?? loading[0] ?? {};
  const fromSource = (label: string, edit: (file: string, id: string) => Edit): MenuItem => ({
    label,
    disabled: file === undefined,
    onSelect: () => applyEdit(`Add ${label.toLowerCase()}`, edit(file ?? '', id)),
  });
  return [
    [
      { ...menuItem('map-satellite'), label: 'Satellite' },
      table.stereotype === 'hub'
        ? { ...menuItem('map-link'), label: 'Link' }
        : { ...menuItem('add-effectivity'), label: 'Effectivity satellite' },
    ],
    [
      fromSource('Status tracking', addStatusTracking),
      fromSource('Record tracking', addRecordTracking),
      fromSource('Last-seen column', addLastSeen),
      ...(table.stereotype === 'lnk'
        ? [{ ...menuItem('keep-counter-records'), label: 'Counter records' }]
        : []),
    ],
    [
      table.stereotype === 'hub'
        ? { ...menuItem('add-dimension'), label: 'Dimension' }
        : { ...menuItem('add-fact'), label: 'Fact' },
      { ...menuItem('add-pit'), label: 'Point-in-time table' },
      { ...menuItem('add-bridge'), label: 'Bridge' },
    ],
  ];
}

function SourcesSection({
  subject: { id, table, declarations },
}: {
  subject: VaultTable;
}): ReactNode {
  const documents = useProject((project) => project.documents);
  const others = (query: string): PickerOption[] => {
    const loading = new Set(declarations.map(({ outline }) => outline.file));
    const sources = [...documents.values()].flatMap(({ outline }) =>
      outline && !loading.has(outline.file) ? outline : [],
    );
    return bestMatches(sources, query, ({ name }) => name, MOST_OFFERED).map(({ file, name }) => ({
      id: file,
      group: 'Sources',
      label: name,
      icon: <Table2 />,
      run: () => useGesture.setState({ question: { kind: 'keys', file, table: id, offered: [] } }),
    }));
  };
  const chooseSource = (): void =>
    showDialog(({ close }) => (
      <Picker
        label="Load from a source"
        placeholder={`Find a source for ${table.name}`}
        optionsFor={others}
        close={close}
      />
    ));
  const canAdd =
    (table.stereotype === 'hub' || (table.stereotype === 'lnk' && table.parents.length > 0)) &&
    documents.size > declarations.length;
  if (declarations.length === 0 && !canAdd) return null;
  return (
    <Section title="Loaded from">
      <LongList key={id} items={declarations}>
        {({ outline: { file, name }, table: declared }) => (
          <ListRow
            key={file}
            icon={<Table2 />}
            label={name}
            detail={declared.isStructural ? 'as a parent only' : undefined}
            onClick={() => select({ kind: 'source', file })}
          >
            <IconButton
              icon={X}
              label={`Stop loading from ${name}`}
              onClick={() =>
                applyDeletion(
                  `Stop loading ${table.name} from ${name}`,
                  withdraw(file, new Set([id])),
                )
              }
            />
          </ListRow>
        )}
      </LongList>
      {canAdd && (
        <div>
          <Button icon={Plus} onClick={chooseSource}>
            Load from a source
          </Button>
        </div>
      )}
    </Section>
  );
}

export function NameAndSchema({
  table,
}: {
  table: Pick<Table, 'id' | 'name' | 'schema'>;
}): ReactNode {
  const { id } = table;
  return (
    <div className="inspector-names" data-long={table.name.length > LONGEST_BESIDE_SCHEMA}>
      <Property
        label="Name"
        value={table.name}
        onChange={(name) => renameTableTo(id, String(name))}
      />
      <Property
        label="Schema"
        value={table.schema}
        onChange={(schema) => moveTableTo(id, String(schema))}
      />
    </div>
  );
}

export function TableInspector({ subject }: { subject: VaultTable }): ReactNode {
  const { id, table, draft, declarations } = subject;
  const problems = useProject((project) => problemsByTable(project).get(id));
  const source = useView((view) => view.source);
  const profiles = useProfileOptions();
  const of = {
    schema: tableSchema,
    raw: table.raw,
    set: (key: string, value: unknown) => setTableProperty(id, key, value),
  };
  const local = declarations.find(({ outline }) => outline.file === source) ?? declarations[0];
  const inSource = local && {
    schema: tableSchema,
    raw: local.table.raw,
    set: (key: string, value: unknown) =>
      setValue(local.outline.file, [...local.table.path, key], value),
  };
  const lead = (
    <>
      {draft && <Callout tone="info">{DRAFT_ADVICE[table.stereotype]}</Callout>}
      <NameAndSchema table={table} />
      <DvpdProperty
        of={of}
        name="table_comment"
        label="Description"
        value={table.comment ?? ''}
        isMultiline
      />
      {'keyColumn' in table && (
        <div>
          <Menu groups={() => additions(subject)}>
            <Button icon={Plus}>Add</Button>
          </Menu>
        </div>
      )}
    </>
  );
  return (
    <InspectorFrame
      icon={<Glyph kind={table.stereotype} />}
      title={kindOf(table)}
      problems={problems?.filter((problem) => problem.file === local?.outline.file)}
      lead={lead}
    >
      {table.stereotype === 'lnk' && <LinkSection link={table} of={of} />}
      {'isEnddated' in table && <HistorySection table={table} of={of} />}
      {table.dataColumns.length > 0 && (
        <Section title="Columns">
          <ul>
            {table.dataColumns.map((column) => (
              <ListRow
                key={column.name}
                icon={isKeyPart(column) ? <KeyRound /> : undefined}
                label={column.name.toLowerCase()}
                detail={column.type.toLowerCase()}
                onClick={() => select({ kind: 'columns', table: id, columns: [column.name] })}
              />
            ))}
          </ul>
        </Section>
      )}
      <PrivacySection subject={subject} />
      <SourcesSection subject={subject} />
      <AreasOfTable id={id} />
      <Section title="Advanced" isFolded>
        {'keyColumn' in table && (
          <DvpdProperty
            of={of}
            name={keyProperty(table.stereotype)}
            label="Hash key column"
            placeholder={table.keyColumn.toLowerCase()}
          />
        )}
        {'diffHashColumn' in table && table.diffHashColumn && (
          <DvpdProperty
            of={of}
            name="diff_hash_column_name"
            label="Diff hash column"
            placeholder={table.diffHashColumn.toLowerCase()}
          />
        )}
        <DvpdProperty
          of={of}
          name="model_profile_name"
          label="Model profile"
          options={[{ value: '', label: 'As its source' }, ...profiles]}
        />
        <DvpdProperty
          of={of}
          name="storage_component"
          label="Storage component"
          placeholder={table.storageComponent}
        />
        {inSource && 'keyColumn' in table && (
          <DvpdProperty
            of={inSource}
            name="is_only_structural_element"
            label={`Only a parent in ${local.outline.name}`}
            fallback={false}
          />
        )}
        {inSource && table.stereotype === 'sat' && table.dataColumns.length === 0 && (
          <DvpdProperty
            of={inSource}
            name="tracked_relation_name"
            label={`Role followed in ${local.outline.name}`}
          />
        )}
        <Extensions of={of} />
      </Section>
    </InspectorFrame>
  );
}
