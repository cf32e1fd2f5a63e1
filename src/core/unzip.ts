import { gzipSync, type UnzipFileInfo, unzipSync } from 'fflate';
import { MOST_BYTES, requireSize } from './limits';
import { InputError } from './problem';

const ENTRY_SIGNATURE = 0x02014b50;
const CHECKSUM_OFFSET = 16;

const viewOf = ({ buffer, byteOffset, length }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset, length);

/** The checksums in the archive's directory, which the library neither checks nor hands out. */
function statedChecksums(archive: Uint8Array): Set<number> {
  const [view, found] = [viewOf(archive), new Set<number>()];
  const last = archive.length - CHECKSUM_OFFSET - 4;
  for (let at = 0; at >= 0 && at <= last; at = archive.indexOf(0x50, at + 1)) {
    if (view.getUint32(at, true) === ENTRY_SIGNATURE)
      found.add(view.getUint32(at + CHECKSUM_OFFSET, true));
  }
  return found;
}

/** A gzip stream ends in the same CRC-32, and the length. */
function checksum(content: Uint8Array): number {
  return viewOf(gzipSync(content, { level: 0, mtime: 0 }).subarray(-8)).getUint32(0, true);
}

/** The wanted entries of a zip. Sizes are judged before anything is unpacked. */
export function unzip(
  file: string,
  archive: Uint8Array,
  isWanted: (path: string) => boolean,
  { most = MOST_BYTES, damage = 'This is not a zip file, or it is damaged.' } = {},
): [string, Uint8Array][] {
  const wanted = new Set<string>();
  let total = 0;
  const weigh = ({ name, size, originalSize }: UnzipFileInfo): false => {
    if (!isWanted(name)) return false;
    if (wanted.has(name)) throw new InputError(`${file}: It holds ${name} twice. Pack it again.`);
    wanted.add(name);
    const bytes = Math.max(size, originalSize);
    total += bytes;
    requireSize(file, total, 'The unpacked content', most);
    requireSize(file, bytes, name);
    return false;
  };
  try {
    unzipSync(archive, { filter: weigh });
    const entries = Object.entries(unzipSync(archive, { filter: ({ name }) => wanted.has(name) }));
    const stated = statedChecksums(archive);
    if (entries.every(([, content]) => stated.has(checksum(content)))) return entries;
  } catch (error) {
    if (error instanceof InputError) throw error;
  }
  throw new InputError(`${file}: ${damage}`);
}
