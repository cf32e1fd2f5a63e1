import type { Diagram } from './diagram';
import { diagramPath, MAIN_VIEW } from './paths';
import type { Project } from './project';

/** Every view but the main one is a subject area, with its `owner` and `description`. */
export function subjectAreas({ diagrams }: Project): Diagram[] {
  return [...diagrams.values()].filter(({ file }) => file !== diagramPath(MAIN_VIEW));
}

/** Table id → the subject areas that list it. */
export function areasByTable(project: Project): Map<string, Diagram[]> {
  const areas = new Map<string, Diagram[]>();
  for (const area of subjectAreas(project)) {
    for (const id of new Set(area.tables)) areas.set(id, [...(areas.get(id) ?? []), area]);
  }
  return areas;
}

/** The view of the area that a source names. Names that differ only in case would share a file. */
export function areaView({ diagrams }: Project, area: string): string {
  const path = diagramPath(area);
  return [...diagrams.keys()].find((file) => file.toLowerCase() === path.toLowerCase()) ?? path;
}
