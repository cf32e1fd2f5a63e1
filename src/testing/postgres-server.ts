import { execFileSync, spawn } from 'node:child_process';
import { chmodSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

const DEBIAN_VERSIONS = '/usr/lib/postgresql';

/** The folder of PostgreSQL's programs, or undefined with a visible notice. */
export function postgresPrograms() {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  const folder = [
    ...versions.map((version) => join(DEBIAN_VERSIONS, version, 'bin')),
    ...(process.env.PATH ?? '').split(delimiter),
  ].find((each) => existsSync(join(each, 'initdb')) && existsSync(join(each, 'psql')));
  if (folder) return folder;
  if (process.env.CI === 'true') throw new Error('PostgreSQL is not installed.');
  process.stderr.write('NOTICE: PostgreSQL is not installed, so the server tests are skipped.\n');
  return undefined;
}

async function freePort() {
  const probe = createServer();
  await new Promise((resolve) => probe.listen(0, '127.0.0.1', resolve));
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  return port;
}

const UNUSUAL_SETTINGS = { fsync: 'off', timezone: 'Asia/Tokyo', datestyle: 'German' };

/** A throwaway cluster on loopback. PostgreSQL refuses to run as root. */
export async function startPostgres(programs, configuration: object = UNUSUAL_SETTINGS) {
  const folder = mkdtempSync(join(tmpdir(), 'vaultwright-postgres-'));
  chmodSync(folder, 0o777);
  const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }));
  const owner = process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : {};
  const run = (program, ...options) =>
    execFileSync(join(programs, program), ['-D', join(folder, 'data'), ...options], {
      ...owner,
      cwd: folder,
      stdio: 'pipe',
    });
  const port = await freePort();
  run('initdb', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync');
  const settings = [
    `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=`,
    ...Object.entries(configuration).map(([key, value]) => `-c ${key}=${value}`),
  ].join(' ');
  run('pg_ctl', '-w', '-l', join(folder, 'log'), '-o', settings, 'start');

  /** A `psql -f -` that runs whatever is written to its standard input. */
  const connect = (...options) => {
    const client = spawn(join(programs, 'psql'), [
      '-XqAt',
      '-h',
      '127.0.0.1',
      '-p',
      String(port),
      '-U',
      'postgres',
      '-d',
      'postgres',
      ...options,
      '-f',
      '-',
    ]);
    const result = { output: '', errors: '' };
    // A client that stops at an error leaves the rest of its script unread.
    client.stdin.on('error', () => {});
    client.stdout.on('data', (chunk) => {
      result.output += chunk;
    });
    client.stderr.on('data', (chunk) => {
      result.errors += chunk;
    });
    const done = new Promise((resolve) =>
      client.on('close', (status) => resolve({ ...result, status })),
    );
    return { client, done };
  };
  return {
    connect,
    psql(script, ...options) {
      const { client, done } = connect(...options);
      client.stdin.end(script);
      return done;
    },
    stop() {
      run('pg_ctl', '-w', '-m', 'immediate', 'stop');
      rmSync(folder, { recursive: true });
    },
  };
}
