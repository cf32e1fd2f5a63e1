import { allColumns, hashedColumns, isKeyPart } from '../compiler/columns';
import {
  EVERY_RELATION,
  type Field,
  MAIN_RELATION,
  type Mapping,
  type Table,
} from '../compiler/outline';
import { hasRoles, mappedRelations } from '../compiler/relations';
import { type JsonEdit, removals } from '../json/edit-json';
import type { JsonObject } from '../json/json-value';
import type { VaultTable } from '../model/vault';
import { InputError } from '../problem';
import { freeName } from '../project/naming';
import type { Project } from '../project/project';
import { valueType } from '../staging/hard-rules';
import { listed, quoted } from '../wording';
import { priorityKey } from './columns';
import { addDraft, declare, type NewTable, newTableId, withdraw } from './declare';
import { coverByRules, coverLike } from './deletion-rules';
import {
  chain,
  columnOf,
  declaredIn,
  type Edit,
  editFiles,
  entriesOf,
  fieldOf,
  inFile,
  outlineOf,
  vaultTable,
} from './edit';
import { fillOtherSources, standIn } from './null-columns';
import { subjectOf, suggestName } from './table-names';
import { claimColumnName, relationNames, targetFor } from './targets';

/** The relations that a new column of the table must serve in this document. */
function relationsFor(table: Table, role: string | undefined): readonly string[] {
  const own = mappedRelations(table);
  if (table.stereotype === 'lnk' && hasRoles(table)) return [EVERY_RELATION];
  if (own.length === 1) return own;
  if (own.length > 1 || table.dataColumns.length > 0) return [EVERY_RELATION];
  if (table.stereotype === 'ref') return [MAIN_RELATION];
  const parent = table.stereotype === 'sat' ? table.parent : table;
  if (parent.stereotype === 'lnk') {
    const isPlain =
      hasRoles(parent) ||
      parent.parents.every(({ hub }) => mappedRelations(hub).join() === MAIN_RELATION);
    return isPlain && mappedRelations(parent).every((each) => each === MAIN_RELATION)
      ? [MAIN_RELATION]
      : [EVERY_RELATION];
  }
  const offered = mappedRelations(parent);
  return [
    role ?? (offered.includes(MAIN_RELATION) ? MAIN_RELATION : (offered[0] ?? MAIN_RELATION)),
  ];
}

/** Where priorities are in use, a new column goes last instead of, at the default of 0, first. */
function nextPriority(table: Table): JsonObject {
  const last = hashedColumns(table).at(-1);
  const priority = last && (isKeyPart(last) ? last.keyPriority : last.diffPriority);
  return priority && priority > 0 ? { [priorityKey(table)]: priority + 1 } : {};
}

/** Two sources with different columns would replace each other's versions on every load. */
function requireSameColumns({ table, declarations }: VaultTable, fields: readonly string[]): void {
  const columns = table.dataColumns.map(({ name }) => name);
  const given = fields.map((name) => name.toUpperCase());
  const isSame =
    hashedColumns(table).every(({ name }) => given.includes(name)) &&
    given.every((name) => columns.includes(name));
  if (declarations[0] && !isSame) {
    const advice =
      table.stereotype === 'sat'
        ? 'Drop on its parent for a satellite of this source'
        : 'Give this source its own table';
    throw new InputError(
      `${table.name} holds other columns, from ${declarations[0].outline.name}. ${advice}.`,
    );
  }
}

interface ColumnOptions {
  /** For a satellite's first columns: which of the source's uses of the hub they describe. */
  readonly role?: string;
  /** Further properties of each target. */
  readonly properties?: JsonObject;
}

