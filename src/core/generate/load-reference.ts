import { hashedColumns } from '../compiler/columns';
import type { DataColumn, Reference } from '../compiler/outline';
import { anyOf, name, onlyIf, type Sql, sql } from '../sql/fragment';
import { commented, exists, insert, notExists, type Statement, select } from '../sql/statement';
import { LOAD_DATE } from './constants';
import { conventionsOf, EXACT_RULES } from './conventions';
import { contentDigest, encodeDigest } from './hash-sql';
import { tableName } from './names';
import { isInDelivery } from './partition-sql';
import {
  columnsFrom,
  countOf,
  firstOfEach,
  greatestFirst,
  type LoadContext,
  laterRowsGuard,
  misfitRejections,
  originOf,
  shareGuards,
  stagedRows,
  stagedValues,
  type TableLoad,
  untrackedColumns,
  updatedColumns,
  workTable,
} from './table-load';
import type { Assignment } from './technical-columns';

/** A reference table has no key, so a row is known by its content. */
export function loadReference(context: LoadContext<Reference>): TableLoad {
  const { table, stage, dialect, technical, rules } = context;
  const target = tableName(table);
  const identity = { columns: identifyingColumns(table), rules: EXACT_RULES };
  const storedIdentity = (alias: string): Sql =>
    contentDigest(table, (column) => name(alias, column.name), dialect, identity);
  const isOpen = onlyIf(table.isEnddated, technical.isOpen('target'));
  const rows = context.workTable('rows');
  const added = context.workTable('new');
  const missing = context.workTable('missing');

  const delivered = stagedRows(context, (operation) => {
    const misfit = stage.misfit(operation);
    return {
      columns: [
        ['xvw_identity', stage.content(table, operation, identity)],
        ...(table.diffHashColumn ? [['xvw_hash', stage.content(table, operation)] as const] : []),
        ...stagedValues(context, operation),
      ],
      where: misfit ? [sql`${misfit} IS NULL`] : [],
    };
  });
  const order = greatestFirst(context, untrackedColumns(table));
  const distinctRows = firstOfEach(dialect, delivered, [sql`xvw_identity`], order);
  const stored = sql`${target} AS target`;
  const isSame = (alias: string): Sql =>
    sql`${storedIdentity('target')} = ${name(alias, 'xvw_identity')}`;
  const reaches = rules.absence.flatMap(({ partition }) =>
    partition ? [isInDelivery(context, partition, () => 'target')] : [],
  );
  const isPartitioned = reaches.length > 0 && reaches.length === rules.absence.length;
  const missingRows = select({
    isDistinct: true,
    columns: [sql`${storedIdentity('target')} AS xvw_identity`],
    from: stored,
    where: [
      ...isOpen,
      ...onlyIf(isPartitioned, anyOf(reaches)),
      notExists(sql`${rows} AS delivered`, isSame('delivered')),
    ],
  });

  const diffHash = encodeDigest(sql`added.xvw_hash`, conventionsOf(table.profile).diff, dialect);
  const values: Assignment[] = [
    ...(table.diffHashColumn ? [[table.diffHashColumn, diffHash] as const] : []),
    ...technical.values(originOf(context)),
    ...columnsFrom('added', table.dataColumns),
  ];
  const update = (source: Sql, set: readonly Assignment[], ...more: Sql[]): Statement => ({
    kind: 'update',
    table: target,
    source: select({ columns: [sql`*`, ...more], from: source }),
    set,
    where: [...isOpen, isSame('source')],
  });
  const isMissing = exists(sql`${missing} AS missing`, isSame('missing'));
  const removal: Statement = table.isEnddated
    ? update(
        missing,
        [[technical.endDate, sql`source.xvw_end`]],
        sql`${technical.asEndDate(LOAD_DATE)} AS xvw_end`,
      )
    : { kind: 'delete', table: target, where: [isMissing] };
  const updated = updatedColumns(table);
  return {
    prepare: [
      workTable(`${table.name}: the distinct rows of the delivery`, rows, distinctRows),
      workTable(
        `${table.name}: those that are new`,
        added,
        select({
          columns: [sql`*`],
          from: sql`${rows} AS delivered`,
          where: [notExists(stored, ...isOpen, isSame('delivered'))],
        }),
      ),
      workTable(`${table.name}: the stored rows that the delivery lacks`, missing, missingRows),
      ...onlyIf(
        table.isEnddated,
        laterRowsGuard(context, stored, name('target', technical.loadDate), ...isOpen, isMissing),
      ),
      ...shareGuards(context, countOf(missing), countOf(stored, ...isOpen)),
    ],
    write: [
      commented(`${table.name}: ${table.isEnddated ? 'end' : 'remove'} the missing rows`, removal),
      ...onlyIf(
        updated.length > 0,
        commented(
          `${table.name}: refresh the columns that every load updates`,
          update(rows, columnsFrom('source', updated)),
        ),
      ),
      commented(
        `${table.name}: insert the new rows`,
        insert(target, values, { from: sql`${added} AS added` }),
      ),
    ],
    rejections: misfitRejections(context),
    insertedCount: countOf(added),
  };
}

/** Without history the table equals the delivery, so there untracked columns count too. */
function identifyingColumns(table: Reference): DataColumn[] {
  const lasting = table.dataColumns.filter((column) => !column.isUpdatedOnEveryLoad);
  const candidates = [table.isEnddated ? hashedColumns(table) : [], lasting];
  return candidates.find((columns) => columns.length > 0) ?? [...table.dataColumns];
}
