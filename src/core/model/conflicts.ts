import { groupBy, memoize, unique } from '../collections';
import { hashedColumns, isKeyPart } from '../compiler/columns';
import type { DataColumn, Table } from '../compiler/outline';
import type { JsonPath } from '../json/json-value';
import type { Problem } from '../problem';
import { canonicalType } from '../sql/data-type';
import { isCounter } from '../staging/counters';
import { listed, quoted } from '../wording';
import type { Declaration } from './vault';

export type Aspect =
  | 'stereotype'
  | 'key-name'
  | 'columns'
  | 'type'
  | 'hash-order'
  | 'parents'
  | 'driving-keys'
  | 'multi-active-key'
  | 'profile'
  | 'history';

export interface Variant {
  /** What these declarations say, one fact a line. */
  readonly lines: readonly string[];
  readonly declarations: readonly [Declaration, ...Declaration[]];
}

/** Declarations of one table that disagree in one respect. */
export interface Conflict {
  readonly table: string;
  readonly aspect: Aspect;
  /** For a type conflict. */
  readonly column: string | undefined;
  /** Completes "they disagree on …". */
  readonly subject: string;
  readonly variants: readonly Variant[];
}

const STEREOTYPE_WORDS = { hub: 'hub', lnk: 'link', sat: 'satellite', ref: 'reference table' };

/** What a declaration says in each respect; undefined where it says nothing. */
const FACTS: Record<Aspect, (table: Table, column?: string) => readonly string[] | undefined> = {
  stereotype: (table) => [STEREOTYPE_WORDS[table.stereotype]],
  'key-name': (table) => ('keyColumn' in table ? [table.keyColumn] : undefined),
  columns: (table) => hashedNames(table)?.toSorted(),
  type: (table, name) => {
    const column = findColumn(table, name);
    return column && [canonicalType(column.type)];
  },
  'hash-order': hashedNames,
  parents: (table) => {
    if (table.stereotype === 'sat') return [table.parent.id];
    if (table.stereotype !== 'lnk' || table.isStructural) return undefined;
    // A hub's own key name is judged on the hub, so only what the link adds to it counts here.
    return table.parents.map(({ hub, column }) =>
      column === hub.keyColumn ? hub.id : `${hub.id} as ${column}`,
    );
  },
  'driving-keys': (table) =>
    table.stereotype === 'sat' ? unique(table.drivingKeys ?? []).sort() : undefined,
  // DVPD does not ask for the key, so a document may say nothing of it.
  'multi-active-key': ({ dataColumns }) =>
    dataColumns.some(({ isMultiActiveKey }) => isMultiActiveKey)
      ? dataColumns.flatMap(({ name, isMultiActiveKey }) => (isMultiActiveKey ? name : [])).sort()
      : undefined,
  profile: (table) => [table.profile.name],
  history: (table) => {
    if (!('isEnddated' in table)) return undefined;
    const common = [
      table.isEnddated ? 'end-dated' : 'not end-dated',
      table.diffHashColumn ? `diff hash ${table.diffHashColumn}` : 'no diff hash',
    ];
    if (table.stereotype === 'ref') return common;
    return [
      ...common,
      table.isMultiActive ? 'multi-active' : 'one row per key',
      table.hasDeletionFlag ? 'deletion flag' : 'no deletion flag',
      isCounter(table) ? 'counter records' : `compares ${table.compareCriteria}`,
    ];
  },
};

function hashedNames(table: Table): string[] | undefined {
  const names = hashedColumns(table).map((column) => column.name);
  // A hub without a key is an error of its own document, and no opinion on the key.
  const isSilent = names.length === 0 && (table.isStructural || table.stereotype === 'hub');
  return isSilent ? undefined : names;
}

const columnsByName = memoize((table: Table) =>
  groupBy(table.dataColumns, (column): string | undefined => column.name),
);

function findColumn(table: Table, name: string | undefined): DataColumn | undefined {
  return columnsByName(table).get(name)?.[0];
}

