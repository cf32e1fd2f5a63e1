import type { PlainRows } from '../core/sources/plain-rows';
import { bulkText, type Engine, type QueryResult } from './engine';

type Eventually<T> = T | Promise<T>;

interface ArrowTable {
  readonly schema: { readonly fields: readonly { readonly name: string }[] };
  readonly numRows: number;
  getChildAt(index: number): Iterable<unknown> | null;
}

/** What the blocking build (Node) and the worker build (browser) have in common. */
interface DuckDb {
  connect(): Eventually<{
    query(text: string): Eventually<ArrowTable>;
    /** Like `query`, but in slices, between which `cancelSent` is heard. */
    send(text: string): Promise<unknown>;
    cancelSent(): Eventually<unknown>;
    close(): Eventually<void>;
  }>;
  tokenize(text: string): Eventually<{ readonly offsets: readonly number[] }>;
  registerFileText(name: string, text: string): Eventually<void>;
  dropFile(name: string): Eventually<unknown>;
  reset(): Eventually<unknown>;
}

const BULK_FILE = 'vaultwright-rows.csv';
const SEMICOLON = 0x3b;
const HEARTBEAT_MILLISECONDS = 200;

// DuckDB lets no session turn external access on again.
const SEAL = `
  SET autoinstall_known_extensions = false;
  SET autoload_known_extensions = false;
  SET allowed_paths = ['${BULK_FILE}'];
  SET enable_external_access = false;`;

export async function duckDbEngine(database: DuckDb): Promise<Engine> {
  const connection = await database.connect();
  await connection.query(SEAL);

  // Outside a transaction ROLLBACK is itself an error, and the first one is what counts.
  const rollBack = (): Promise<unknown> =>
    (async () => connection.query('ROLLBACK'))().catch(() => undefined);

  async function send(text: string): Promise<ArrowTable> {
    try {
      return await connection.query(text);
    } catch (error) {
      await rollBack();
      throw error;
    }
  }

  /** The text before the last statement, and that statement. Token offsets count UTF-8 bytes. */
  async function splitAtLastStatement(text: string): Promise<[string, string]> {
    if (!text.includes(';')) return ['', text];
    const bytes = new TextEncoder().encode(text);
    const { offsets } = await database.tokenize(text);
    const lastWord = offsets.findLastIndex((offset) => bytes[offset] !== SEMICOLON);
    const end = offsets.slice(0, lastWord).findLast((offset) => bytes[offset] === SEMICOLON);
    if (end === undefined) return ['', text];
    const decoder = new TextDecoder();
    return [decoder.decode(bytes.subarray(0, end)), decoder.decode(bytes.subarray(end + 1))];
  }

  async function insertCsv(
    target: string,
    { text, delimiter, longest, width, places }: Omit<PlainRows, 'count'>,
    hasQuotedNulls: boolean,
  ): Promise<void> {
    const columns = Array.from({ length: width }, (_, place) => `'c${place}': 'VARCHAR'`);
    const values = places.map((place) => (place < 0 ? 'NULL' : `c${place}`));
    await database.registerFileText(BULK_FILE, text);
    try {
      await send(`INSERT INTO ${target} SELECT ${values.join(', ')} FROM read_csv('${BULK_FILE}',
        auto_detect = false, header = false, delim = '${delimiter}', quote = '"', escape = '"',
        new_line = '\\n', allow_quoted_nulls = ${hasQuotedNulls}, parallel = false,
        max_line_size = ${longest * 3 + 1024}, columns = {${columns.join(', ')}})`);
    } finally {
      await database.dropFile(BULK_FILE);
    }
  }

  return {
    dialect: 'duckdb',
    async run(script, heartbeat) {
      if (!heartbeat) return void (await send(script));
      let lastBeat: Promise<unknown> | undefined;
      const timer = setInterval(() => {
        lastBeat = heartbeat().catch(() => connection.cancelSent());
      }, HEARTBEAT_MILLISECONDS);
      try {
        await connection.send(script);
      } catch (error) {
        await rollBack();
        throw error;
      } finally {
        clearInterval(timer);
        await lastBeat;
      }
    },
    async query(text, mostRows) {
      const [before, last] = await splitAtLastStatement(text);
      if (before) await send(before);
      // Arrow would hand over timestamps in milliseconds and decimals without their scale.
      const limit = mostRows === undefined ? '' : ` LIMIT ${mostRows}`;
      const asText = `SELECT COLUMNS(*)::VARCHAR FROM query('${last.replaceAll("'", "''")}')${limit}`;
      try {
        return toResult(await connection.query(asText));
      } catch (error) {
        if (!/^(Parser|Binder|Catalog) Error/.test(error instanceof Error ? error.message : '')) {
          await rollBack();
          throw error;
        }
        // Either no SELECT or a faulty one: unwrapped, it runs or fails in its own words.
        return toResult(await send(last));
      }
    },
    async append(target, rows) {
      if (!rows[0]) return;
      // A leading column keeps a row of one NULL from reading as an empty line.
      const text = bulkText(rows.map((row) => ['', ...row]));
      const places = rows[0].map((_, at) => at + 1);
      const layout = { delimiter: ',', longest: text.length, width: places.length + 1, places };
      await insertCsv(target, { text, ...layout }, false);
    },
    appendPlain: (target, rows) => insertCsv(target, rows, true),
    async close() {
      await connection.close();
      await database.reset();
    },
  };
}

function toResult(table: ArrowTable): QueryResult {
  const columns = table.schema.fields.map(({ name }) => name);
  const values = columns.map((_, index) => [...(table.getChildAt(index) ?? [])]);
  const rows = Array.from({ length: table.numRows }, (_, row) =>
    values.map((column) => (column[row] == null ? null : String(column[row]))),
  );
  return { columns, rows };
}
