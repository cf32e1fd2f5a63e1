import { byCodePoint, groupBy } from '../collections';
import { type Compilation, compileDocument } from '../compiler/compile';
import type { Outline } from '../compiler/outline';
import { type Profiles, readProfiles } from '../dvpd/profile';
import { buildVault, type Vault } from '../model/vault';
import { unitOfWork } from '../pausable';
import type { Problem } from '../problem';
import { type Diagram, readDiagram } from './diagram';
import { type Manifest, readManifest } from './manifest';
import {
  diagramPath,
  type FileKind,
  fileKind,
  MAIN_VIEW,
  MANIFEST_PATH,
  type ProjectFiles,
} from './paths';

export interface Document extends Compilation {
  readonly file: string;
  readonly text: string;
  /** What the canvas draws: the outline, or the last one from before the JSON broke. */
  readonly drawn: Outline | undefined;
}

/** Everything that is derived from the files. */
export interface Project {
  readonly files: ProjectFiles;
  readonly manifest: Manifest;
  readonly profiles: Profiles;
  readonly profileProblems: readonly Problem[];
  /** By path, in path order. */
  readonly documents: ReadonlyMap<string, Document>;
  /** By path. The main view is always there, even before it has a file. */
  readonly diagrams: ReadonlyMap<string, Diagram>;
  readonly vault: Vault;
}

/** A new text for each path, or null to remove the file. */
export type FileChanges = Iterable<readonly [path: string, text: string | null]>;

/** Derives the project. What `previous` derived from the same text is kept, by identity. */
export function openProject(files: ProjectFiles, previous?: Project): Project {
  const paths = groupBy([...files.keys()].sort(byCodePoint), fileKind);
  const ofKind = (kind: FileKind): [string, string][] =>
    (paths.get(kind) ?? []).map((path) => [path, files.get(path) ?? '']);
  const isUnchanged = (path: string): boolean => files.get(path) === previous?.files.get(path);

  const manifest =
    previous && isUnchanged(MANIFEST_PATH)
      ? previous.manifest
      : readManifest(files.get(MANIFEST_PATH));

  const profilePaths = [...(previous?.files.keys() ?? []), ...files.keys()].filter(
    (path) => fileKind(path) === 'profile',
  );
  const { profiles, problems: profileProblems } =
    previous && profilePaths.every(isUnchanged)
      ? { profiles: previous.profiles, problems: previous.profileProblems }
      : unitOfWork(
          () => ['profiles', ...ofKind('profile').flat()],
          () => readProfiles(ofKind('profile')),
        );

  const documents = keepIfEqual(
    previous?.documents,
    ofKind('document').map(([file, text]) => {
      const earlier = previous?.documents.get(file);
      if (earlier?.text === text && profiles === previous?.profiles) return earlier;
      const compilation = unitOfWork(
        () => [profiles, file, text],
        () => compileDocument(file, text, profiles),
      );
      return { ...compilation, file, text, drawn: compilation.outline ?? earlier?.drawn };
    }),
  );

  const diagramTexts = new Map([[diagramPath(MAIN_VIEW), '{}'], ...ofKind('diagram')]);
  const diagrams = keepIfEqual(
    previous?.diagrams,
    [...diagramTexts].map(([file, text]) => {
      const earlier = previous?.diagrams.get(file);
      return earlier?.text === text ? earlier : readDiagram(file, text);
    }),
  );

  const isSameModel =
    previous?.documents === documents &&
    previous.profiles === profiles &&
    draftsText(previous.diagrams) === draftsText(diagrams);
  const drafts = [...diagrams.values()].flatMap((diagram) => diagram.drafts);
  const vault = isSameModel
    ? previous.vault
    : buildVault([...documents.values()], drafts, profiles, previous?.vault);
  return { files, manifest, profiles, profileProblems, documents, diagrams, vault };
}

export function withChanges(project: Project, changes: FileChanges): Project {
  const effective = [...changes].filter(
    ([path, text]) => text !== (project.files.get(path) ?? null),
  );
  if (effective.length === 0) return project;
  return unitOfWork(
    () => [project, ...effective.flat()],
    () => {
      const files = new Map(project.files);
      for (const [path, text] of effective) {
        if (text === null) files.delete(path);
        else files.set(path, text);
      }
      return openProject(files, project);
    },
  );
}

export function changesBetween(
  before: ProjectFiles,
  after: ProjectFiles,
): Map<string, string | null> {
  const changes = new Map<string, string | null>();
  for (const path of before.keys()) if (!after.has(path)) changes.set(path, null);
  for (const [path, text] of after) if (before.get(path) !== text) changes.set(path, text);
  return changes;
}

function keepIfEqual<T extends { readonly file: string }>(
  earlier: ReadonlyMap<string, T> | undefined,
  items: readonly T[],
): ReadonlyMap<string, T> {
  if (earlier?.size === items.length && items.every((item) => earlier.get(item.file) === item))
    return earlier;
  return new Map(items.map((item) => [item.file, item]));
}

function draftsText(diagrams: ReadonlyMap<string, Diagram>): string {
  return JSON.stringify(
    [...diagrams.values()].flatMap(({ drafts }) => drafts.map(({ file, raw }) => [file, raw])),
  );
}