export function findConflicts(declarations: readonly Declaration[]): Conflict[] {
  if (!declarations[0] || !declarations[1]) return [];
  const { table } = declarations[0];
  const compare = (
    aspect: Aspect,
    subject: string,
    column?: string,
    among = declarations,
  ): Conflict[] => {
    const said = among.flatMap((declaration) => {
      const lines = FACTS[aspect](declaration.table, column);
      return lines ? [{ declaration, lines }] : [];
    });
    const groups = groupBy(said, ({ lines }) => JSON.stringify(lines));
    if (groups.size < 2) return [];
    const variants = [...groups.values()].map(
      ([first, ...others]): Variant => ({
        lines: first.lines,
        declarations: [first.declaration, ...others.map(({ declaration }) => declaration)],
      }),
    );
    return [{ table: table.id, aspect, column, subject, variants }];
  };

  const stereotype = compare('stereotype', 'its kind');
  if (stereotype.length > 0) return stereotype;
  const columnWords = {
    hub: 'business key',
    lnk: 'dependent child key',
    sat: 'content',
    ref: 'content',
  };
  const columns = compare('columns', `its ${columnWords[table.stereotype]} columns`);
  const namesakes = groupBy(
    declarations.flatMap((declaration) =>
      declaration.table.dataColumns.map((column) => ({ declaration, column })),
    ),
    ({ column }) => column.name,
  );
  const types = [...namesakes].flatMap(([name, uses]) => {
    const { column } = uses[0];
    if (uses.every((use) => use.column.type === column.type)) return [];
    const subject = `the type of its ${isKeyPart(column) ? 'key ' : ''}column ${quoted(name)}`;
    return compare(
      'type',
      subject,
      name,
      uses.map(({ declaration }) => declaration),
    );
  });
  return [
    ...compare('key-name', 'the name of its key'),
    ...(columns.length > 0
      ? columns
      : compare('hash-order', 'the order in which its columns are hashed')),
    ...types,
    ...compare('parents', table.stereotype === 'sat' ? 'its parent' : 'its parents or their order'),
    ...compare('driving-keys', 'its driving keys'),
    ...(columns.length > 0 ? [] : compare('multi-active-key', 'its multi-active key')),
    ...compare('profile', 'its model profile'),
    ...compare('history', 'how it keeps history'),
  ];
}

const TABLE_KEYS: Partial<Record<Aspect, readonly string[]>> = {
  stereotype: ['table_stereotype'],
  'key-name': ['hub_key_column_name', 'link_key_column_name'],
  parents: ['link_parent_tables', 'satellite_parent_table'],
  'driving-keys': ['driving_keys'],
  profile: ['model_profile_name'],
};

function placeOf({ aspect, column }: Conflict, table: Table): JsonPath {
  const mapping = findColumn(table, column)?.mappings[0];
  if (!mapping)
    return [...table.path, TABLE_KEYS[aspect]?.find((key) => key in table.raw) ?? 'table_name'];
  return 'column_type' in mapping.raw
    ? [...mapping.path, 'column_type']
    : [...mapping.path.slice(0, 2), 'field_type'];
}

export function conflictCode(conflict: Conflict): string {
  return `conflict-${conflict.aspect}`;
}

const MOST_VARIANTS = 3;

/** Words a variant by what sets it apart, since a wide table shares most of its columns. */
function variantWording({ aspect, variants }: Conflict): (variant: Variant) => string {
  const holders = groupBy(
    variants.flatMap(({ lines }) => lines),
    (line) => line,
  );
  const isLong = variants.some(({ lines }) => lines.length > 4);
  return memoize(({ lines }) => {
    if (!isLong) return lines.join(', ') || 'none';
    if (aspect === 'hash-order' || aspect === 'parents') {
      const start = Math.max(
        0,
        lines.findIndex((line, index) => variants.some((other) => other.lines[index] !== line)),
      );
      return [
        ...(start > 0 ? ['…'] : []),
        ...lines.slice(start, start + 4),
        ...(start + 4 < lines.length ? ['…'] : []),
      ].join(', ');
    }
    const own = listed(lines.filter((line) => holders.get(line)?.length !== variants.length));
    if (aspect === 'history') return own;
    return own ? `with ${own}` : 'without further columns';
  });
}

/** One problem in each document concerned: no file wins. */
export function conflictProblems(conflict: Conflict): Problem[] {
  const says = variantWording(conflict);
  const shown = conflict.variants.slice(0, MOST_VARIANTS + 1).map((variant) => {
    const pipelines = variant.declarations.map(({ outline }) => outline.name);
    return { variant, words: `${says(variant)} in ${listed(pipelines, 3)}` };
  });
  return conflict.variants.flatMap((variant) => {
    const others = shown.filter((other) => other.variant !== variant).map(({ words }) => words);
    if (conflict.variants.length > shown.length) others.push('and more');
    return variant.declarations.map(
      ({ outline, table }): Problem => ({
        code: conflictCode(conflict),
        severity: 'error',
        message: `The declarations of ${quoted(table.name)} disagree on ${conflict.subject}: ${says(variant)} here, but ${others.join('; ')}. Use one of them everywhere.`,
        file: outline.file,
        place: placeOf(conflict, table),
        table: table.id,
      }),
    );
  });
}
