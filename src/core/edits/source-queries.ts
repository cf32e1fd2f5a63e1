import type { Outline } from '../compiler/outline';
import { type SqlTexts, writtenSqlTexts } from '../dvpd/sql-texts';
import { documentPath } from '../project/paths';
import type { SourceColumn } from '../sources/source-table';
import { parseDataType } from '../sql/data-type';
import { alwaysFits } from '../sql/type-fit';
import { QUERY_PATH } from '../staging/source-query';
import { chain, type Edit, outlineOf, setValue } from './edit';
import { reimportSources } from './reimport';
import { addSource } from './sources';

export function addQuerySource(
  name: string,
  texts: SqlTexts,
  columns: readonly SourceColumn[],
): Edit {
  const extraction = { fetch_module_name: 'vault_query', [QUERY_PATH[1]]: writtenSqlTexts(texts) };
  return chain(
    addSource({ name, columns }),
    setValue(documentPath(name.trim()), [QUERY_PATH[0]], extraction),
  );
}

/** A field keeps its spelling, and a type that holds the column. Not every database reports lengths. */
function asKnown({ fields }: Outline, column: SourceColumn): SourceColumn {
  const field = fields.find(({ name }) => name.toLowerCase() === column.name.toLowerCase());
  const [found, declared] = [parseDataType(column.type), parseDataType(field?.type ?? '')];
  if (!field || !found || !declared) return column;
  const isUnsized =
    found.kind === 'text' ? !found.length : found.kind === 'decimal' && !found.precision;
  const keepsType = found.kind === declared.kind && (isUnsized || alwaysFits(found, declared));
  return { name: field.name, type: keepsType ? field.type : column.type };
}

/** With `columns`, the fields follow them. Every mapping stays, even that of a column that is gone. */
export function setSourceQuery(
  file: string,
  texts: SqlTexts,
  columns?: readonly SourceColumn[],
): Edit {
  return (before) => {
    const project = setValue(file, QUERY_PATH, writtenSqlTexts(texts))(before);
    if (!columns) return project;
    const outline = outlineOf(project, file);
    const source = {
      name: outline.name,
      columns: columns.map((column) => asKnown(outline, column)),
    };
    return reimportSources([
      { file, source: { ...source, table: outline.name, file, isDeclared: false, deliveries: [] } },
    ])(project);
  };
}
