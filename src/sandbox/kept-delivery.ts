import type { Field } from '../core/compiler/outline';
import type { Pipeline } from '../core/compiler/pipeline';
import { RUN_TABLE } from '../core/generate/constants';
import { loadStatements } from '../core/generate/load-statements';
import { sourceColumns } from '../core/generate/names';
import { numberedRows, numbersQuery, sequenceKeyType } from '../core/generate/sequence-keys';
import { Stage } from '../core/generate/stage';
import type { CsvFile } from '../core/sources/csv-rows';
import type { PlainRows } from '../core/sources/plain-rows';
import { type DeliveredRow, type MisfitValue, readDelivery } from '../core/sources/read-delivery';
import { type DataType, parseDataType } from '../core/sql/data-type';
import {
  list,
  type Name,
  name,
  nested,
  number,
  type Sql,
  sql,
  typeName,
} from '../core/sql/fragment';
import { type Query, select } from '../core/sql/statement';
import { integerLimit, TEXT } from '../core/sql/type-fit';
import { hardRules } from '../core/staging/hard-rules';
import type { Database } from './database';
import type { Delivery } from './deliveries';
import type { Heartbeat, Row } from './engine';
import { timestamp } from './stored-columns';

export const SANDBOX_SCHEMA = 'sandbox';
export const STAGED = name(SANDBOX_SCHEMA, 'staged');
export const UNNUMBERED = name(SANDBOX_SCHEMA, 'unnumbered');
/** Why a row was kept from the load, or NULL. */
export const HELD_BACK = name('xvw_held_back');
/** For a row with a misfit: its values as the file has them, in JSON. */
export const AS_DELIVERED = name('xvw_as_delivered');

const ROWS_PER_BATCH = 20_000;
const MOST_LISTED_MISFITS = 1000;

/** A delivery stays in a table of its own after its load, so that the checks can compare with it. */
export interface Load {
  readonly pipeline: Pipeline;
  readonly file: string;
  readonly name: string;
  readonly table: Name;
  readonly loadDate: string;
  readonly time: number;
  readonly rows: number;
  readonly misfitCount: number;
  readonly misfits: readonly MisfitValue[];
}

function fieldType(field: Field): DataType {
  return parseDataType(field.type) ?? TEXT;
}

export function columnDefinitions(pipeline: Pipeline): Sql[] {
  return [...sourceColumns(pipeline)].map(
    ([field, column]) => sql`${name(column)} ${typeName(fieldType(field))}`,
  );
}

/** Reads the file into `table`, a batch at a time. `tell` hears the share that is done. */
export async function keepDelivery(
  database: Database,
  { pipeline, table }: Pick<Load, 'pipeline' | 'table'>,
  files: { readonly delivery: Delivery; readonly siblings: readonly CsvFile[] },
  tell: (share: number) => Promise<void>,
): Promise<Pick<Load, 'rows' | 'misfits' | 'misfitCount'>> {
  // A file must have a column that reaches the vault through a hard rule, as it must a mapped one.
  const fields = [...sourceColumns(pipeline).keys()].map((field) => {
    const readers = [...hardRules(pipeline)].filter(([, { reads }]) => reads.includes(field));
    return {
      ...field,
      mappings: [field, ...readers.map(([reader]) => reader)].flatMap(({ mappings }) => mappings),
    };
  });
  const extras = [HELD_BACK, AS_DELIVERED].map((column) => sql`${column} TEXT`);
  await database.run(
    sql`DROP TABLE IF EXISTS ${table}`,
    sql`CREATE TABLE ${table} (${list([...columnDefinitions(pipeline), ...extras])})`,
  );
  const { engine } = database;
  const toRow = rowWriter(database, fields);
  const listed: MisfitValue[] = [];
  const lines = countLines(files.delivery.text);
  let [rows, misfitCount] = [0, 0];
  let batch: Row[] = [];
  const flush = async (): Promise<void> => {
    await engine.append(database.print(table), batch);
    batch = [];
    await tell(Math.min(1, rows / lines));
  };
  const fieldsOnly = sql`${table} (${list([...sourceColumns(pipeline).values()].map((column) => name(column)))})`;
  let plain: PlainRows | undefined;
  const takePlain = (run: PlainRows): void => {
    plain = run;
  };
  for (const row of readDelivery(
    files.delivery,
    fields,
    files.siblings,
    engine.appendPlain && takePlain,
  )) {
    if (plain) {
      await flush();
      await engine.appendPlain?.(database.print(fieldsOnly), plain);
      rows += plain.count;
      plain = undefined;
    }
    rows++;
    misfitCount += row.misfits.length;
    if (listed.length < MOST_LISTED_MISFITS) listed.push(...row.misfits);
    if (batch.push(toRow(row)) === ROWS_PER_BATCH) await flush();
  }
  await flush();
  return { rows, misfitCount, misfits: listed };
}

