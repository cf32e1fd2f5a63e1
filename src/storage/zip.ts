import { strToU8, unzipSync, zipSync } from 'fflate';
import { byCodePoint } from '../core/collections';
import { InputError } from '../core/problem';

export const MAX_UNPACKED_BYTES = 1024 ** 3;

// A fixed time stamp makes equal projects give equal archives.
const STAMP = new Date(2000, 0, 1);

export function zipFiles(files: Iterable<readonly [string, string]>): Uint8Array<ArrayBuffer> {
  const entries = Array.from(files, ([path, text]) => [path, strToU8(text)] as const);
  entries.sort(([a], [b]) => byCodePoint(a, b));
  return new Uint8Array(zipSync(Object.fromEntries(entries), { mtime: STAMP }));
}

export function unzipFiles(
  name: string,
  bytes: Uint8Array,
  isWanted: (path: string) => boolean,
): [string, Uint8Array][] {
  let total = 0;
  const filter = ({
    name: path,
    originalSize,
  }: {
    name: string;
    originalSize: number;
  }): boolean => {
    if (!isWanted(path)) return false;
    total += originalSize;
    if (total > MAX_UNPACKED_BYTES)
      throw new InputError(`${name}: It unpacks to more than 1 GB, which is the limit.`);
    return true;
  };
  try {
    return Object.entries(unzipSync(bytes, { filter }));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${name}: This is not a zip file, or it is damaged.`);
  }
}
