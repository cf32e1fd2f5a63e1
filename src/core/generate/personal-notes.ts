import { personalColumns } from '../model/personal';
import type { VaultTable } from '../model/vault';
import type { Statement } from '../sql/statement';

const NOTE = 'Personal data, not encrypted.';

/** Says in the database's own comments which columns of the table are personal. */
export function withPersonalNotes(statement: Statement, table: VaultTable | undefined): Statement {
  if (statement.kind !== 'create-table' || !table) return statement;
  const personal = personalColumns(table);
  const columns = statement.columns.map((column) =>
    personal.has(column.name)
      ? { ...column, comment: column.comment ? `${NOTE} ${column.comment}` : NOTE }
      : column,
  );
  return { ...statement, columns };
}
