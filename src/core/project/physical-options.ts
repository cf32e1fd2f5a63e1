import { z } from 'zod';
import { allColumns } from '../compiler/columns';
import type { Table } from '../compiler/outline';
import type { DerivedTable } from '../derived/derived-table';
import { DIALECT_LABELS, DIALECT_NAMES, type DialectName } from '../dialects/dialect-names';
import { DIALECTS } from '../dialects/dialects';
import type { JsonPath } from '../json/json-value';
import type { Vault } from '../model/vault';
import type { Report } from '../problem';
import { parseDataType } from '../sql/data-type';
import type { Physical, Statement } from '../sql/statement';
import { listed, quoted, suggestion } from '../wording';

const MOST_CLUSTER_COLUMNS = 4;
const storageName = z.string().regex(/^[\p{L}\p{N}_ -]{1,63}$/u, {
  error: 'must be 1 to 63 letters, digits, spaces, _ or -',
});

const optionsSchema = z.looseObject({
  tablespace: storageName.optional(),
  filegroup: storageName.optional(),
  compression: z.enum(['none', 'row', 'page']).optional(),
  cluster_by: z.array(z.string()).optional(),
  format: z.enum(['parquet', 'orc']).optional(),
});

/** By dialect, and then by `*`, `schema.*` or `schema.table`. */
export const physicalSchema = z.record(z.string(), z.record(z.string(), optionsSchema));

export type PhysicalOptions = Readonly<Record<string, Readonly<Record<string, Physical>>>>;

/** From the widest to the narrowest. */
function patternsOf(id: string): string[] {
  return ['*', id.replace(/\.[^.]*$/, '.*'), id];
}

/** Gives each table that is created its options. A narrower pattern overrides a wider one. */
export function withPhysicalOptions(
  statements: readonly Statement[],
  all: PhysicalOptions,
  dialect: DialectName,
): Statement[] {
  const options = new Map(
    Object.entries(all[dialect] ?? {}).map(([pattern, each]) => [pattern.toLowerCase(), each]),
  );
  return statements.map((statement) => {
    if (statement.kind !== 'create-table') return statement;
    const found = patternsOf(statement.table.parts.join('.').toLowerCase()).map((pattern) =>
      options.get(pattern),
    );
    const physical: Physical = Object.assign({}, ...found);
    return { ...statement, physical };
  });
}

/** `fill` puts the placeholders' values into a pattern. */
export function checkPhysicalOptions(
  all: PhysicalOptions,
  vault: Vault,
  derived: ReadonlyMap<string, DerivedTable>,
  fill: (pattern: string) => string,
  report: Report,
): void {
  for (const [key, byPattern] of Object.entries(all)) {
    const dialect = DIALECT_NAMES.find((each) => each === key);
    if (!dialect) {
      const advice = suggestion(
        key,
        DIALECT_NAMES,
        `The dialects are ${listed(DIALECT_NAMES, 7)}.`,
      );
      report.error(
        'bad-option',
        { keyOf: ['physical', key] },
        `${quoted(key)} is no dialect. ${advice}`,
      );
      continue;
    }
    const known: readonly string[] = DIALECTS[dialect].physicalOptions;
    for (const [pattern, options] of Object.entries(byPattern)) {
      const path = ['physical', key, pattern];
      for (const option of Object.keys(options).filter((each) => !known.includes(each))) {
        const advice = known.length > 0 ? `It takes ${listed(known)}.` : 'Remove it.';
        const message = `${DIALECT_LABELS[dialect]} has no option ${quoted(option)}. ${advice}`;
        report.error('bad-option', { keyOf: [...path, option] }, message);
      }
      const id = fill(pattern).toLowerCase();
      const table = vault.tables.get(id)?.table ?? derived.get(id);
      if (!table && !/(^|\.)\*$/.test(pattern)) {
        const advice = suggestion(pattern, vault.tables.keys(), 'Write it as schema.table.');
        const message = `The vault has no table ${quoted(pattern)}, so these options do nothing. ${advice}`;
        report.warning('bad-option', { keyOf: path }, message);
      } else checkClustering(options.cluster_by ?? [], table, [...path, 'cluster_by'], report);
    }
  }
}

function checkClustering(
  names: readonly string[],
  table: Table | DerivedTable | undefined,
  path: JsonPath,
  report: Report,
): void {
  const refuse = (place: JsonPath, message: string): void =>
    report.error('bad-option', place, message);
  if (names.length === 0) return;
  if (!table)
    refuse(path, 'Tables differ in their columns. Name one table, or give an empty list.');
  else if (names.length > MOST_CLUSTER_COLUMNS)
    refuse(path, `A table is clustered by at most ${MOST_CLUSTER_COLUMNS} columns. Remove some.`);
  else {
    const columns = 'columns' in table ? table.columns : allColumns(table);
    const types = new Map(columns.map(({ name, type }) => [name.toLowerCase(), type]));
    for (const [index, name] of names.entries()) {
      const type = types.get(name.toLowerCase());
      if (type === undefined) {
        const advice = suggestion(name.toLowerCase(), types.keys(), 'Correct it.');
        refuse([...path, index], `${quoted(table.id)} has no column ${quoted(name)}. ${advice}`);
      } else if (/binary|float|time$/.test(parseDataType(type)?.kind ?? '')) {
        refuse([...path, index], `A ${type} column cannot cluster a table. Choose another.`);
      }
    }
  }
}
