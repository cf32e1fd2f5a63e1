import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { DIALECTS } from '../../core/dialects/dialects';
import { installed } from './installed';
import { commandsOf } from './parity';

export function openSpark() {
  const home = installed('spark', 'bin/pyspark', (folder) => [
    ...'micromamba create -y --override-channels -c conda-forge pyspark=4.1 -p'.split(' '),
    folder,
  ]);
  const cwd = mkdtempSync(join(tmpdir(), 'vaultwright-spark-'));
  const python = join(home, 'bin/python');
  const session = spawn(python, [fileURLToPath(new URL('spark-session.py', import.meta.url))], {
    cwd,
    env: { ...process.env, PYSPARK_PYTHON: python, SPARK_LOCAL_IP: '127.0.0.1' },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const answers = createInterface({ input: session.stdout })[Symbol.asyncIterator]();
  const ask = async (action, statement) => {
    session.stdin.write(`${JSON.stringify([action, statement])}\n`);
    const { value } = await answers.next();
    if (value === undefined) throw new Error('Spark has stopped. It needs Java 17 or later.');
    const { rows, error } = JSON.parse(value);
    if (error) throw new Error(`${error}\nin: ${statement.slice(0, 300)}`);
    return rows;
  };
  const each = (action) => async (script) => {
    for (const command of commandsOf(script)) await ask(action, command);
  };
  return {
    dialect: 'spark',
    run: each('run'),
    parse: each('parse'),
    query: (statement) => ask('run', statement),
    async empty() {
      for (const [schema] of await ask('run', 'SHOW SCHEMAS'))
        if (schema !== 'default') await ask('run', `DROP SCHEMA ${schema} CASCADE`);
      await ask('reset', '');
    },
    deliver(table, values, rows) {
      const json = DIALECTS.spark.quoteText(JSON.stringify(rows));
      return ask(
        'run',
        `INSERT OVERWRITE ${table} SELECT ${values}
         FROM (SELECT explode(from_json(${json}, 'array<array<string>>')) AS cells)`,
      );
    },
    async close() {
      session.stdin.end();
      await once(session, 'close');
      rmSync(cwd, { recursive: true });
    },
  };
}
