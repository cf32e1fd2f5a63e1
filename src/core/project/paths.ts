import { md5 } from '@noble/hashes/legacy.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { MOST_BYTES, MOST_MODEL_BYTES, requireSize } from '../limits';
import { SKIPPED_NAME } from './decode';

/** Path with forward slashes → text. The same in the browser, in a zip and in a git folder. */
export type ProjectFiles = ReadonlyMap<string, string>;

export const MANIFEST_PATH = 'vaultwright.json';
export const BASELINE_PATH = 'baseline.json';
export const NOTES_FOLDER = 'left-behind';
export const MAIN_VIEW = 'main';

export type FileKind =
  'manifest' | 'document' | 'profile' | 'diagram' | 'baseline' | 'note' | 'sample';

/** Undefined for a file that is no part of a project. */
export function fileKind(path: string): FileKind | undefined {
  if (path === MANIFEST_PATH) return 'manifest';
  if (path === BASELINE_PATH) return 'baseline';
  if (/^left-behind\/\d{1,9}\.json$/.test(path)) return 'note';
  if (/\.dvpd\.json$/i.test(path)) return 'document';
  if (/^diagrams\/[^/]+\.json$/.test(path)) return 'diagram';
  if (/profile\.json$/i.test(path)) return 'profile';
  return /^samples\/[^/]+\/[^/]+\.csv$/i.test(path) ? 'sample' : undefined;
}

export function mostBytesOf(path: string): number {
  const kind = fileKind(path);
  return !kind || ['sample', 'baseline', 'note'].includes(kind) ? MOST_BYTES : MOST_MODEL_BYTES;
}

export function requireFileSize(path: string, bytes: number): void {
  requireSize(path, bytes, 'This file', mostBytesOf(path));
}

/** File systems take 255 bytes, and this leaves room for an ending and a counter. */
const LONGEST_BYTES = 220;
const DEVICE = /^(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)/i;

/** The middle gives way to a fingerprint, so that long names stay apart and keep their endings. */
function fitted(name: string): string {
  if (name.length * 3 <= LONGEST_BYTES) return name;
  const bytes = utf8ToBytes(name);
  if (bytes.length <= LONGEST_BYTES) return name;
  const part = (from: number, to?: number): string =>
    new TextDecoder().decode(bytes.subarray(from, to)).replaceAll('\uFFFD', '');
  return `${part(0, 100)}-${bytesToHex(md5(bytes)).slice(0, 12)}-${part(-30)}`;
}

/** A user's name as one path segment that is safe on every file system. */
export function fileName(name: string): string {
  const safe = name
    .normalize('NFC')
    .replace(/[^\p{L}\p{M}\p{N}_. -]/gu, '_')
    .replace(/^[. ]|[. ]$/g, '_');
  return fitted(safe === '' || DEVICE.test(safe) || SKIPPED_NAME.test(safe) ? `_${safe}` : safe);
}

/** Equal for two paths that some file system takes for the same file. */
export function foldedPath(path: string): string {
  return path.normalize('NFC').toUpperCase().toLowerCase();
}

/** Makes paths from elsewhere safe: none climbs out, is refused by a file system, or replaces an earlier one. */
export function pathGiver(): (path: string) => string {
  const isUnsafe = (name: string): boolean =>
    /[<>:"|?*\p{Cc}]|[. ]$/u.test(name) || DEVICE.test(name) || utf8ToBytes(name).length > 250;
  const uses = new Map<string, number>();
  const give = (path: string): string => {
    const count = (uses.get(foldedPath(path)) ?? 0) + 1;
    uses.set(foldedPath(path), count);
    const name = baseName(path);
    const ending = /(\.dvpd|\.?(model_)?profile)?\.\w+$|$/i;
    return count === 1
      ? path
      : give(path.slice(0, -name.length) + name.replace(ending, `_${count}$&`));
  };
  return (path) =>
    give(
      path
        .normalize('NFC')
        .split(/[\\/]/)
        .filter((name) => name !== '' && name !== '.')
        .map((name) => (isUnsafe(name) ? fileName(name) : name))
        .join('/'),
    );
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function documentStem(path: string): string {
  return baseName(path).replace(/\.dvpd\.json$/i, '');
}

export function documentPath(pipelineName: string): string {
  return `pipelines/${fileName(pipelineName)}.dvpd.json`;
}

export function profilePath(profileName: string): string {
  return `profiles/${fileName(profileName)}.model_profile.json`;
}

export function diagramPath(view: string): string {
  // With this ending, the view would be taken for a DVPD document.
  return `diagrams/${fileName(view).replace(/\.(dvpd)$/i, '_$1')}.json`;
}

export function sampleFolder(pipelineName: string): string {
  return `samples/${fileName(pipelineName)}/`;
}

/** The pipeline's sample deliveries, in the order in which they load. */
export function samplePaths(files: ProjectFiles, pipelineName: string): string[] {
  const folder = sampleFolder(pipelineName);
  return [...files.keys()]
    .filter((path) => path.startsWith(folder) && fileKind(path) === 'sample')
    .sort(byDeliveryName);
}

// Made on first use, because locale data is slow to load.
let collator: Intl.Collator | undefined;

/** Name order, with numbers by value: `day-2` loads before `day-10`. */
export function byDeliveryName(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b);
}
