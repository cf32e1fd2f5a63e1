import type { Diagram } from './diagram';
import { diagramPath, MAIN_VIEW } from './paths';
import type { Project } from './project';

/** Every view but the main one is a subject area, with its `owner` and `description`. */
export function subjectAreas({ diagrams }: Project): Diagram[] {
  return [...diagrams.values()].filter(({ file }) => file !== diagramPath(MAIN_VIEW));
}

/** The view of the area that a source names. Names that differ only in case would share a file. */
export function areaView({ diagrams }: Project, area: string): string {
  const path = diagramPath(area);
  return [...diagrams.keys()].find((file) => file.toLowerCase() === path.toLowerCase()) ?? path;
}
