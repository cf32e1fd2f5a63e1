import { idOf } from '../generate/names';
import { type Name, name } from '../sql/fragment';
import { insert } from '../sql/statement';
import type { Both } from './pairing';
import type { ScriptWriter } from './script-writer';

function partsOf({ parts }: Name): { schema: string; table: string } {
  return { schema: parts[0] ?? '', table: parts.at(-1) ?? '' };
}

/** Where a table is once it has made way. */
export function keptTable(writer: ScriptWriter, table: Name): Name {
  const parts = partsOf(table);
  return name(parts.schema, writer.keptName(parts.table));
}

/** `original` is the table's name in the older project. */
function rename(writer: ScriptWriter, original: Name, from: Name, to: Name, action: string): void {
  const definition = writer.definition('before', original);
  const code = writer.alterations.renameTable(from, partsOf(to).table, definition);
  writer.command('move', action, code);
}

/**
 * Renames the tables that are kept aside, and then those that have a new name. One that changes its
 * schema, or whose name another one takes, goes by way of a name that nothing has.
 */
export function moveTables(
  writer: ScriptWriter,
  keptAside: readonly Name[],
  moves: readonly Both<Name>[],
): void {
  const changesSchema = ({ before, after }: Both<Name>): boolean =>
    partsOf(before).schema !== partsOf(after).schema;
  const targets = new Set(moves.map(({ after }) => idOf(after)));
  const detours = new Set(
    moves.filter((move) => changesSchema(move) || targets.has(idOf(move.before))),
  );
  for (const table of keptAside) {
    const kept = keptTable(writer, table);
    rename(writer, table, table, kept, `keep the rows of ${idOf(table)} as ${idOf(kept)}`);
  }
  for (const { before } of detours)
    rename(writer, before, before, keptTable(writer, before), `free the name ${idOf(before)}`);

  for (const move of moves) {
    const { before, after } = move;
    const place = detours.has(move) ? keptTable(writer, before) : before;
    const { schema } = partsOf(after);
    const action = `rename ${idOf(before)} to ${idOf(after)}`;
    if (!changesSchema(move)) rename(writer, before, place, after, action);
    else if (writer.alterations.moveTable) {
      const code = writer.alterations.moveTable(place, schema);
      writer.command('move', `move ${idOf(before)} to the schema ${schema}`, code);
      rename(writer, before, name(schema, partsOf(place).table), after, action);
    } else {
      const definition = { ...writer.definition('before', before), table: after };
      const values = definition.columns.map((column) => [column.name, name(column.name)] as const);
      const comment = `Copy ${idOf(before)} to ${idOf(after)}. The original stays as ${idOf(place)}`;
      writer.leave(before, place);
      writer.add('move', { ...definition, comment }, insert(after, values, { from: place }));
    }
  }
}
