#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import { DIALECT_NAMES } from '../core/dialects/dialect-names';
import { FLAVOURS } from '../core/sources/ddl/flavour';
import { ENGINE_NAMES } from '../sandbox/engine';
import { EXIT, reportFailure } from './outcome';

// Each command is imported when it runs, so that none pays for loading the others.

// The browser keeps projects by origin, so the port must be the same on every start.
const DEFAULT_PORT = 7420;
const PROJECT_HELP = 'a project folder, or any folder of DVPD files';

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('It must be a number from 0 to 65535.');
}

function choice(flags: string, help: string, values: readonly string[]): Option {
  return new Option(flags, help).choices(values);
}

function placeholderOption(): Option {
  const help = 'the value of a placeholder in schema names; may be repeated';
  return new Option('--set <NAME=VALUE>', help).argParser((text, earlier: object | undefined) => {
    const [, name, value] = /^([^=]+)=(.*)$/.exec(text) ?? [];
    if (name === undefined) throw new InvalidArgumentError('Write it as NAME=VALUE.');
    return { ...earlier, [name]: value };
  });
}

function example(...lines: string[]): string {
  return `\nExample:\n${lines.map((line) => `  vaultwright ${line}`).join('\n')}`;
}

const program = new Command('vaultwright')
  .description('Model a Data Vault, check it, and generate its SQL.')
  .version(version)
  .showHelpAfterError('Add --help to see the usage.')
  .addHelpText(
    'after',
    `
Problems go to standard error as file:line:column: message.
The exit code is 0 for success, 1 for problems in the input and 2 for wrong usage.`,
  )
  .exitOverride();

program
  .command('serve')
  .description('serve the app to this computer, and open it in the browser')
  .option('--port <N>', 'the port; 0 takes any free one', parsePort, DEFAULT_PORT)
  .option('--no-open', 'only print the address')
  .addHelpText('after', example('serve --port 8080 --no-open'))
  .action(async (options) => {
    const { serve } = await import('./serve-command');
    await serve(fileURLToPath(new URL(/* @vite-ignore */ '../app', import.meta.url)), options);
  });

program
  .command('check')
  .description('report every problem, those between pipelines included')
  .argument('<PROJECT>', PROJECT_HELP)
  .option('--json', 'print the problems as JSON on standard output')
  .addOption(placeholderOption())
  .addHelpText('after', example('check my-vault'))
  .action(async (folder, options) => (await import('./check-command')).check(folder, options));

program
  .command('compile')
  .description('write <stem>.dvpi.json for each valid <stem>.dvpd.json, each judged alone')
  .argument('<PATH>', 'a DVPD file, or a folder that is searched at any depth')
  .requiredOption('--out <DIR>', 'the folder for the DVPI files')
  .option('--profiles <DIR>', "the folder of model profiles (default: those of PATH's project)")
  .addHelpText('after', example('compile pipelines --out dvpi --profiles profiles'))
  .action(async (path, options) => (await import('./compile-command')).compile(path, options));

program
  .command('run')
  .description('load the samples into an embedded database, count the rows and check them')
  .argument('<PROJECT>', PROJECT_HELP)
  .option('--samples <DIR>', '<pipeline>/<delivery>.csv or <delivery>/<pipeline>.csv files')
  .addOption(choice('--engine <E>', 'the embedded database', ENGINE_NAMES).default('duckdb'))
  .option('--generate', 'invent rows for the sources that have no sample')
  .option('--json', 'print the loads, counts and checks as JSON')
  .addHelpText('after', example('run my-vault --samples extracts'))
  .action(async (folder, options) => (await import('./run-command')).run(folder, options));

program
  .command('generate')
  .description('write ddl.sql, load/<pipeline_name>.sql, load-order.json and run-all.sql')
  .argument('<PROJECT>', PROJECT_HELP)
  .addOption(choice('--dialect <D>', 'the database', DIALECT_NAMES).makeOptionMandatory())
  .requiredOption('--out <DIR>', 'the folder for the scripts')
  .addOption(placeholderOption())
  .addHelpText('after', example('generate my-vault --dialect postgres --out sql'))
  .action(async (folder, options) =>
    (await import('./generate-command')).generate(folder, options),
  );

