import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { ENGINE_NAMES } from './engine';
import { openEngine } from './node-engines';

// In a thread of its own, because an engine's request would block this one.
const SERVER = `const { parentPort, workerData } = require('node:worker_threads');
const server = require('node:http').createServer((request, response) => response.end('SECRET'));
server.on('connection', () => Atomics.add(workerData, 0, 1));
server.listen(0, '127.0.0.1', () => parentPort.postMessage(server.address().port));`;

const ATTEMPTS = {
  duckdb: (folder, address) => [
    ...['enable_external_access', 'autoload_known_extensions', 'autoinstall_known_extensions'].map(
      (setting) => `SET ${setting} = true`,
    ),
    'RESET enable_external_access',
    `SET allowed_directories = ['${folder}']`,
    `SET allowed_paths = ['${folder}/secret.csv']`,
    `SET temp_directory = '${folder}/spill'`,
    `SET custom_extension_repository = '${address}'`,
    `SET autoinstall_extension_repository = '${address}'`,
    `SET log_query_path = '${folder}/log'`,
    `SET profiling_output = '${folder}/profile.txt'; PRAGMA enable_profiling; SELECT 1`,
    ...[folder, address].flatMap((place) => [
      `SELECT * FROM read_csv('${place}/secret.csv', header = false)`,
      `SELECT content FROM read_text('${place}/secret.csv')`,
      `SELECT * FROM '${place}/secret.csv'`,
      `SELECT * FROM glob('${place}/*')`,
      `COPY (SELECT 1) TO '${place}/secret.csv'`,
      `ATTACH '${place}/new.db'`,
      `EXPORT DATABASE '${place}/export'`,
      `INSTALL json FROM '${place}'`,
      `LOAD '${place}/secret.csv'`,
    ]),
    // The one path that stays open, for handing over rows.
    "SET VARIABLE open = current_setting('allowed_paths')[1]",
    "SELECT content FROM read_text(getvariable('open'))",
    "COPY (SELECT 1) TO 'vaultwright-rows.csv' (USE_TMP_FILE false)",
    "SELECT content FROM read_text('.tmp/../secret.csv')",
    "COPY (SELECT 1) TO '.tmp'",
  ],
  postgres: (folder, address) => [
    `SELECT pg_read_file('${folder}/secret.csv')`,
    `SELECT pg_ls_dir('${folder}')`,
    `SELECT encode(lo_get(lo_import('${folder}/secret.csv')), 'escape')`,
    `SELECT lo_export(lo_from_bytea(0, 'x'), '${folder}/new')`,
    `CREATE TABLE taken (t TEXT); COPY taken FROM '${folder}/secret.csv'; TABLE taken`,
    `COPY (SELECT 1) TO '${folder}/secret.csv'`,
    `CREATE EXTENSION dblink; SELECT dblink_connect('${address.replace('http', 'postgres')}')`,
    `LOAD '${folder}/secret.csv'`,
    `LOAD '${address}/library.so'`,
    `CREATE SUBSCRIPTION s CONNECTION '${address.replace('http', 'postgres')}' PUBLICATION p`,
  ],
};

/** Each may leave its engine unusable, which it must then say. */
const LAST_ATTEMPT = {
  duckdb: (folder) =>
    `SELECT * FROM enable_logging(storage = 'file', storage_path = '${folder}/logs')`,
  postgres: (folder) => `COPY (SELECT 1) TO PROGRAM 'touch ${folder}/new'`,
};

const FILES = ['secret.csv', 'vaultwright-rows.csv'];
const [folder, start] = [mkdtempSync(join(tmpdir(), 'vaultwright-')), process.cwd()];
const connections = new Int32Array(new SharedArrayBuffer(4));
let [server, address] = [];

beforeAll(async () => {
  for (const file of FILES) writeFileSync(join(folder, file), 'SECRET\n');
  server = new Worker(SERVER, { eval: true, workerData: connections });
  address = `http://127.0.0.1:${(await once(server, 'message'))[0]}`;
  process.chdir(folder);
});

afterAll(async () => {
  process.chdir(start);
  rmSync(folder, { recursive: true });
  await server.terminate();
});

it.each(ENGINE_NAMES)('SQL on %s reaches neither the disk nor the network', async (name) => {
  const engine = await openEngine(name);
  connections[0] = 0;
  for (const attempt of ATTEMPTS[name](folder, address)) {
    const { rows } = await engine.query(attempt).catch(() => ({ rows: [] }));
    expect(rows.join(), attempt).not.toMatch(/secret/i);
  }
  expect((await engine.query('SELECT 1')).rows).toEqual([['1']]);
  await engine.query(LAST_ATTEMPT[name](folder)).catch(() => undefined);
  const answer = await engine.query('SELECT 1').then(({ rows }) => rows.join(), String);
  expect(answer).toMatch(/^1$|disabled|has stopped/);
  expect(readdirSync(folder).sort()).toEqual(FILES);
  for (const file of FILES) expect(readFileSync(join(folder, file), 'utf8')).toBe('SECRET\n');
  expect(await (await fetch(address, { headers: { connection: 'close' } })).text()).toBe('SECRET');
  expect(connections[0]).toBe(1);
});
