import { groupBy, unique } from '../collections';
import type { Outline } from '../compiler/outline';
import { type Edit, editFiles, type FileEdit } from '../edits/edit';
import { diagramPath } from '../project/paths';
import type { Project } from '../project/project';
import { areaView } from '../project/subject-areas';
import { declaredKeys } from '../sources/declared-keys';
import { clustersOf } from './clusters';

const MOST_WITHOUT_AREAS = 30;

/**
 * Each source's subject area: the one that was set, or else its schema if there are several, or
 * else, in a large project, the sources that it is tied to by foreign keys.
 */
export function areasOfSources({ documents }: Project): Map<string, string | undefined> {
  const outlines = [...documents.values()].flatMap(({ outline }) => outline ?? []);
  const schemas = new Set(outlines.flatMap((outline) => declaredKeys(outline).schema ?? []));
  const isClustered =
    schemas.size <= 1 &&
    outlines.length > MOST_WITHOUT_AREAS &&
    outlines.some((outline) => declaredKeys(outline).foreignKeys.length > 0);
  const clusters = isClustered ? clustersOf(outlines) : undefined;
  const areaOf = (outline: Outline): string | undefined => {
    const area = outline.raw.xvw_subject_area;
    if (typeof area === 'string') return area.trim() || undefined;
    return schemas.size > 1 ? declaredKeys(outline).schema : clusters?.get(outline);
  };
  return new Map(outlines.map((outline) => [outline.file, areaOf(outline)]));
}

function tablesOf(project: Project, files: readonly string[]): string[] {
  return files.flatMap(
    (file) => project.documents.get(file)?.outline?.tables.map(({ id }) => id) ?? [],
  );
}

/** Puts the tables of these sources into the views of their subject areas, which it creates. */
export function showInAreas(files: readonly string[]): Edit {
  return (project) => {
    const areas = areasOfSources(project);
    const placed = files.filter((file) => areas.get(file) !== undefined);
    const groups = groupBy(placed, (file) => diagramPath(areas.get(file) ?? '').toLowerCase());
    const edits = [...groups.values()].flatMap((members): FileEdit[] => {
      const file = areaView(project, areas.get(members[0]) ?? '');
      const view = project.diagrams.get(file);
      const tables = unique([...(view?.tables ?? []), ...tablesOf(project, members)]);
      if (tables.length === 0 || (view && !view.tables)) return [];
      return [{ file, path: ['tables'], set: tables }];
    });
    // An area that was only derived would shift with the next import, away from its view.
    const pins = placed
      .filter((file) => project.documents.get(file)?.outline?.raw.xvw_subject_area === undefined)
      .map((file) => ({ file, path: ['xvw_subject_area'], set: areas.get(file) }));
    return editFiles(project, [...pins, ...edits]);
  };
}

/** Takes the tables of these sources out of their areas' views, unless another member loads them. */
export function hideInAreas(files: readonly string[]): Edit {
  return (project) => {
    const leaving = new Set(files);
    const areas = [...areasOfSources(project)].flatMap(([file, area]) =>
      area ? { file, view: areaView(project, area) } : [],
    );
    const edits = [...groupBy(areas, ({ view }) => view)].flatMap(([file, members]): FileEdit[] => {
      const tablesOfThose = (isLeaving: boolean): Set<string> =>
        new Set(
          tablesOf(
            project,
            members.map((each) => each.file).filter((each) => leaving.has(each) === isLeaving),
          ),
        );
      const [gone, kept] = [tablesOfThose(true), tablesOfThose(false)];
      const tables = project.diagrams
        .get(file)
        ?.tables?.filter((id) => kept.has(id) || !gone.has(id));
      return tables && gone.size > 0 ? [{ file, path: ['tables'], set: tables }] : [];
    });
    return editFiles(project, edits);
  };
}
