import { AsyncDuckDB, VoidLogger } from '@duckdb/duckdb-wasm';
import duckDbWorker from '@duckdb/duckdb-wasm/dist/duckdb-browser-eh.worker.js?url';
import duckDbModule from '@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url';
import { SALES_COLUMNS } from '../../sales';

// The least that DuckDB must do to read, hash and insert the file. Nothing is checked or compared.
function script(hasKeys: boolean): string {
  const [[key], ...content] = SALES_COLUMNS;
  const names = content.map(([name]) => name).join(', ');
  const primaryKey = (columns: string): string => (hasKeys ? `, PRIMARY KEY (${columns})` : '');
  const origin = 'load_date TIMESTAMP, load_id BIGINT, record_source TEXT';
  const now = "TIMESTAMP '2025-01-01', 1, 'shop'";
  return `
    CREATE TABLE hub (hk TEXT, ${origin}, ${key} TEXT ${primaryKey('hk')});
    CREATE TABLE sat (hk TEXT, hd TEXT, ${origin}, ${content.map(([name, type]) => `${name} ${type}`)}
      ${primaryKey('hk, load_date')});
    CREATE TABLE stage AS
      SELECT md5(${key}) AS hk, md5(concat_ws('|', ${names})) AS hd, *
      FROM read_csv('sales.csv', auto_detect = false, header = true, quote = '"', escape = '"',
        columns = {${SALES_COLUMNS.map(([name, type]) => `'${name}': '${type}'`)}});
    INSERT INTO hub SELECT hk, ${now}, ${key} FROM stage;
    INSERT INTO sat SELECT hk, hd, ${now}, ${names} FROM stage;
    SELECT (SELECT count(*) FROM hub) || ' and ' || (SELECT count(*) FROM sat) || ' rows'`;
}

const [picker, keys] = document.querySelectorAll('input');
const [output] = document.querySelectorAll('output');

document.querySelector('button')?.addEventListener('click', async () => {
  const database = new AsyncDuckDB(new VoidLogger(), new Worker(duckDbWorker));
  await database.instantiate(new URL(duckDbModule, location.href).href);
  await database.open({});
  const connection = await database.connect();
  output.textContent = 'Reading';
  const bytes = await picker.files?.[0].arrayBuffer();
  await database.registerFileBuffer('sales.csv', new Uint8Array(bytes ?? new ArrayBuffer()));
  const counts = await connection.query(script(keys.checked));
  output.textContent = counts.getChildAt(0)?.get(0);
});
