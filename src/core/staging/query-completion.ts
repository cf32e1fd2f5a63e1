import { unique, uniqueBy } from '../collections';
import type { Project } from '../project/project';
import { readableColumns, readableIds } from './readable-tables';
import { folded, sqlNames } from './sql-names';

/** The names that can follow `lead` in a query: schemas, their tables, or the columns of those it reads. */
export function namesAfter(
  project: Project,
  lead: string,
  query: string,
): { name: string; detail?: string }[] {
  const qualifier = /(\w+)\.$/.exec(lead.slice(-200))?.[1]?.toLowerCase();
  const tables = sqlNames(query, 'default').tables.filter(
    ({ id, alias }) => !qualifier || (alias ? folded(alias) : id.split('.')[1]) === qualifier,
  );
  const columns = tables.flatMap(({ id }) => readableColumns(project, id) ?? []);
  const ids = readableIds(project).map((id) => id.split('.'));
  const others = qualifier
    ? ids.flatMap(([schema, name = '']) => (schema === qualifier ? name : []))
    : unique(ids.map(([schema = '']) => schema));
  return [
    ...uniqueBy(columns, ({ name }) => name).map(({ name, type }) => ({
      name,
      detail: type.toLowerCase(),
    })),
    ...others.map((name) => ({ name })),
  ];
}
