import type { Outline } from '../compiler/outline';
import { unitOfWork } from '../pausable';
import { InputError } from '../problem';
import { baseName, fileName, sampleFolder, samplePaths } from '../project/paths';
import { type Project, withChanges } from '../project/project';
import type { Delivery } from '../sources/findings';
import type { SourceImport } from '../sources/import/corrections';
import { parseDataType } from '../sql/data-type';
import { quoted } from '../wording';
import { chain, type Edit } from './edit';
import { reimportSources } from './reimport';
import { addSources, renameField, renameSource } from './sources';

export function outlinesByName(project: Project): Map<string, Outline> {
  return new Map(
    [...project.documents.values()].flatMap(({ drawn }) => (drawn ? [[drawn.name, drawn]] : [])),
  );
}

/** Adds the new sources, brings the known ones up to date, and stores the data as samples. */
export function importSources(imports: readonly SourceImport[]): Edit {
  return (before) => {
    const { named, known, added } = unitOfWork(
      () => [before, imports],
      () => withFinalNames(imports, before),
    );
    return chain(
      addSources(added),
      reimportSources(known.map((source) => ({ ...source, source }))),
      (project) =>
        withChanges(
          project,
          named.flatMap((source) => samplesOf(project, source)),
        ),
      renameColumns(named),
      ...known.flatMap(({ file, name, wantedName = name }) =>
        wantedName === name ? [] : renameSource(file, wantedName),
      ),
    )(before);
  };
}

/** `file` is empty for a source that the project lacks. */
type Named = SourceImport & { readonly file: string };

function withFinalNames(
  imports: readonly SourceImport[],
  before: Project,
): Record<'named' | 'known' | 'added', Named[]> {
  for (const source of imports) requireTypes(source, before);
  const outlines = outlinesByName(before);
  const fileOf = ({ name, isKnown }: SourceImport): string | undefined =>
    isKnown ? outlines.get(name)?.file : undefined;
  const fresh = imports.filter((source) => !fileOf(source));
  const newNames = new Map(fresh.map(({ name, wantedName }) => [name, wantedName?.trim() ?? name]));
  const named = imports.map((source) => ({
    ...source,
    file: fileOf(source) ?? '',
    name: newNames.get(source.name) ?? source.name,
    foreignKeys: source.foreignKeys?.map((key) => ({
      ...key,
      source: newNames.get(key.source) ?? key.source,
    })),
  }));
  const known = named.filter(({ file }) => file);
  return { named, known, added: named.filter(({ file }) => !file) };
}

/** A type that the project already has is the user's own business. */
function requireTypes({ name, columns, isKnown }: SourceImport, project: Project): void {
  for (const column of columns.filter(({ type }) => !parseDataType(type))) {
    const fields = isKnown ? outlinesByName(project).get(name)?.fields : [];
    if (fields?.some((field) => field.name === column.name && field.type === column.type)) continue;
    throw new InputError(
      `${quoted(column.type)}, the type of ${quoted(column.name)} in ${name}, is unknown. Use one such as VARCHAR(100), BIGINT or DATE.`,
    );
  }
}

function renameColumns(imports: readonly SourceImport[]): Edit {
  return (project) => {
    const outlines = outlinesByName(project);
    const renames = imports.flatMap(({ name, columnNames = new Map<string, string>() }) =>
      [...columnNames].map(([from, to]) => renameField(outlines.get(name)?.file ?? '', from, to)),
    );
    return chain(...renames)(project);
  };
}

/** No sample is ever replaced, and one that is already there is not stored again. */
function samplesOf(project: Project, { name, deliveries }: SourceImport): [string, string][] {
  if (deliveries.length === 0) return [];
  const stemOf = (path: string): string => baseName(path).slice(0, -'.csv'.length);
  const stored = new Map(
    samplePaths(project.files, name).map((path) => [stemOf(path), project.files.get(path)]),
  );
  const stemFor = ({ label, text }: Delivery): string => {
    const folded = new Map([...stored].map(([stem, each]) => [stem.toLowerCase(), each]));
    let stem = label === undefined ? ([...stored.keys()].at(-1) ?? '1') : fileName(label);
    while ((folded.get(stem.toLowerCase()) ?? text) !== text) stem = following(stem, !label);
    return stem;
  };
  return deliveries.map((delivery) => {
    const stem = stemFor(delivery);
    stored.set(stem, delivery.text);
    return [`${sampleFolder(name)}${stem}.csv`, delivery.text];
  });
}

/** A name that loads right after this one. A date is never counted up, as that would invent one. */
function following(stem: string, isLatest: boolean): string {
  const counter = isLatest ? /^(\D*|.*v)(\d{1,3})$/ : /^(.*v)(\d{1,3})$/;
  const [, start, number] = counter.exec(stem) ?? [];
  return number === undefined ? `${stem}v2` : `${start}${Number(number) + 1}`;
}
