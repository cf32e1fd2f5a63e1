import type { Hub, Table } from '../compiler/outline';
import { META_SCHEMA } from '../dialects/dialect';
import { conventionsOf } from '../generate/conventions';
import { fingerprinted, idOf } from '../generate/names';
import { type Name, name, nested, sql, typeName } from '../sql/fragment';
import { insert, type Statement, select, type WorkTable } from '../sql/statement';

/** How the work table with the person's keys of one hub or link is made. */
export interface FoundKeys {
  readonly statements: readonly Statement[];
  readonly work: WorkTable;
  /** To be dropped once the erasure is complete. */
  readonly journal?: Name;
}

const COLUMNS = ['xvw_key', 'xvw_new_key'];

/**
 * Without a transaction, a failure may come when only some tables have the new keys. So the old and
 * the new keys are kept until the end, and the next erasure of that hub goes on with the same ones.
 */
export function journalled(found: WorkTable, owner: Table, person: Hub): FoundKeys {
  const identity = [person.id, owner.id, idOf(found.table)].join('\n');
  const journal = name(META_SCHEMA, fingerprinted(idOf(found.table), identity));
  const type = typeName(conventionsOf(owner.profile).key.type);
  const work = { ...found, query: select({ columns: [sql`*`], from: journal }) };
  const statements: Statement[] = [
    {
      kind: 'create-table',
      comment: `${owner.name}: the keys that are being replaced, kept in case this script fails`,
      table: journal,
      columns: COLUMNS.map((column) => ({ name: column, type })),
    },
    insert(
      journal,
      COLUMNS.map((column) => [column, name('chosen', column)]),
      {
        from: sql`${nested(found.query)} AS chosen`,
        where: COLUMNS.map(
          (column) =>
            sql`chosen.xvw_key NOT IN (SELECT ${name('noted', column)} FROM ${journal} AS noted)`,
        ),
      },
    ),
    work,
  ];
  return { statements, work, journal };
}
