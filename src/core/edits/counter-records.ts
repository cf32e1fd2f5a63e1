import { allColumns } from '../compiler/columns';
import type { DataColumn, Satellite } from '../compiler/outline';
import { satellitesOf } from '../model/vault';
import { InputError } from '../problem';
import type { Project } from '../project/project';
import { parseDataType } from '../sql/data-type';
import { IS_COUNTER, isCounter } from '../staging/counters';
import { quoted } from '../wording';
import { addColumns, addConstant, newSatellite } from './content';
import { addDraft, newTableId } from './declare';
import { deletionRules, deliveryKind, namesIn, RULES_KEY } from './deletion-rules';
import { chain, type Edit, editFiles, outlineOf, vaultTable } from './edit';
import { deleteTables } from './tables';
import { removeColumns } from './unmap';

const COUNTER = { name: 'counter', type: 'INTEGER', value: '1' };
const SETTINGS = {
  [IS_COUNTER]: true,
  is_enddated: false,
  has_deletion_flag: false,
  uses_diff_hash: false,
};

function isMeasure(column: DataColumn): boolean {
  const kind = parseDataType(column.type)?.kind ?? '';
  return column.class === 'content' && ['integer', 'decimal', 'float'].includes(kind);
}

/** The numbers in the link's satellites, which counter records need in its key. */
export function measuresOf(
  { vault }: Project,
  linkId: string,
): { satellite: Satellite; columns: DataColumn[] }[] {
  return satellitesOf(vault, linkId).flatMap(({ table }) => {
    if (table.stereotype !== 'sat' || isCounter(table)) return [];
    const columns = table.dataColumns.filter(isMeasure);
    return columns.length > 0 ? { satellite: table, columns } : [];
  });
}

/** The counter is narrowed as the link's satellites are, or else as any rule of the source is. */
function narrowing(before: Project, file: string, linkId: string, counter: string): Edit {
  const siblings = satellitesOf(before.vault, linkId).map(({ table }) => table.name);
  const rules = deletionRules(outlineOf(before, file)).map(({ raw }) => raw);
  const own = rules.find((raw) =>
    namesIn(raw, 'tables_to_cleanup').some((name) => siblings.includes(name.toLowerCase())),
  );
  const { partitioning_fields, xvw_max_deleted_share } =
    own ?? rules.find((raw) => raw.partitioning_fields) ?? {};
  const rule = {
    procedure: 'stage_comparison',
    tables_to_cleanup: [counter],
    partitioning_fields,
    xvw_max_deleted_share,
  };
  return (project) =>
    editFiles(
      project,
      partitioning_fields || xvw_max_deleted_share !== undefined
        ? [{ file, path: [RULES_KEY], append: rule }]
        : [],
    );
}

/** Moves the measures into the link's key, and adds the satellite that counts its rows. */
export function keepCounterRecords(linkId: string): Edit {
  return (project) => {
    const { table: link, declarations } = vaultTable(project, linkId);
    const [source, other] = declarations;
    const measures = measuresOf(project, linkId);
    if (!source || other)
      throw new InputError(
        `Counter records need a link that one source loads, and ${quoted(link.name)} has ${source ? 'several' : 'none'}.`,
      );
    const { file, name } = source.outline;
    if (deliveryKind(source.outline) === 'change-feed')
      throw new InputError(`Counter records compare full extracts, and ${name} is a change feed.`);
    const taken = new Set(allColumns(link).map((column) => column.name.toUpperCase()));
    const moves = measures.flatMap(({ satellite, columns }) => [
      ...columns.map(({ name: column, type, mappings: [{ field, raw }] }) =>
        addColumns(file, linkId, [field], {
          properties: {
            ...(!taken.has(column) &&
              raw.column_name !== undefined && { column_name: raw.column_name }),
            column_type: raw.column_type && type,
          },
        }),
      ),
      columns.length === satellite.dataColumns.length
        ? deleteTables([satellite.id])
        : removeColumns(
            satellite.id,
            columns.map((column) => column.name),
          ),
    ]);
    const counter = newSatellite(project, linkId, 'counter', SETTINGS);
    return chain(
      ...moves,
      addDraft(counter),
      addConstant(file, newTableId(counter), COUNTER),
      narrowing(project, file, linkId, counter.name),
    )(project);
  };
}
