import { SKIPPED_NAME } from '../core/project/decode';
import { fileKind, foldedPath, requireFileSize } from '../core/project/paths';
import { changesBetween } from '../core/project/project';
import { decodeFile } from './incoming-files';
import type { Replica } from './replica';

// The File System Access API, which only Chromium has and TypeScript's DOM types lack.
declare global {
  interface Window {
    showDirectoryPicker?(options: { mode: 'readwrite' }): Promise<FileSystemDirectoryHandle>;
  }
  interface FileSystemDirectoryHandle {
    queryPermission(options: { mode: 'readwrite' }): Promise<PermissionState>;
    requestPermission(options: { mode: 'readwrite' }): Promise<PermissionState>;
  }
}

const ACCESS = { mode: 'readwrite' } as const;

export function canUseFolders(): boolean {
  return window.showDirectoryPicker !== undefined;
}

/** Undefined when the user cancels. */
export async function pickFolder(): Promise<FileSystemDirectoryHandle | undefined> {
  try {
    return await window.showDirectoryPicker?.(ACCESS);
  } catch (error) {
    if (error instanceof DOMException && error.name === 'AbortError') return undefined;
    throw error;
  }
}

export async function hasAccess(
  folder: FileSystemDirectoryHandle,
  { ask }: { ask: boolean },
): Promise<boolean> {
  return (
    (await (ask ? folder.requestPermission(ACCESS) : folder.queryPermission(ACCESS))) === 'granted'
  );
}

async function* projectFilesIn(
  folder: FileSystemDirectoryHandle,
  prefix = '',
): AsyncGenerator<[string, File]> {
  for await (const entry of folder.values()) {
    if (SKIPPED_NAME.test(entry.name)) continue;
    const path = prefix + entry.name;
    if (entry.kind === 'directory') yield* projectFilesIn(entry, `${path}/`);
    else if (fileKind(path)) yield [path, await entry.getFile()];
  }
}

async function locate(
  root: FileSystemDirectoryHandle,
  path: string,
  create: boolean,
): Promise<[FileSystemDirectoryHandle, string]> {
  const names = path.split('/');
  let folder = root;
  for (const name of names.slice(0, -1)) folder = await folder.getDirectoryHandle(name, { create });
  return [folder, names.at(-1) ?? ''];
}

export function folderReplica(root: FileSystemDirectoryHandle): Replica {
  // The folder is polled, so a file is read again only when its size or time has changed.
  const seen = new Map<string, { stamp: string; text: string }>();
  const textOf = async (path: string, file: File): Promise<string> => {
    const stamp = `${file.size} ${file.lastModified}`;
    requireFileSize(path, file.size);
    const known = seen.get(path);
    const text = known?.stamp === stamp ? known.text : decodeFile(path, await file.arrayBuffer());
    seen.set(path, { stamp, text });
    return text;
  };
  const readOne = async (path: string): Promise<string | undefined> => {
    seen.delete(path);
    try {
      const [folder, name] = await locate(root, path, false);
      return await textOf(path, await (await folder.getFileHandle(name)).getFile());
    } catch (error) {
      if (error instanceof DOMException && error.name === 'NotFoundError') return undefined;
      throw error;
    }
  };
  return {
    async read() {
      const files = new Map<string, string>();
      for await (const [path, file] of projectFilesIn(root))
        files.set(path, await textOf(path, file));
      return files;
    },
    async write(base, next) {
      const changes = [...changesBetween(base, next)];
      // Where case does not count, a renamed file is the same file. So removals also come first.
      const removed = new Map(
        changes.flatMap(([path, text]) =>
          text === null ? [[foldedPath(path), base.get(path)]] : [],
        ),
      );
      for (const [path] of changes) {
        const found = await readOne(path);
        const isRenamed = found !== undefined && found === removed.get(foldedPath(path));
        if (found !== base.get(path) && !isRenamed) return false;
      }
      for (const [path, text] of changes.sort(
        ([, a], [, b]) => Number(a !== null) - Number(b !== null),
      )) {
        const [folder, name] = await locate(root, path, text !== null);
        seen.delete(path);
        if (text === null) {
          await folder.removeEntry(name);
        } else {
          const stream = await (
            await folder.getFileHandle(name, { create: true })
          ).createWritable();
          await stream.write(text);
          await stream.close();
        }
      }
      return true;
    },
  };
}
