import { unique } from '../collections';
import type { Pipeline } from '../compiler/pipeline';
import type { Dialect } from '../dialects/dialect';
import { DIALECT_LABELS } from '../dialects/dialect-names';
import type { Report } from '../problem';
import { printScript } from '../sql/printer';
import { loadStatements } from './load-statements';
import { byteLength, idOf } from './names';

/** Room for a heading, and for the statement that gives a load date. */
const MARGIN_BYTES = 2000;

/** Well above the size of the load script, so that only a large pipeline's is written to be measured. */
export function mostScriptBytes({ operations, fields, raw }: Pipeline): number {
  const columns = operations.reduce((sum, { table }) => sum + table.dataColumns.length, 0);
  return (
    25_000 * (operations.length + 1) +
    2000 * (columns + fields.length) +
    20 * byteLength(JSON.stringify(raw))
  );
}

/** For an engine that takes a load as one query. The pipeline has no other problems. */
export function checkScriptLimits(pipeline: Pipeline, dialect: Dialect, report: Report): void {
  const { script } = dialect.limits;
  if (!script || mostScriptBytes(pipeline) <= script.bytes) return;
  const refuse = (need: string, room: string): void =>
    report.error(
      'load-too-large',
      ['data_vault_model'],
      `This load ${need}, and ${DIALECT_LABELS[dialect.name]} allows ${room}. Load the source with several pipelines.`,
    );
  const statements = loadStatements(pipeline, dialect);
  const written = unique(
    statements.flatMap((each) =>
      each.kind === 'insert' || each.kind === 'update' || each.kind === 'delete'
        ? idOf(each.table)
        : [],
    ),
  );
  const bytes = byteLength(printScript('', statements, dialect)) + MARGIN_BYTES;
  const inKilobytes = (count: number): string => `${Math.ceil(count / 1000)} kB`;
  if (written.length > script.writtenTables) {
    refuse(
      `writes to ${written.length} tables, its log included`,
      `${script.writtenTables} in one transaction`,
    );
  } else if (bytes > script.bytes) {
    refuse(`needs ${inKilobytes(bytes)} of SQL`, `${inKilobytes(script.bytes)} in one query`);
  }
}
