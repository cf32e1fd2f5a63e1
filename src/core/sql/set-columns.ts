import { list, type Name, name, type Sql, sql } from './fragment';
import { whereClause } from './printer';
import type { Statement } from './statement';

/** An update from the row's own values, which every engine that can update writes alike. */
export function setColumns(
  table: Name,
  values: readonly (readonly [column: string, value: Sql])[],
  where: readonly Sql[],
): Extract<Statement, { kind: 'command' }> {
  const assignments = values.map(([column, value]) => sql`${name(column)} = ${value}`);
  const code = sql`UPDATE ${table}\nSET\n  ${list(assignments, ',\n')}\n${whereClause(where)}`;
  return { kind: 'command', code: [code] };
}
