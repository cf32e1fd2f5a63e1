import { type Table, tableId } from '../../core/compiler/outline';
import type { Stereotype } from '../../core/dvpd/document-schema';
import { chain, outlineOf } from '../../core/edits/edit';
import { type Gesture, type Held, planGesture, type Target } from '../../core/edits/gestures';
import { suggestName } from '../../core/edits/table-names';
import { renameTable } from '../../core/edits/tables';
import { carryOut, previewGesture } from '../../state/gestures';
import { currentProject } from '../../state/project-store';
import { Callout } from '../../ui/callout';
import { Glyph } from '../../ui/glyph';
import { bestMatches, type PickerOption } from '../../ui/picker';

// The keyboard's way to every gesture: the places where a drag could end, as a list.

const MOST_TABLES = 30;
const CANVAS: Target = { kind: 'canvas' };

export type Goal = 'hub' | 'link' | 'satellite';

type HeldFields = Extract<Held, { kind: 'fields' }>;

/** First come the hubs whose key is named like a held column, then the tables of its source. */
function tablesOf(stereotypes: readonly Stereotype[], query: string, held?: HeldFields): Table[] {
  const all = [...currentProject().vault.tables.values()].filter(({ table }) =>
    stereotypes.includes(table.stereotype),
  );
  const names = new Set(held?.fields.map((name) => name.toUpperCase()));
  const rank = ({ table, declarations, draft }: (typeof all)[number]): number =>
    2 *
      Number(table.stereotype === 'hub' && table.dataColumns.some(({ name }) => names.has(name))) +
    Number(draft !== undefined || declarations.some(({ outline }) => outline.file === held?.file));
  const tables = all.sort((a, b) => rank(b) - rank(a)).map(({ table }) => table);
  return bestMatches(tables, query, ({ name }) => name, MOST_TABLES);
}

function option(group: string, held: Held, target: Target, kind: Stereotype): PickerOption[] {
  const gesture = planGesture(currentProject(), held, target);
  if (gesture.kind === 'refused') return [];
  const note = (): ReturnType<NonNullable<PickerOption['note']>> =>
    previewGesture(held, target).warnings.map((warning) => (
      <Callout key={warning} tone="warning">
        {warning}
      </Callout>
    ));
  return [
    {
      id: `${group} ${JSON.stringify(target)}`,
      group,
      label: gesture.summary,
      icon: <Glyph kind={kind} />,
      note,
      run: () => carryOut(gesture, target),
    },
  ];
}

function onTables(
  group: string,
  held: Held,
  zone: 'key' | 'body',
  tables: readonly Table[],
  kind?: Stereotype,
): PickerOption[] {
  return tables.flatMap((table) =>
    option(group, held, { kind: zone, table: table.id }, kind ?? table.stereotype),
  );
}

/** A new hub or reference table, which takes its name from what has been typed. */
function newTable(held: Held, kind: 'hub' | 'reference', query: string): PickerOption[] {
  const project = currentProject();
  const target: Target = { kind: 'canvas', asReference: kind === 'reference' };
  const [plain] = option('New', held, target, kind === 'hub' ? 'hub' : 'ref');
  const gesture = planGesture(project, held, target);
  if (!plain || gesture.kind !== 'step' || query === '') return plain ? [plain] : [];
  const name = suggestName(project, kind, query);
  const named: Gesture = {
    ...gesture,
    edit: chain(gesture.edit, renameTable(gesture.table, name)),
    table: tableId(project.manifest.naming.schema, name),
    isNew: false,
  };
  return [{ ...plain, detail: `named ${name}`, run: () => carryOut(named, target) }];
}

/** The hub that a source is about: the one that it describes, or else that of its first key. */
function ownHub(file: string): Table | undefined {
  const { tables, fields } = outlineOf(currentProject(), file);
  const place = ({ dataColumns }: Table): number =>
    fields.findIndex(({ name }) => name === dataColumns[0]?.mappings[0].field);
  const hubs = tables.filter((table) => table.stereotype === 'hub' && place(table) >= 0);
  return (
    hubs.find((hub) =>
      tables.some((table) => table.stereotype === 'sat' && table.parent === hub),
    ) ?? hubs.toSorted((a, b) => place(a) - place(b))[0]
  );
}

/** The columns refer to another hub: link it to the hub that this source is about. */
function foreignKeyOptions(held: HeldFields, query: string): PickerOption[] {
  const { file, fields } = held;
  const own = ownHub(file);
  if (!own) return [];
  return tablesOf(['hub'], query, held)
    .sort((a, b) => Number(a.id === own.id) - Number(b.id === own.id))
    .map((hub) => {
      const summary =
        hub.id === own.id ? `Link ${own.name} to itself` : `Link ${own.name} to ${hub.name}`;
      const gesture: Gesture = {
        kind: 'question',
        summary,
        question: { kind: 'new-link', hubs: [own.id, hub.id], offered: { file, fields } },
      };
      return {
        id: `link ${hub.id}`,
        group: 'New link',
        label: summary,
        icon: <Glyph kind="lnk" />,
        run: () => carryOut(gesture, CANVAS),
      };
    });
}

export function targetOptions(held: Held, goal: Goal, query: string): PickerOption[] {
  if (held.kind === 'connector')
    return onTables(
      'Connect',
      held,
      'body',
      tablesOf(['hub', 'lnk'], query).sort(
        (a, b) => Number(a.id === held.table) - Number(b.id === held.table),
      ),
      'lnk',
    );
  if (held.kind === 'columns') {
    const { vault } = currentProject();
    const table = vault.tables.get(held.table)?.table;
    const family =
      table?.stereotype === 'sat'
        ? [table.parent, ...(vault.children.get(table.parent.id) ?? []).map((child) => child.table)]
        : [];
    return onTables(
      'Split or move',
      held,
      'body',
      bestMatches(family, query, ({ name }) => name, MOST_TABLES),
      'sat',
    );
  }
  if (held.kind === 'new-table')
    return onTables('New satellite', held, 'body', tablesOf(['hub', 'lnk'], query), 'sat');
  const near = (...stereotypes: Stereotype[]): Table[] => tablesOf(stereotypes, query, held);
  switch (goal) {
    case 'hub': {
      const existing = onTables('Existing hubs', held, 'key', near('hub'));
      const fresh = [...newTable(held, 'hub', query), ...newTable(held, 'reference', query)];
      return query === '' ? [...fresh, ...existing] : [...existing, ...fresh];
    }
    case 'link':
      return [
        ...foreignKeyOptions(held, query),
        ...near('lnk').flatMap((link) => onTables(link.name, held, 'key', [link])),
      ];
    case 'satellite': {
      const own = ownHub(held.file)?.id;
      const parents = near('hub', 'lnk')
        .filter((table) => table.stereotype === 'lnk' || table.dataColumns.length > 0)
        .sort((a, b) => (query === '' ? Number(b.id === own) - Number(a.id === own) : 0));
      return [
        ...onTables('New satellite', held, 'body', parents, 'sat'),
        ...onTables('Existing tables', held, 'body', near('sat', 'ref')),
      ];
    }
  }
}