/** Maps fields into a table: to its column of the same name, or else to a new one. */
export function addColumns(
  file: string,
  id: string,
  names: readonly string[],
  options: ColumnOptions = {},
): Edit {
  return (before) => {
    const { table: merged } = vaultTable(before, id);
    const isNew = !declaredIn(before, file, id);
    if (isNew) requireSameColumns(vaultTable(before, id), names);
    const project = declare(file, id, { tracked_relation_name: undefined })(before);
    const outline = outlineOf(project, file);
    const table = declaredIn(project, file, id) ?? merged;
    const relations = relationsFor(table, options.role);
    const own = new Map(table.dataColumns.map((column) => [column.name, column]));
    const standIns = new Map(
      table.dataColumns.map((column) => [column.name, standIn(outline, column)]),
    );
    const unfed = new Map(
      merged.dataColumns
        .filter(({ name }) => !own.has(name) || standIns.get(name))
        .map((column) => [column.name, column]),
    );
    const taken = new Set(allColumns(merged).map(({ name }) => name.toUpperCase()));
    const priority = nextPriority(merged);
    const fields = names
      .map((name) => fieldOf(outline, name))
      .filter((field) => !isMappedTo(field, table));
    const targets = fields.map((field): JsonEdit => {
      const column = unfed.get(field.name.toUpperCase());
      unfed.delete(field.name.toUpperCase());
      const append = column
        ? targetFor(table, column, field, relations)
        : {
            table_name: table.name,
            column_name: claimColumnName(field, taken),
            column_type: valueType(field) === field.type ? undefined : valueType(field),
            relation_names: relationNames(relations),
            ...priority,
            ...options.properties,
          };
      return { path: [...field.path, 'targets'], append };
    });
    const untracking = { path: [...table.path, 'tracked_relation_name'], set: undefined };
    const replaced = fields.flatMap(({ name }) => {
      const field = standIns.get(name.toUpperCase());
      return field ? [field.path] : [];
    });
    const mapped = editFiles(
      project,
      inFile(file, [...targets, untracking, ...removals(replaced)]),
    );
    return chain(
      fillOtherSources(file, id),
      isNew ? coverByRules(file, table.name) : chain(),
    )(mapped);
  };
}

export function isMappedTo(field: Field, table: Table): boolean {
  return field.mappings.some((mapping) => mapping.table === table.name);
}

export function newSatellite(
  project: Project,
  parentId: string,
  about: string | undefined,
  properties?: JsonObject,
): NewTable {
  const { table: parent } = vaultTable(project, parentId);
  const subject = subjectOf(project, parent);
  const repeats = !about || subject.includes(about.toLowerCase());
  const joined = about?.toLowerCase().includes(subject) ? about : `${subject}_${about}`;
  return {
    stereotype: 'sat',
    name: suggestName(
      project,
      properties?.is_multiactive ? 'multi_active' : 'satellite',
      repeats ? subject : joined,
    ),
    schema: parent.schema,
    properties: { satellite_parent_table: parent.name, ...properties },
  };
}

/** Adds a field that is not delivered but has a fixed value, and maps it. */
export function addConstant(
  file: string,
  id: string,
  constant: { name: string; type: string; value: string },
  properties: JsonObject = {},
): Edit {
  return (project) => {
    const taken = new Set(outlineOf(project, file).fields.map(({ name }) => name.toLowerCase()));
    const name = freeName(constant.name, (candidate) => taken.has(candidate.toLowerCase()));
    const table = declaredIn(project, file, id);
    if (table?.dataColumns.some((column) => column.name === constant.name.toUpperCase())) {
      throw new InputError(
        `${quoted(table.name)} already has a column named ${quoted(constant.name)}.`,
      );
    }
    const field = {
      field_name: name,
      field_type: constant.type,
      field_value: constant.value,
      targets: [],
    };
    const added = editFiles(project, [{ file, path: ['fields'], append: field }]);
    return addColumns(file, id, [name], {
      properties: {
        column_name: name === constant.name ? undefined : constant.name,
        ...properties,
      },
    })(added);
  };
}

function leavingMappings(table: Table, columns: readonly string[]): Mapping[] {
  return table.dataColumns
    .filter(({ name }) => columns.includes(name))
    .flatMap(({ mappings }) => mappings);
}

