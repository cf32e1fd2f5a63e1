import { z } from 'zod';
import { byCodePoint } from '../collections';
import type { Pipeline } from '../compiler/pipeline';
import { idOf, stageTable } from '../generate/names';
import { printJsonFile } from '../json/print-json';
import { personalFields } from '../model/personal';
import { byDeliveryName, fileKind, NOTES_FOLDER, type ProjectFiles } from '../project/paths';
import { changesBetween, type FileChanges, type Project } from '../project/project';
import { modelFiles, readKeptFile } from './baseline';
import type { Comparison } from './compare-projects';
import { type Both, both, differs } from './pairing';
import type { LeftBehind } from './script-writer';

// What a migration leaves behind is in no model any more. The project keeps the two models of such
// a migration, so that an erasure can work out where those values are and whose they are.

export const noteSchema = z.object({
  before: z.record(z.string(), z.string()),
  changes: z.record(z.string(), z.string().nullable()),
});

/** Oldest first. */
export function notePaths(files: ProjectFiles): string[] {
  return [...files.keys()].filter((path) => fileKind(path) === 'note').sort(byDeliveryName);
}

export function readNote(file: string, text: string): Both<ProjectFiles> {
  const { before, changes } = readKeptFile(noteSchema, file, text);
  const after = Object.entries({ ...before, ...changes }).flatMap(([path, each]) =>
    each === null ? [] : [[path, each] as const],
  );
  return { before: new Map(Object.entries(before)), after: new Map(after) };
}

function leavesValues({ pipelines, sources }: Comparison, left: LeftBehind): boolean {
  const stageOf = (pipeline: Pipeline): string => idOf(stageTable(pipeline));
  return (
    left.tables.size + left.columns.size > 0 ||
    sources.length < pipelines.before.length ||
    sources.some((source) => source.columns.removed.length > 0 || differs(source, stageOf))
  );
}

/** The file that `project` gains with this migration, unless it has it or needs none. */
export function noteOf(project: Project, comparison: Comparison, left: LeftBehind): FileChanges {
  const hasPersonal = ({ vault }: Project): boolean =>
    vault.pipelines.some((pipeline) => personalFields(vault, pipeline).length > 0);
  const { versions } = comparison;
  if (!leavesValues(comparison, left) || ![versions.before, versions.after].some(hasPersonal))
    return [];
  const { before, after } = both(versions, ({ files }) => modelFiles(files));
  const text = printJsonFile({
    before: Object.fromEntries(before),
    changes: Object.fromEntries(
      [...changesBetween(before, after)].sort(([a], [b]) => byCodePoint(a, b)),
    ),
  });
  const paths = notePaths(project.files);
  // Git may have given the file other line ends.
  if (paths.some((path) => project.files.get(path)?.replaceAll('\r', '') === text)) return [];
  const last = Number(paths.at(-1)?.match(/\d+/)?.[0] ?? 0);
  return [[`${NOTES_FOLDER}/${last + 1}.json`, text]];
}
