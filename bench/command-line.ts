import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const REPORT_MEMORY = `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS)));`;

export interface Usage {
  readonly milliseconds: number;
  readonly megabytes: number;
}

/** Runs the built command line, which must end with `status`. */
export function vaultwright(words: readonly string[], status = 0): Usage {
  const start = performance.now();
  const result = spawnSync(
    process.execPath,
    ['--import', REPORT_MEMORY, 'dist/cli/main.js', ...words],
    {
      stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
      maxBuffer: 2 ** 30,
      // Node.js would first read these certificates, which no command uses.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    },
  );
  const milliseconds = performance.now() - start;
  if (result.status !== status)
    throw new Error(`${words.join(' ')}: ${result.stderr.subarray(-2000)}`);
  return { milliseconds, megabytes: Number(result.output[3]) / 1024 };
}

export async function inTemporaryFolder(work: (folder: string) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'vaultwright-bench-'));
  try {
    await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function writeFolder(
  folder: string,
  files: Iterable<readonly [string, string | Uint8Array]>,
): string {
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
