import { hashColumns } from '../compiler/columns';
import type { Hub, Link } from '../compiler/outline';
import type { LoadOperation } from '../compiler/pipeline';
import { name, oneIf, onlyIf, type Sql, sql } from '../sql/fragment';
import { commented, insert, notExists, type Query, type Statement } from '../sql/statement';
import { stagedSequence } from './feed-fields';
import { tableName } from './names';
import {
  columnsFrom,
  countOf,
  firstOfEach,
  greatestFirst,
  type LoadContext,
  misfitRejections,
  originOf,
  stagedRows,
  type TableLoad,
  untrackedColumns,
  updatedColumns,
  workTable,
} from './table-load';
import { type Assignment, ghostKey } from './technical-columns';

/** A hub or a link: each unseen key once. */
export function loadKeys(context: LoadContext<Hub | Link>): TableLoad {
  const { table, technical } = context;
  const newKeys = context.workTable('new');
  const key = table.keyColumn;
  const isUnseen = notExists(
    sql`${tableName(table)} AS stored`,
    sql`${name('stored', key)} = ${name('delivered', key)}`,
  );
  const values = [
    ...columnsFrom('new_keys', hashColumns(table)),
    ...technical.values(originOf(context)),
    ...columnsFrom('new_keys', table.dataColumns),
  ];
  return {
    prepare: [
      workTable(`${table.name}: the unseen keys`, newKeys, oneRowPerKey(context, [isUnseen])),
    ],
    write: [
      ...updateOnEveryLoad(context),
      commented(
        `${table.name}: insert the unseen keys`,
        insert(tableName(table), values, { from: sql`${newKeys} AS new_keys` }),
      ),
    ],
    rejections: misfitRejections(context),
    insertedCount: countOf(newKeys),
  };
}

function oneRowPerKey(context: LoadContext<Hub | Link>, where: readonly Sql[]): Query {
  const { table, stage, dialect } = context;
  const untracked = untrackedColumns(table);
  const sequence = untracked.length > 0 ? stagedSequence(context) : undefined;
  const delivered = stagedRows(context, (operation) => {
    const keys = [...(operation.key ? [operation.key] : []), ...operation.parentKeys].map((hash) =>
      stage.key(hash),
    );
    const [key = sql`NULL`] = keys;
    const misfit = stage.misfit(operation);
    return {
      columns: [
        ...hashColumns(table).map((column, index): Assignment => [column.name, keys[index] ?? key]),
        ...fittingValues(context, operation),
        ...onlyIf<Assignment>(untracked.length > 0, [
          'xvw_is_misfit',
          misfit ? oneIf(sql`${misfit} IS NOT NULL`) : sql`0`,
        ]),
        ...(sequence ? [['xvw_sequence', sequence] as const] : []),
      ],
      // A key that was computed has parents that were; a delivered one may not.
      where: [
        sql`${key} <> ${ghostKey(table, 'nullKey', dialect)}`,
        ...onlyIf(
          operation.key?.directField || operation.parentKeys.some((hash) => hash.directField),
          ...keys.slice(1).map((parentKey) => sql`${parentKey} IS NOT NULL`),
        ),
      ],
    };
  });
  const order = [
    ...onlyIf(untracked.length > 0, sql`xvw_is_misfit`),
    ...onlyIf(sequence, oneIf(sql`xvw_sequence IS NULL`), sql`xvw_sequence DESC`),
    ...greatestFirst(context, untracked),
  ];
  return firstOfEach(dialect, delivered, [name(table.keyColumn)], order, where);
}

/** A key is stored even where a column beside it does not fit, or its satellites had no parent. */
function fittingValues({ stage }: LoadContext, { values, key }: LoadOperation): Assignment[] {
  return values.map((each) => {
    const { value, misfit } = stage.value(each);
    const mayMisfit = misfit && (each.column.class === 'content_untracked' || key?.directField);
    return [
      each.column.name,
      mayMisfit ? sql`CASE WHEN ${misfit[0]} THEN NULL ELSE ${value} END` : value,
    ];
  });
}

function updateOnEveryLoad(context: LoadContext<Hub | Link>): Statement[] {
  const { table } = context;
  const columns = updatedColumns(table);
  if (columns.length === 0) return [];
  return [
    {
      kind: 'update',
      comment: `${table.name}: refresh the columns that every load updates`,
      table: tableName(table),
      source: oneRowPerKey(context, [sql`xvw_is_misfit = 0`]),
      set: columnsFrom('source', columns),
      where: [sql`${name('target', table.keyColumn)} = ${name('source', table.keyColumn)}`],
    },
  ];
}
