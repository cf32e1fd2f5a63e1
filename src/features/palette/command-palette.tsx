import { Columns3, Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { memoize } from '../../core/collections';
import type { Outline, Table } from '../../core/compiler/outline';
import { derivedTables } from '../../core/derived/derived-tables';
import type { Project } from '../../core/project/project';
import { goTo } from '../../state/canvas-scene';
import { allCommands, applies, type Command, runCommand } from '../../state/commands';
import { selectFields } from '../../state/field-selection';
import { currentProject } from '../../state/project-store';
import { setPanelHidden, setSourceOpen } from '../../state/view-store';
import { Glyph } from '../../ui/glyph';
import { bestMatches, Picker, type PickerOption } from '../../ui/picker';

const MOST_PER_GROUP = 8;
/** Before anything is typed: daily work first, and what leaves the project last. */
const GROUPS: readonly Command['group'][] = [
  'Model',
  'Sources',
  'Edit',
  'Run',
  'View',
  'Arrange',
  'Export',
  'Help',
  'Project',
];

function showInSources(file: string, fields: readonly string[]): void {
  selectFields(file, fields);
  setSourceOpen(file, true);
  setPanelHidden('sources', false);
  document.querySelector<HTMLElement>('[data-source-list]')?.focus();
}

const SOURCE_ICON = <Table2 />;
const COLUMN_ICON = <Columns3 />;

const columnsOf = memoize(({ id, name: detail, dataColumns }: Table): PickerOption[] =>
  dataColumns.map(({ name }) => ({
    id: `column ${id} ${name}`,
    group: 'Columns',
    label: name.toLowerCase(),
    detail,
    icon: COLUMN_ICON,
    run: () => goTo(id, { kind: 'columns', table: id, columns: [name] }),
  })),
);

const fieldsOf = memoize(({ file, name: detail, fields }: Outline): PickerOption[] =>
  fields.map(({ name }) => ({
    id: `field ${file} ${name}`,
    group: 'Source columns',
    label: name,
    detail,
    icon: COLUMN_ICON,
    run: () => showInSources(file, [name]),
  })),
);

const places = memoize((project: Project): PickerOption[][] => {
  const { vault, documents } = project;
  const derived = [...derivedTables(project).tables.values()].map(({ id, name, schema, kind }) => ({
    id,
    name,
    schema,
    stereotype: kind,
  }));
  const tables = [...vault.tables.values()].map(({ table }) => table);
  const sources = [...documents.values()].flatMap(({ drawn }) => drawn ?? []);
  return [
    [...tables, ...derived].map(({ id, name, schema, stereotype }) => ({
      id: `table ${id}`,
      group: 'Tables',
      label: name,
      detail: schema,
      icon: <Glyph kind={stereotype} />,
      run: () => goTo(id),
    })),
    sources.map(({ file, name }) => ({
      id: `source ${file}`,
      group: 'Sources',
      label: name,
      icon: SOURCE_ICON,
      run: () => showInSources(file, []),
    })),
    tables.flatMap(columnsOf),
    sources.flatMap(fieldsOf),
  ];
});

function optionsFor(query: string): PickerOption[] {
  const commands = allCommands()
    .filter((command) => applies(command) && command.id !== 'search')
    .map(({ id, label, keys, group }) => ({
      id,
      group: query === '' ? group : 'Commands',
      label,
      keys: keys?.[0],
      run: () => runCommand(id),
    }));
  if (query === '') return GROUPS.flatMap((name) => commands.filter(({ group }) => group === name));
  const isExact = ([best]: readonly PickerOption[]): number =>
    Number(best?.label.toLowerCase() === query.toLowerCase());
  const [tables = [], sources = [], ...columns] = places(currentProject());
  const textOf = ({ label, detail }: PickerOption): string =>
    query.includes(' ') ? `${label} ${detail ?? ''}` : label;
  return [tables, sources, commands, ...columns]
    .map((options) => bestMatches(options, query, textOf, MOST_PER_GROUP))
    .sort((a, b) => isExact(b) - isExact(a))
    .flat();
}

export function CommandPalette({ close }: { close(): void }): ReactNode {
  return (
    <Picker
      label="Search"
      placeholder="Find a table, column, source or command"
      optionsFor={optionsFor}
      close={close}
    />
  );
}
