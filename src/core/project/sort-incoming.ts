import { readProfiles } from '../dvpd/profile';
import { parseJsonObject } from '../json/parse-json';
import { formatProblem, Report } from '../problem';
import { baseName, fileKind, MANIFEST_PATH, type ProjectFiles } from './paths';
import type { Project } from './project';

interface IncomingText {
  readonly path: string;
  readonly text: string;
  /** It came inside a folder or zip, whose layout is kept. */
  readonly isPacked: boolean;
}

interface SortedIncoming {
  /** The files that belong to a project as they are, by their paths in it. */
  readonly files: ProjectFiles;
  /** `file:line:column: cause` for each of them whose JSON is broken. */
  readonly broken: readonly string[];
  /** The rest, which may be sources. */
  readonly others: readonly IncomingText[];
}

const PROJECT_FOLDERS = ['pipelines', 'profiles', 'diagrams', 'samples'];

/** The folder that holds the manifest, or else the one folder that holds everything. */
function rootOf(paths: readonly string[]): string {
  const [manifest] = paths
    .filter((path) => baseName(path) === MANIFEST_PATH)
    .sort((a, b) => a.length - b.length);
  if (manifest !== undefined) return manifest.slice(0, -MANIFEST_PATH.length);
  const [top = ''] = paths[0]?.split('/') ?? [];
  return !PROJECT_FOLDERS.includes(top) && paths.every((path) => path.startsWith(`${top}/`))
    ? `${top}/`
    : '';
}

/** DVPD files are not always named as such, so a plain `.json` is judged by its keys. */
function withKnownEnding(path: string, text: string): string {
  if (fileKind(path) || !/\.(json|dvpd)$/i.test(path)) return path;
  const stem = path.replace(/\.(json|dvpd)$/i, '');
  if (/"dvpd_version"\s*:/.test(text) && /"data_vault_model"\s*:/.test(text))
    return `${stem}.dvpd.json`;
  return /"table_key_hash_function"\s*:/.test(text) ? `${stem}.model_profile.json` : path;
}

/** A loose file replaces its namesake wherever that is kept, and otherwise goes to the usual folder. */
function placeLoose(path: string, text: string, project: Project): string {
  if (fileKind(path) === 'manifest' || fileKind(path) === 'baseline') return path;
  const isProfile = fileKind(path) === 'profile';
  const declared = isProfile
    ? [...readProfiles([[path, text]]).profiles.values()].find(({ file }) => file === path)
    : undefined;
  const namesake = [...project.files.keys()].find(
    (each) => baseName(each).toLowerCase() === path.toLowerCase(),
  );
  return (
    (declared && project.profiles.get(declared.name)?.file) ??
    namesake ??
    `${isProfile ? 'profiles' : 'pipelines'}/${path}`
  );
}

export function sortIncoming(incoming: readonly IncomingText[], project: Project): SortedIncoming {
  const root = rootOf(incoming.filter(({ isPacked }) => isPacked).map(({ path }) => path));
  const files = new Map<string, string>();
  const broken: string[] = [];
  const others: IncomingText[] = [];
  for (const file of incoming) {
    const { text, isPacked } = file;
    const path = withKnownEnding(
      isPacked && file.path.startsWith(root) ? file.path.slice(root.length) : file.path,
      text,
    );
    const kind = fileKind(path);
    if (!kind) {
      others.push(file);
      continue;
    }
    files.set(isPacked ? path : placeLoose(path, text, project), text);
    const report = new Report(file.path);
    if (kind !== 'sample') parseJsonObject(text, report);
    broken.push(...report.problems.map((problem) => formatProblem(problem, text)));
  }
  return { files, broken, others };
}
