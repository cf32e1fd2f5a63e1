import { importSources } from '../core/edits/import-sources';
import { newProject } from '../core/edits/settings';
import type { Project } from '../core/project/project';
import type { InputFile } from '../core/sources/import/file-format';
import { knownSources } from '../core/sources/import/known-sources';
import type { ImportPlan } from '../core/sources/import/plan';
import { readFiles } from '../core/sources/import/read-files';
import type { SourceTable } from '../core/sources/source-table';

type Files = Readonly<Record<string, string | Uint8Array>>;

function inputs(files: Files): InputFile[] {
  return Object.entries(files).map(([path, content]) => ({
    path,
    bytes: typeof content === 'string' ? new TextEncoder().encode(content) : content,
  }));
}

export function planFor(files: Files, project = newProject('Test')): Promise<ImportPlan> {
  return readFiles(inputs(files), { known: knownSources(project) });
}

export async function imported(files: Files, project = newProject('Test')): Promise<Project> {
  return importSources((await planFor(files, project)).sources)(project);
}

/** `id INTEGER, name TEXT`, by source. */
export function columnsOf({
  sources,
}: {
  sources: readonly SourceTable[];
}): Record<string, string> {
  return Object.fromEntries(
    sources.map(({ name, columns }) => [
      name,
      columns.map((c) => `${c.name} ${c.type}`).join(', '),
    ]),
  );
}

/** `line.order_id → order.id`. */
export function foreignKeysOf({ sources }: { sources: readonly SourceTable[] }): string[] {
  return sources.flatMap(({ name, foreignKeys = [] }) =>
    foreignKeys.map((key) => `${name}.${key.fields} → ${key.source}.${key.references}`),
  );
}

export function samplesIn({ files }: Project): Record<string, string> {
  return Object.fromEntries([...files].filter(([path]) => path.startsWith('samples/')));
}