/** Moves columns to a sibling satellite, in every document that loads them. */
export function moveColumns(
  fromId: string,
  columns: readonly string[],
  toId: string,
  cover: typeof coverLike = coverByRules,
): Edit {
  return (project) => {
    const { table: target } = vaultTable(project, toId);
    const source = vaultTable(project, fromId);
    const clashes = allColumns(target)
      .map(({ name }) => name)
      .filter((name) => columns.includes(name));
    if (clashes.length > 0)
      throw new InputError(`${quoted(target.name)} already has ${listed(clashes.map(quoted))}.`);
    const sourcesOf = ({ declarations }: VaultTable): string =>
      declarations.map(({ outline }) => outline.file).join();
    if (![sourcesOf(source), ''].includes(sourcesOf(vaultTable(project, toId)))) {
      throw new InputError(`${quoted(target.name)} is loaded from another source.`);
    }
    const isMultiActive = target.stereotype === 'sat' && target.isMultiActive;
    const moves = entriesOf(source).map(
      ({ file, table }): Edit =>
        (current) => {
          const isNew = !declaredIn(current, file, toId);
          const declared = declare(file, toId)(current);
          const edits = leavingMappings(table, columns).flatMap(({ path }): JsonEdit[] => [
            { path: [...path, 'table_name'], set: target.name },
            ...(isMultiActive ? [] : [{ path: [...path, 'is_multi_active_key'], set: undefined }]),
          ]);
          const targetPath = declaredIn(declared, file, toId)?.path ?? [];
          const moved = editFiles(
            declared,
            inFile(file, [
              ...edits,
              { path: [...targetPath, 'tracked_relation_name'], set: undefined },
            ]),
          );
          const isEmptied = table.dataColumns.every((column) => columns.includes(column.name));
          return chain(
            isNew ? cover(file, target.name, table.name) : chain(),
            isEmptied ? withdraw(file, new Set([fromId])) : chain(),
          )(moved);
        },
    );
    return chain(...moves)(project);
  };
}

/** Feeds columns of a satellite into a sibling as well. */
function shareColumns(fromId: string, columns: readonly string[], to: string): Edit {
  return (project) =>
    editFiles(
      project,
      entriesOf(vaultTable(project, fromId)).flatMap(({ file, table }) =>
        leavingMappings(table, columns).map(({ path, raw }) => ({
          file,
          path: path.slice(0, -1),
          append: { ...raw, table_name: to },
        })),
      ),
    );
}

/**
 * Moves columns into a new satellite of the same parent, with the same settings. Both get the
 * `shared` columns.
 */
export function splitSatellite(
  project: Project,
  id: string,
  columns: readonly string[],
  { about, shared = [] }: { about?: string; shared?: readonly string[] } = {},
): { edit: Edit; table: NewTable } {
  const { table } = vaultTable(project, id);
  if (table.stereotype !== 'sat') throw new InputError('Only a satellite can be split.');
  const {
    table_name: _name,
    table_comment: _comment,
    diff_hash_column_name: _hash,
    ...settings
  } = table.raw;
  const first = columnOf(table, columns[0] ?? '').name.toLowerCase();
  const sibling = newSatellite(project, table.parent.id, about ?? first, settings);
  return {
    table: sibling,
    edit: chain(
      addDraft(sibling),
      moveColumns(id, columns, newTableId(sibling), coverLike),
      shared.length > 0 ? shareColumns(id, shared, sibling.name) : chain(),
    ),
  };
}

/** Takes a table's hash key ready-made from a field. A source that has only that does not load the table. */
export function mapAsKeyHash(file: string, fieldName: string, id: string): Edit {
  return (before) => {
    const project = declare(file, id, {
      is_only_structural_element: true,
      link_parent_tables: undefined,
    })(before);
    const { path } = fieldOf(outlineOf(project, file), fieldName);
    const append = { table_name: vaultTable(project, id).table.name, use_as_key_hash: true };
    return editFiles(project, [{ file, path: [...path, 'targets'], append }]);
  };
}
