import { projectScripts } from '../../src/core/generate/scripts';
import { isError } from '../../src/core/problem';
import { openProject } from '../../src/core/project/project';
import { projectProblems } from '../../src/core/project/project-problems';
import { postgresPrograms, startPostgres } from '../../src/testing/postgres-server';
import { timed } from '../measure';

const SETTINGS = {
  shared_buffers: '2GB',
  work_mem: '128MB',
  // No checkpoint or vacuum starts in the middle of a timing.
  min_wal_size: '4GB',
  max_wal_size: '16GB',
  autovacuum: 'off',
};

export interface Warehouse {
  run(database: string, script: string): Promise<string>;
  /** Makes a database, as a copy of another if one is given, and settles it as a night would. */
  prepare(database: string, script: string, from?: string): Promise<void>;
  /** Times a script on a copy of the database. The `check` must then give `expected`. */
  time(database: string, script: string, check: string, expected: string): Promise<number>;
}

export async function withWarehouse(work: (warehouse: Warehouse) => Promise<void>): Promise<void> {
  const programs = postgresPrograms();
  if (!programs) return;
  const server = await startPostgres(programs, SETTINGS);
  const run: Warehouse['run'] = async (database, script) => {
    const { status, output, errors } = await server.psql(
      script,
      '-v',
      'ON_ERROR_STOP=1',
      '-d',
      database,
    );
    if (status !== 0) throw new Error(errors);
    return output.trim();
  };
  const create = (database: string, from = 'template1'): Promise<string> =>
    run(
      'postgres',
      `DROP DATABASE IF EXISTS ${database}; CREATE DATABASE ${database} TEMPLATE ${from};`,
    );
  try {
    await work({
      run,
      async prepare(database, script, from) {
        if (database !== from) await create(database, from);
        await run(database, `${script}\nVACUUM ANALYZE;`);
      },
      async time(database, script, check, expected) {
        await create('timed', database);
        await run('timed', 'CHECKPOINT');
        const time = await timed(() => run('timed', script));
        const found = await run('timed', check);
        if (found !== expected)
          throw new Error(`${database}: ${check} gave ${found}, not ${expected}.`);
        return time;
      },
    });
  } finally {
    server.stop();
  }
}

/** Path → script, of a project with these files. */
export function scriptsOf(files: Record<string, string>): (path: string) => string {
  const project = openProject(new Map(Object.entries(files)));
  const [error] = projectProblems(project, 'postgres').filter(isError);
  if (error) throw new Error(error.message);
  const scripts = projectScripts(project, 'postgres');
  return (path) => scripts.get(path) ?? '';
}
