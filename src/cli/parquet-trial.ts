import { type ChildProcess, fork } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { decodingSeconds } from '../core/limits';

// The Parquet library trusts what a page says, so a damaged one can keep it busy without end or
// take all memory. The app stops its worker. Here each file is first tried in another process.

/** The command that the other process runs. It answers a path with a number of cells, then `true`. */
export function serveTrials(): void {
  const reading = import('../core/sources/records/read-parquet');
  process.on('message', async (path: string) => {
    const { readParquet } = await reading;
    // An error is left for the real reading to report.
    await readParquet(path, readFileSync(path), new Map(), (cells) => process.send?.(cells)).catch(
      () => undefined,
    );
    process.send?.(true);
  });
}

function survives(
  child: ChildProcess,
  path: string,
  seconds: typeof decodingSeconds,
): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  return new Promise<boolean>((resolve, reject) => {
    child.on('error', reject).on('exit', () => resolve(false));
    child.on('message', (cells) => {
      if (cells === true) resolve(true);
      else timer = setTimeout(() => child.kill('SIGKILL'), seconds(Number(cells)) * 1000);
    });
    child.send(path);
  }).finally(() => {
    clearTimeout(timer);
    for (const event of ['error', 'exit', 'message']) child.removeAllListeners(event);
  });
}

/** The files on which the library stalls or runs out of memory. */
export async function stallingFiles(
  paths: readonly string[],
  program = process.argv[1] ?? '',
  seconds = decodingSeconds,
): Promise<Set<string>> {
  const stalling = new Set<string>();
  let child: ChildProcess | undefined;
  for (const path of paths) {
    child ??= fork(program, ['try-parquet'], { stdio: 'ignore' });
    if (await survives(child, path, seconds)) continue;
    stalling.add(path);
    child = undefined;
  }
  child?.kill();
  return stalling;
}