program
  .command('migrate')
  .description('print the script that takes a database from one project state to the other')
  .argument('<OLD>', 'the project folder as it is deployed, or a baseline.json')
  .argument('<NEW>', PROJECT_HELP)
  .addOption(choice('--dialect <D>', 'the database', DIALECT_NAMES).makeOptionMandatory())
  .option('--successors', 'where rows cannot be carried over, keep the table and begin a new one')
  .addOption(placeholderOption())
  .addHelpText('after', example('migrate deployed my-vault --dialect postgres > migration.sql'))
  .action(async (older, newer, options) =>
    (await import('./migrate-command')).migrate(older, newer, options),
  );

program
  .command('rebuild')
  .description('print the script that replays the persistent stage into an empty vault')
  .argument('<PROJECT>', PROJECT_HELP)
  .argument(
    '<DELIVERIES>',
    'the result of kept-deliveries.sql as a CSV file, or - for standard input',
  )
  .addOption(choice('--dialect <D>', 'the database', DIALECT_NAMES).makeOptionMandatory())
  .option('--partial', 'rebuild even if some of the history was not kept')
  .addOption(placeholderOption())
  .addHelpText('after', example('rebuild my-vault deliveries.csv --dialect postgres > rebuild.sql'))
  .action(async (folder, list, options) =>
    (await import('./rebuild-command')).rebuild(folder, list, options),
  );

program
  .command('erase')
  .description('print the script that erases the personal values of one business key')
  .argument('<PROJECT>', PROJECT_HELP)
  .requiredOption('--hub <HUB>', 'the hub of the person, as name or schema.name')
  .requiredOption(
    '--key <VALUE>',
    'the business key; repeat it for each part, in hashing order',
    (value, earlier: string[] = []) => [...earlier, value],
  )
  .addOption(choice('--dialect <D>', 'the database', DIALECT_NAMES).makeOptionMandatory())
  .addOption(placeholderOption())
  .addHelpText('after', example('erase my-vault --hub customer_hub --key C001 --dialect postgres'))
  .action(async (folder, options) => (await import('./erase-command')).erase(folder, options));

program
  .command('import')
  .description('make a pipeline for each source table, or bring the existing ones up to date')
  .argument('<FILE...>', 'SQL DDL, a catalogue result, CSV, Excel, JSON, Parquet, or a folder')
  .requiredOption('--out <PROJECT>', 'the project folder; it is made if it is missing')
  .option('--propose', 'also propose a model, and accept it')
  .option('--only <NAME...>', 'import only these tables or sheets')
  .addOption(choice('--database <D>', 'what the scripts are for (default: detected)', FLAVOURS))
  .addOption(choice('--date-order <O>', 'how to read 01/02/2024', ['day-first', 'month-first']))
  .addOption(choice('--decimal-mark <M>', 'how to read 1.234', ['.', ',']))
  .addHelpText('after', example('import schema.sql extracts/ --out my-vault --propose'))
  .action(async (paths, options) => (await import('./import-command')).importFiles(paths, options));

program
  .command('docs')
  .description('write the documentation: an HTML site, mapping.csv and metadata-mart.sql')
  .argument('<PROJECT>', PROJECT_HELP)
  .requiredOption('--out <DIR>', 'the folder for the site, which starts at index.html')
  .addOption(choice('--dialect <D>', "the database (default: the project's)", DIALECT_NAMES))
  .addOption(placeholderOption())
  .addHelpText('after', example('docs my-vault --out site'))
  .action(async (folder, options) => (await import('./docs-command')).docs(folder, options));

// A reader such as `head` may leave before the output ends.
for (const stream of [process.stdout, process.stderr])
  stream.on('error', (error) => error.code === 'EPIPE' || reportFailure(error));

program
  .command('try-parquet', { hidden: true })
  .action(async () => (await import('./parquet-trial')).serveTrials());

program.hook('preAction', (_, command) => {
  if (['import', 'run'].includes(command.name())) return;
  // Only work on rows repeats itself enough for V8's inlining to repay its time.
  setFlagsFromString('--no-turbo-inlining');
  // V8 would conclude from the lasting model that the passing SQL lasts too, and free it late.
  setFlagsFromString('--no-allocation-site-pretenuring');
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT.usage;
  else reportFailure(error);
}
