import { strToU8, Zip, ZipDeflate, zipSync } from 'fflate';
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

/** Packs each file as it comes, so that whoever makes them can pause between two. */
export async function zipStream(
  files: AsyncIterable<readonly [string, string]>,
): Promise<Uint8Array<ArrayBuffer>> {
  const give = pathGiver();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(new Uint8Array(chunk));
  });
  for await (const [path, text] of files) {
    const entry = Object.assign(new ZipDeflate(give(path)), { mtime: STAMP });
    zip.add(entry);
    entry.push(strToU8(text), true);
  }
  zip.end();
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
