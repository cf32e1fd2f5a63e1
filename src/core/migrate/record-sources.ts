import { groupBy } from '../collections';
import { loadRules } from '../generate/load-rules';
import { tableName } from '../generate/names';
import { isNoGhost } from '../generate/technical-columns';
import { anyOf, caseOf, name, sql, text } from '../sql/fragment';
import type { ComparedTable, Comparison } from './compare-projects';
import type { ScriptWriter } from './script-writer';

/**
 * A full extract deletes only the keys whose latest row is of its own record source. So when that
 * changes, the stored rows follow, unless another source still loads the table under the old one.
 */
export function carryRecordSources(
  writer: ScriptWriter,
  { sources }: Comparison,
  tables: readonly ComparedTable[],
): void {
  const loads = groupBy(
    sources.flatMap((source) => source.after.tables.map((table) => ({ ...source, table }))),
    ({ table }) => table.id,
  );
  for (const { after: satellite } of tables) {
    if (satellite.stereotype !== 'sat') continue;
    const own = loads.get(satellite.id) ?? [];
    const staying = new Set(
      own.flatMap(({ before, after }) =>
        before.recordSource === after.recordSource ? after.recordSource : [],
      ),
    );
    const column = satellite.profile.settings.record_source_column_name;
    const branches = own
      .filter(({ before }) => !staying.has(before.recordSource))
      .filter(({ after, table }) => loadRules(after).of(table).absence.length > 0)
      .map(
        ({ before, after }) =>
          [
            sql`${name(column)} = ${text(before.recordSource)}${writer.dialect.byteOrder}`,
            text(after.recordSource),
          ] as const,
      );
    if (branches.length === 0) continue;
    writer.set(
      `give the rows of ${satellite.id} their new record source`,
      tableName(satellite),
      [[column, caseOf(branches)]],
      anyOf(branches.map(([isOld]) => isOld)),
      isNoGhost(name(satellite.parent.keyColumn), satellite.parent, writer.dialect),
    );
  }
}
