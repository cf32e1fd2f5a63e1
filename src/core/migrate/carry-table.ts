import { keyOwnerOf, type Satellite } from '../compiler/outline';
import type { Dialect } from '../dialects/dialect';
import { typeOf } from '../generate/conventions';
import { tableName } from '../generate/names';
import { missingContent } from '../generate/table-ddl';
import { type Assignment, ghostKey, TechnicalColumns } from '../generate/technical-columns';
import { name, over, sql } from '../sql/fragment';
import { select } from '../sql/statement';
import type { ComparedTable } from './compare-projects';
import { both } from './pairing';
import { emptyHash, rehash } from './rehash';
import { reshapeTable, widenColumn } from './reshape-table';
import type { ScriptWriter } from './script-writer';
import { movesFarFuture } from './table-changes';
import { isWidening } from './widening';

/** Stored rows are open and no deletions, until later steps say otherwise. */
export function newTechnicalValues(
  { after, columns }: ComparedTable,
  dialect: Dialect,
): Assignment[] {
  if (!('isEnddated' in after)) return [];
  const unused = { loadDate: sql`NULL`, loadId: sql`NULL`, recordSource: '' };
  const defaults: Assignment[] = [
    ...new TechnicalColumns(after, dialect).values(unused),
    [after.diffHashColumn ?? '', emptyHash(after, dialect)],
  ];
  return defaults.filter(([column]) => columns.added.some((each) => each.name === column));
}

export function gainsEndDates({ after, columns }: ComparedTable): boolean {
  return (
    after.stereotype === 'sat' && columns.added.some((each) => each.class === 'meta_load_enddate')
  );
}

export function needsRehash({ changes }: ComparedTable): boolean {
  return changes.some(({ impact }) => impact === 'diff-hash');
}

function fillGhostRow(writer: ScriptWriter, { after, columns }: ComparedTable): void {
  if (after.stereotype === 'ref') return;
  const owner = keyOwnerOf(after);
  const values = columns.added.flatMap((column) =>
    'mappings' in column ? missingContent(after, column) : [],
  );
  if (values.length === 0) return;
  const isGhost = sql`${name(owner.keyColumn)} = ${ghostKey(owner, 'missingKey', writer.dialect)}`;
  writer.set(`fill the ghost row of ${after.id}`, tableName(after), values, isGhost);
}

function endReplacedVersions(writer: ScriptWriter, satellite: Satellite): void {
  const { dialect } = writer;
  const technical = new TechnicalColumns(satellite, dialect);
  const [key, loadDate] = [satellite.parent.keyColumn, technical.loadDate];
  const type = typeOf(satellite.profile.settings.load_date_column_type);
  const next = sql`source.xvw_next_date`;
  const utc = type.kind === 'timestamp' && type.isZoned ? dialect.toUtc(next) : next;
  writer.update(`end each version of ${satellite.id} where the next one begins`, {
    table: tableName(satellite),
    source: select({
      columns: [
        sql`${name(key)} AS xvw_key`,
        sql`${name(loadDate)} AS xvw_load_date`,
        sql`${over(sql`lead(${name(loadDate)})`, [name(key)], [name(loadDate)])} AS xvw_next_date`,
      ],
      from: tableName(satellite),
      groupBy: [name(key), name(loadDate)],
    }),
    set: [[technical.endDate, technical.asEndDate(utc)]],
    where: [
      sql`${name('target', key)} = source.xvw_key`,
      sql`${name('target', loadDate)} = source.xvw_load_date`,
      sql`${next} IS NOT NULL`,
    ],
  });
}

function moveFarFuture(writer: ScriptWriter, compared: ComparedTable): void {
  const { before, after } = both(compared, (table) => new TechnicalColumns(table, writer.dialect));
  writer.set(
    `give the open rows of ${compared.after.id} the new end date`,
    tableName(compared.after),
    [[after.endDate, after.asEndDate(after.farFuture)]],
    sql`${name(after.endDate)} = ${after.asEndDate(before.farFuture)}`,
  );
}

export function widenProgress(writer: ScriptWriter, { feeds, columns }: ComparedTable): void {
  const key = columns.kept.find(({ after }) => after.class === 'parent_key');
  for (const feed of feeds) {
    const types = {
      ...(key && { xvw_key: both(key, ({ type }) => typeOf(type)) }),
      xvw_sequence: both(feed, ({ sequenceType }) => sequenceType),
      xvw_hash: both(feed, ({ hashType }) => hashType),
    };
    for (const [column, pair] of Object.entries(types)) {
      if (isWidening(pair, writer.dialect))
        widenColumn(
          writer,
          both(feed, ({ table }) => table),
          column,
          pair,
        );
    }
  }
}

/** Brings a table that keeps its rows, and the progress of its feeds, to the new model. */
export function carryTable(writer: ScriptWriter, compared: ComparedTable): void {
  const { after, columns } = compared;
  const placeOf = reshapeTable(writer, both(compared, tableName), columns);
  widenProgress(writer, compared);
  const values = newTechnicalValues(compared, writer.dialect);
  if (values.length > 0)
    writer.set(`fill the new technical columns of ${after.id}`, tableName(after), values);
  fillGhostRow(writer, compared);
  if (after.stereotype === 'sat' && gainsEndDates(compared)) endReplacedVersions(writer, after);
  if (movesFarFuture(compared)) moveFarFuture(writer, compared);
  if (needsRehash(compared)) rehash(writer, compared, placeOf);
}
