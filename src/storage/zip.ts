import { strToU8, zipSync } from 'fflate';
import { byCodePoint } from '../core/collections';
import { pathGiver } from '../core/project/paths';

// A fixed time stamp makes equal projects give equal archives.
const STAMP = new Date(2000, 0, 1);

export function zipFiles(files: Iterable<readonly [string, string]>): Uint8Array<ArrayBuffer> {
  const give = pathGiver();
  const entries = Array.from(files, ([path, text]) => [path, strToU8(text)] as const)
    .sort(([a], [b]) => byCodePoint(a, b))
    .map(([path, bytes]) => [give(path), bytes]);
  return new Uint8Array(zipSync(Object.fromEntries(entries), { mtime: STAMP }));
}
