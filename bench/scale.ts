import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { largeProject } from '../src/testing/large-project';
import { inTemporaryFolder, type Usage, vaultwright, writeFolder } from './command-line';
import { duration, median, printTable, ROUNDS, ratio } from './measure';

const SIZES = [2000, 20_000];

/** Every tenth source maps one more column. */
function changed(files: Map<string, string>): [string, string][] {
  return [...files].map(([path, text]) => {
    const [, index] = /source(\d*0)\./.exec(path) ?? [];
    const target = `"targets": [{ "table_name": "topic${index}_main_sat" }]`;
    return [path, index ? text.replace('"targets": []', target) : text];
  });
}

export async function run(): Promise<void> {
  await inTemporaryFolder(async (folder) => {
    const out = join(folder, 'out');
    const projects = SIZES.map((size) => ({
      older: writeFolder(join(folder, `old-${size}`), largeProject(size)),
      newer: writeFolder(join(folder, `new-${size}`), changed(largeProject(size))),
    }));
    const commands = {
      check: (project: string) => [project],
      generate: (project: string) => [project, '--dialect', 'postgres', '--out', out],
      docs: (project: string) => [project, '--out', out],
      migrate: (project: string, newer: string) => [project, newer, '--dialect', 'postgres'],
    };
    const rows = Object.entries(commands).map(([command, wordsFor]) => {
      const rounds = Array.from({ length: Math.min(ROUNDS, 3) }, () =>
        projects.map(({ older, newer }) => {
          rmSync(out, { recursive: true, force: true });
          return vaultwright([command, ...wordsFor(older, newer)]);
        }),
      );
      const medians = (key: keyof Usage): number[] =>
        SIZES.map((_, at) => median(rounds.map((round) => round[at][key])));
      const [times, memory] = [medians('milliseconds'), medians('megabytes')];
      return {
        Command: `\`${command}\``,
        ...Object.fromEntries(
          SIZES.map((size, at) => [
            `${size} tables`,
            `${duration(times[at])}, ${memory[at].toFixed(0)} MB`,
          ]),
        ),
        'Growth in time': ratio(times[1], times[0]),
        'In memory': ratio(memory[1], memory[0]),
      };
    });
    printTable('The command line, as the project grows', rows);
  });
}
