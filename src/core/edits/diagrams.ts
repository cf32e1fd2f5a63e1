import { unique } from '../collections';
import { type JsonEdit, removals } from '../json/edit-json';
import { printJsonFile } from '../json/print-json';
import { InputError } from '../problem';
import type { Point } from '../project/diagram';
import { diagramPath, foldedPath } from '../project/paths';
import { type Project, withChanges } from '../project/project';
import { quoted } from '../wording';
import { type Edit, editFiles, type FileEdit, inFile, requireName, setValue } from './edit';

// Beyond this many, writing all positions at once is quicker than splicing each.
const MANY_POSITIONS = 20;

function rounded([x, y]: Point): Point {
  return [Math.round(x), Math.round(y)];
}

export function setPositions(file: string, positions: ReadonlyMap<string, Point>): Edit {
  return (project) => {
    const stored = project.diagrams.get(file)?.positions ?? new Map<string, Point>();
    const moved = [...positions]
      .map(([id, point]) => [id, rounded(point)] as const)
      .filter(([id, point]) => String(stored.get(id)) !== String(point));
    if (moved.length > MANY_POSITIONS)
      return setValue(file, ['positions'], Object.fromEntries([...stored, ...moved]))(project);
    const edits = moved.map(([id, point]) => ({ path: ['positions', id], set: point }));
    const start = stored.size === 0 && edits.length > 0 ? [{ path: ['positions'], set: {} }] : [];
    return editFiles(project, inFile(file, [...start, ...edits]));
  };
}

/** Follows tables to their new ids in every diagram, or forgets those that map to undefined. */
export function followInDiagrams(
  project: Project,
  moves: ReadonlyMap<string, string | undefined>,
): FileEdit[] {
  return [...project.diagrams.values()].flatMap((diagram) => {
    const positions = [...moves].flatMap(([id, to]): JsonEdit[] => {
      if (!diagram.positions.has(id)) return [];
      const path = ['positions', id];
      return to === undefined
        ? removals([path])
        : [...removals([['positions', to]]), { path, renameTo: to }];
    });
    const lists = (['tables', 'collapsed'] as const).flatMap((key) =>
      (diagram[key] ?? [])
        .flatMap((id, index) => (moves.has(id) ? { path: [key, index], set: moves.get(id) } : []))
        .reverse(),
    );
    return inFile(diagram.file, [...positions, ...lists]);
  });
}

function freeViewPath(project: Project, name: string, own?: string): string {
  const path = diagramPath(requireName(name, 'A view'));
  if (
    [...project.diagrams.keys()].some(
      (file) => file !== own && foldedPath(file) === foldedPath(path),
    )
  ) {
    throw new InputError(`There is already a view named ${quoted(name)}.`);
  }
  return path;
}

export function addView(name: string, tables: readonly string[]): Edit {
  return (project) =>
    withChanges(project, [[freeViewPath(project, name), printJsonFile({ tables })]]);
}

/** The sources that name a view as their subject area follow it. An empty name means none. */
function followView(project: Project, view: string, name: string): FileEdit[] {
  return [...project.documents.values()].flatMap(({ file, outline }) => {
    const area = outline?.raw.xvw_subject_area;
    const isMember =
      typeof area === 'string' && diagramPath(area.trim()).toLowerCase() === view.toLowerCase();
    return isMember ? { file, path: ['xvw_subject_area'], set: name } : [];
  });
}

export function renameView(file: string, name: string): Edit {
  return (project) => {
    const changes = new Map<string, string | null>([
      [file, null],
      [freeViewPath(project, name, file), project.files.get(file) ?? '{}\n'],
    ]);
    return withChanges(editFiles(project, followView(project, file, name.trim())), changes);
  };
}

export function deleteView(file: string): Edit {
  return (project) =>
    withChanges(editFiles(project, followView(project, file, '')), [[file, null]]);
}

/** Puts tables into one of a diagram's lists, or takes them out. */
export function setMembers(
  file: string,
  key: 'tables' | 'collapsed',
  ids: readonly string[],
  isMember: boolean,
): Edit {
  return (project) => {
    const current = project.diagrams.get(file)?.[key];
    if (!current) return project;
    const next = isMember
      ? unique([...current, ...ids])
      : current.filter((id) => !ids.includes(id));
    return next.length === current.length ? project : setValue(file, [key], next)(project);
  };
}

export function addNote(file: string, position: Point): Edit {
  return (project) =>
    editFiles(project, [
      { file, path: ['notes'], append: { text: '', position: rounded(position) } },
    ]);
}

export function moveNote(file: string, index: number, position: Point): Edit {
  return setValue(file, ['notes', index, 'position'], rounded(position));
}

export function deleteNotes(file: string, indexes: readonly number[]): Edit {
  return (project) =>
    editFiles(project, inFile(file, removals(indexes.map((index) => ['notes', index]))));
}