function countLines(text: string): number {
  let count = 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

function rowWriter({ engine }: Database, fields: readonly Field[]): (row: DeliveredRow) => Row {
  const isBinary = fields.map((field) => fieldType(field).kind === 'binary');
  const asBytes = (hex: string): string =>
    engine.dialect === 'postgres' ? `\\x${hex}` : hex.replace(/../g, '\\x$&');
  return ({ values, misfits }) => {
    const cells = values.map((value, at) =>
      value !== null && isBinary[at] ? asBytes(value) : value,
    );
    const [first] = misfits;
    if (!first) return [...cells, null, null];
    const causes = misfits.map(({ field, message }) => `${field}: ${message}`).join(' ');
    const delivered = fields.map(({ name }, at) => [
      name,
      misfits.find(({ field }) => field === name)?.value ?? values[at],
    ]);
    const reason = `${first.file}:${first.line}: ${causes}`.replaceAll('\0', '\\0');
    return [...cells, reason, JSON.stringify(Object.fromEntries(delivered))];
  };
}

/** Fills `STAGED`. A key that no load has numbered gets a number that no load will give. */
function withSequenceKeys({ dialect }: Database, stage: Stage, query: Query): Sql[] {
  const { replaceStage } = dialect.forms;
  if (stage.numberedKeys().length === 0) return replaceStage(STAGED, query);
  const numbered = numberedRows(stage, UNNUMBERED, (keys) => {
    const lowest = -integerLimit(sequenceKeyType(keys[0].owner).bytes);
    return nested(numbersQuery(keys, UNNUMBERED, dialect, number(lowest)));
  });
  return [...replaceStage(UNNUMBERED, query), ...replaceStage(STAGED, numbered)];
}

/**
 * The generator's stage over a kept delivery. Ask `stage` for keys and values first; `fill` then
 * puts them, with the rows that were held back, into the table `STAGED`.
 */
export function restage(
  database: Database,
  { pipeline, table, loadDate }: Load,
): { stage: Stage; fill(heartbeat?: Heartbeat): Promise<void> } {
  const stage = new Stage(pipeline, database.dialect);
  // A stage holds what it is asked for, and the load's wishes decide which fields a reject has.
  loadStatements(pipeline, database.dialect, stage);
  const fill = async (heartbeat?: Heartbeat): Promise<void> => {
    const statement = stage.statement();
    if (statement.kind !== 'stage' || statement.query.kind !== 'select') return;
    const [source, ...layers] = statement.query.with ?? [];
    const run = select({ columns: [sql`${timestamp(loadDate)} AS load_date`] });
    const query = select({
      ...statement.query,
      with: [
        { name: RUN_TABLE.parts.join(), query: run },
        { name: source?.name ?? '', query: select({ columns: [sql`*`], from: table }) },
        ...layers,
      ],
    });
    for (const command of withSequenceKeys(database, stage, query))
      await database.engine.run(database.print(command), heartbeat);
  };
  return { stage, fill };
}
