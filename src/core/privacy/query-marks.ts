import type { Pipeline } from '../compiler/pipeline';
import { derivedTables } from '../derived/derived-tables';
import { variantsOf } from '../dvpd/sql-texts';
import { editFiles, type FileEdit } from '../edits/edit';
import { isMarkedPersonal, PERSONAL_KEY, personalColumns } from '../model/personal';
import type { Project } from '../project/project';
import { onlyIf } from '../sql/fragment';
import { queryOrigins } from '../staging/query-origins';
import { sourceQueryOf, viewedTable } from '../staging/source-query';

/** Whether a column of a table, of one of its views or of a derived table is personal. `*` is any. */
function isPersonal(project: Project, id: string, column: string): boolean {
  const { tables } = project.vault;
  const stored = tables.get(viewedTable(id, (each) => tables.has(each)));
  if (stored) {
    const personal = personalColumns(stored);
    return column === '*' ? personal.size > 0 : personal.has(column.toUpperCase());
  }
  const derived = derivedTables(project).tables.get(id)?.columns ?? [];
  const origins = derived
    .filter(({ name }) => column === '*' || name === column)
    .flatMap((each) => each.origins ?? []);
  return origins.some((origin) => isPersonal(project, origin.table, origin.column));
}

function missingMarks(project: Project, pipeline: Pipeline): FileEdit[] {
  const origins = variantsOf(sourceQueryOf(pipeline)?.texts ?? {}).map(([variant, text]) =>
    queryOrigins(text, variant, (id, column) => onlyIf(isPersonal(project, id, column), column)),
  );
  return pipeline.fields
    .filter((field) => origins.some((originsOf) => originsOf(field.name).length > 0))
    .filter((field) => field.raw[PERSONAL_KEY] === undefined && !isMarkedPersonal(field))
    .map(({ path }) => ({ file: pipeline.file, path: [...path, PERSONAL_KEY], set: true }));
}

/** What a source query makes of a personal column is personal too, unless its field says otherwise. */
export function withQueryMarks(project: Project): Project {
  const marks = project.vault.pipelines.flatMap((pipeline) => missingMarks(project, pipeline));
  // One query may read the result of another.
  return marks.length > 0 ? withQueryMarks(editFiles(project, marks)) : project;
}
