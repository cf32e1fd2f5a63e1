import { MOST_ZIP_BYTES } from '../core/limits';
import { InputError } from '../core/problem';
import { SKIPPED_NAME, UTF_8 } from '../core/project/decode';
import { pathGiver, requireFileSize } from '../core/project/paths';
import { unzip } from '../core/unzip';

/** A picked or dropped file, with its path inside the dropped folder. */
export interface PickedFile {
  readonly path: string;
  readonly file: File;
}

export interface IncomingFile {
  readonly path: string;
  readonly bytes: Uint8Array;
  /** It came inside a folder or zip, where files of other kinds are to be expected. */
  readonly isPacked: boolean;
}

export function decodeFile(path: string, bytes: AllowSharedBufferSource): string {
  requireFileSize(path, bytes.byteLength);
  try {
    return UTF_8.decode(bytes);
  } catch {
    throw new InputError(`${path}: This file is not UTF-8 text. Save it as UTF-8 and try again.`);
  }
}

/** Reads the files and unpacks the zips among them. Of packed files only the wanted ones are read. */
export async function readIncoming(
  picked: readonly PickedFile[],
  isWanted: (path: string) => boolean,
): Promise<IncomingFile[]> {
  const isUseful = (path: string): boolean =>
    isWanted(path) && !path.split(/[\\/]/).some((name) => SKIPPED_NAME.test(name));
  const incoming: IncomingFile[] = [];
  const give = pathGiver();
  for (const { path, file } of picked) {
    const isPacked = path.includes('/');
    if (isPacked && !isUseful(path)) continue;
    requireFileSize(path, file.size);
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (!/\.zip$/i.test(path)) incoming.push({ path: give(path), bytes, isPacked });
    else
      for (const [inner, content] of unzip(path, bytes, isUseful, { most: MOST_ZIP_BYTES }))
        incoming.push({ path: give(inner), bytes: content, isPacked: true });
  }
  return incoming;
}

async function filesBelow(entry: FileSystemEntry): Promise<PickedFile[]> {
  if (SKIPPED_NAME.test(entry.name)) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: PickedFile[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return found;
    found.push(...(await Promise.all(batch.map(filesBelow))).flat());
  }
}

/** Must be called during the drop event, after which the browser empties the transfer. */
export async function droppedFiles(transfer: DataTransfer): Promise<PickedFile[]> {
  const reading = [...transfer.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesBelow(entry);
    return file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(reading)).flat();
}

/** Opens the browser's file picker. Resolves with nothing when the user cancels. */
export function pickFiles(accept: string): Promise<PickedFile[]> {
  return new Promise((resolve) => {
    const input = Object.assign(document.createElement('input'), {
      type: 'file',
      multiple: true,
      accept,
    });
    const finish = (): void =>
      resolve([...(input.files ?? [])].map((file) => ({ path: file.name, file })));
    input.addEventListener('change', finish);
    input.addEventListener('cancel', finish);
    input.click();
  });
}
