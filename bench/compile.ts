import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { compileDocument } from '../src/core/compiler/compile';
import { printDvpi } from '../src/core/compiler/dvpi';
import { readProfiles } from '../src/core/dvpd/profile';
import { conformanceSet } from '../src/testing/shared-data';
import { inTemporaryFolder, vaultwright, writeFolder } from './command-line';
import { duration, printTable, ROUNDS, ratio, sideBySide, timed } from './measure';

const REFERENCE = 'The reference, inside one process';

export async function run(): Promise<void> {
  const { folder: data, accepted, refused, profiles } = conformanceSet();
  if (!data) return;
  const documents = [...accepted, ...refused];
  const compileAll = (): void => {
    const known = readProfiles(profiles).profiles;
    for (const [file, text] of documents) {
      const { pipeline } = compileDocument(file, text, known);
      if (pipeline) printDvpi(pipeline);
    }
  };
  for (let round = 0; round < 5; round++) compileAll();

  await inTemporaryFolder(async (folder) => {
    const [input, out] = [writeFolder(join(folder, 'in'), documents), join(folder, 'out')];
    const profileFolder = resolve(data, 'profiles');
    const afresh = (work: () => number) => async (): Promise<number> => {
      rmSync(out, { recursive: true, force: true });
      return work();
    };
    // A program that takes the three folders, and prints the milliseconds that its compiling took.
    const reference = process.env.BENCH_COMPILER;
    const times: Record<string, number> = await sideBySide(
      {
        ...(reference && {
          [REFERENCE]: afresh(() => Number(execFileSync(reference, [input, profileFolder, out]))),
        }),
        'Our whole command': afresh(
          () =>
            vaultwright(['compile', input, '--profiles', profileFolder, '--out', out], 1)
              .milliseconds,
        ),
        'Ours when warm, without files': () => timed(compileAll),
      },
      2 * ROUNDS - 1,
    );
    printTable(
      `Compiling ${documents.length} documents`,
      Object.entries(times).map(([name, time]) => ({
        Compiler: name,
        Time: duration(time),
        ...(reference && { Speed: ratio(times[REFERENCE], time) }),
      })),
    );
  });
}
