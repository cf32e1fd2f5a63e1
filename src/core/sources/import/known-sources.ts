import { groupBy } from '../../collections';
import type { Field, Outline } from '../../compiler/outline';
import { fieldSchema } from '../../dvpd/document-schema';
import { snakeCase } from '../../project/naming';
import { documentStem } from '../../project/paths';
import type { Project } from '../../project/project';
import { isSameName } from '../ddl/database';
import { declaredKeys } from '../declared-keys';
import type { SourceTable } from '../source-table';
import type { Spelling } from '../spelling';

/** The project's sources as plain data, which can be sent to a worker. */
export function knownSources(project: Project): SourceTable[] {
  return [...project.documents.values()].map(({ file, drawn }) =>
    drawn ? sourceOf(drawn) : { name: documentStem(file), columns: [] },
  );
}

function sourceOf(outline: Outline): SourceTable {
  const { notNull, ...keys } = declaredKeys(outline);
  const columns = outline.fields
    .filter(({ constant }) => constant === undefined)
    .map((field) => ({
      name: field.name,
      type: field.type,
      comment: field.comment,
      isNotNull: notNull.has(field.name),
      spelling: spellingOf(field),
    }));
  return { ...keys, name: outline.name, columns };
}

function spellingOf({ raw }: Field): Spelling | undefined {
  const schema = fieldSchema.pick({ xvw_date_order: true, xvw_decimal_mark: true });
  return 'xvw_date_order' in raw || 'xvw_decimal_mark' in raw
    ? schema.safeParse(raw).data
    : undefined;
}

/** `KundenID`, `kunden_id` and `Kunden-ID` are one name. */
function looseName(name: string): string {
  return snakeCase(name).replaceAll('_', '') || name;
}

/** Finds a source by the name that it was imported under, or else by its own. */
export class SourceIndex<T extends SourceTable> {
  private readonly byTable: Map<string, T[]>;
  private readonly byName: Map<string, T[]>;

  constructor(sources: readonly T[]) {
    this.byTable = groupBy(sources, ({ table, name }) => looseName(table ?? name));
    this.byName = groupBy(sources, ({ name }) => looseName(name));
  }

  find(schema: string | undefined, table: string): T | undefined {
    const namesakes = this.byTable.get(looseName(table)) ?? [];
    const inSchema = namesakes.filter((source) => isSameName(source.schema, schema));
    const unplaced = namesakes.filter((source) => !source.schema || !schema);
    const exact = inSchema.find((source) => source.table === table) ?? inSchema[0];
    if (exact || unplaced.length === 1) return exact ?? unplaced[0];
    const named = this.byName.get(looseName(schema ? `${schema}_${table}` : table));
    return named?.find((source) => !schema || !source.schema || isSameName(source.schema, schema));
  }
}
