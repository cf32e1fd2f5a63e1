import { groupBy, uniqueBy } from '../collections';
import { MAIN_RELATION, type Table } from '../compiler/outline';
import type { Hash, LoadOperation, Pipeline } from '../compiler/pipeline';
import type { Dialect } from '../dialects/dialect';
import { DIALECT_LABELS } from '../dialects/dialect-names';
import { DIALECTS } from '../dialects/dialects';
import { COMPARISON_WORDS } from '../dvpd/comparison-words';
import { conventionsOf } from '../generate/conventions';
import { keyModeOf } from '../generate/key-modes';
import { loadRules } from '../generate/load-rules';
import { loadStatements } from '../generate/load-statements';
import { idOf, sourceColumns } from '../generate/names';
import { sourceColumn } from '../generate/source-fields';
import { sqlProblems } from '../generate/sql-problems';
import { Stage } from '../generate/stage';
import { isError } from '../problem';
import { canonicalType } from '../sql/data-type';
import { printSql } from '../sql/printer';
import { isCounter } from '../staging/counters';
import { hardRules } from '../staging/hard-rules';
import { listed } from '../wording';
import type { Catalogue, Source } from './catalogue';
import { type Content, html, separated } from './html';
import { code, entryLink, grid, note, type Row, section } from './parts';

type LinkTo = (table: Table) => Content;

/** The stage is read off the load itself, so the sheet cannot differ from the SQL. */
export function developerSheet(
  source: Source,
  { tables, dialect: dialectName }: Catalogue,
): Content {
  const { pipeline } = source.document;
  // The errors of its profile are not among the source's own.
  const isBlocked =
    source.problems.some(isError) || (pipeline && sqlProblems(pipeline, dialectName).length > 0);
  if (!pipeline || isBlocked) {
    const cause = isBlocked ? 'has errors' : 'is not mapped';
    return section(
      'Developer sheet',
      note(`There is no stage, hash or load while this source ${cause}.`),
    );
  }
  const dialect = DIALECTS[dialectName];
  const stage = new Stage(pipeline, dialect);
  loadStatements(pipeline, dialect, stage);
  const linkTo: LinkTo = ({ id, name }) => {
    const entry = tables.get(id);
    return entry ? entryLink(entry) : name;
  };
  const columnOf = (hash: Hash | undefined): string | undefined =>
    hash && printSql(stage.key(hash), dialect);
  const diffColumnOf = (operation: LoadOperation): string | undefined => {
    const { table, diffHash } = operation;
    return diffHash && 'diffHashColumn' in table
      ? printSql(stage.content(table, operation), dialect)
      : undefined;
  };
  const staged = stageRows(pipeline, stage, dialect);
  const hashes = pipeline.operations.flatMap((operation) => [
    ...[...operation.parentKeys, operation.key].map((hash) => ({ hash, column: columnOf(hash) })),
    { hash: operation.diffHash, column: diffColumnOf(operation) },
  ]);
  const hashRows = uniqueBy(hashes, ({ hash, column }) => `${hash?.table.id}\n${column}`).flatMap(
    ({ hash, column }) =>
      hash ? { cells: [column, linkTo(hash.table), hashParts(hash), recipe(hash)] } : [],
  );
  const operationRows = [...groupBy(pipeline.operations, ({ table }) => table).values()]
    .flat()
    .map((operation) => ({
      cells: [
        linkTo(operation.table),
        operation.relation !== MAIN_RELATION && operation.relation.toLowerCase(),
        separated(
          [operation.key, ...operation.parentKeys].flatMap((hash) => code(columnOf(hash)) || []),
          ' ',
        ),
        separated(actions(pipeline, operation.table), ' '),
      ],
    }));
  return section(
    'Developer sheet',
    html`<h3>Stage columns</h3>`,
    grid(['Column', `Holds, in ${DIALECT_LABELS[dialectName]}`], staged),
    hashRows.length > 0 && html`<h3>Keys and hashes</h3>`,
    grid(['Stage column', 'Of', 'Made of, in this order', 'Made by'], hashRows),
    html`<h3>Load operations</h3>`,
    grid(['Table', 'Relation', 'Keys', 'What it does'], operationRows),
  );
}

function stageRows(pipeline: Pipeline, stage: Stage, dialect: Dialect): Row[] {
  const fields = stage.fields().map((field) => ({
    cells: [sourceColumns(pipeline).get(field), ['The field ', code(field.name)]],
  }));
  const ruled = [...hardRules(pipeline).keys()]
    .filter(({ mappings }) => mappings.length > 0)
    .map((field) => ({
      cells: [
        idOf(sourceColumn(pipeline, field)),
        ['The result of the hard rule of ', code(field.name)],
      ],
    }));
  const computed = [...stage.computedColumns()].map(([column, value]) => ({
    cells: [column, html`<pre>${printSql(value, dialect)}</pre>`],
  }));
  const numbered = stage.numberedKeys().map(({ column, owner, businessKey }) => ({
    cells: [
      column,
      [`The sequence key of ${owner.name} for `, code(printSql(businessKey, dialect))],
    ],
  }));
  return [...fields, ...ruled, ...computed, ...numbered];
}

function hashParts({ directField, parts }: Hash): Content {
  if (directField) return ['The field ', code(directField.name), ', as delivered'];
  const items = parts.map(
    ({ field, table, column }) =>
      html`<li>${field.name} <small>as ${table.name}.${column.name.toLowerCase()}, ${canonicalType(column.type).toLowerCase()}</small>`,
  );
  return html`<ol>${items}</ol>`;
}

function recipe({ kind, table, directField }: Hash): Content {
  if (directField) return undefined;
  const rules = conventionsOf(table.profile)[kind];
  const { xvw_key_case: keyCase, xvw_trim_content: trims } = table.profile.settings;
  const mode = kind === 'key' ? keyModeOf(table) : 'hash';
  const results = {
    hash: `${rules.function.toUpperCase()} as ${rules.encoding}`,
    sequence: 'Looked up, or numbered if new',
    natural: 'Not hashed',
  };
  const steps = [
    results[mode],
    (kind === 'key' || trims) && 'trimmed',
    kind === 'key' && keyCase === 'upper' && 'upper case',
    rules.escapes && 'escaped',
    ['joined by ', code(rules.separator)],
    ['NULL as ', code(rules.nullText)],
    kind === 'diff' &&
      table.stereotype === 'sat' &&
      table.isMultiActive &&
      'then hashed over the sorted rows of the key',
  ];
  return separated(steps.filter(Boolean));
}

function actions(pipeline: Pipeline, table: Table): string[] {
  if (table.stereotype === 'hub' || table.stereotype === 'lnk') {
    const updated = table.dataColumns.filter((column) => column.isUpdatedOnEveryLoad);
    const names = listed(updated.map(({ name }) => name.toLowerCase()));
    return ['Inserts each new key once.', ...(names ? [`Updates ${names}.`] : [])];
  }
  if (table.stereotype === 'ref')
    return [
      table.isEnddated
        ? 'Adds new rows, and ends the missing ones.'
        : 'Makes the table equal the delivery.',
    ];
  if (isCounter(table))
    return ['Inserts a counter record for each key whose number of rows has changed.'];
  const { sequence, absence, operations, recordsDeletionEvents } = loadRules(pipeline).of(table);
  return [
    `Inserts ${table.isMultiActive ? 'the key’s set of rows' : 'a row'} ${table.compareCriteria === 'none' ? '' : 'when '}${COMPARISON_WORDS[table.compareCriteria].toLowerCase()}.`,
    sequence && `Loads the versions of a key in the order of ${sequence.name}.`,
    table.drivingKeys &&
      `Ends the other relations of each delivered ${listed(table.drivingKeys).toLowerCase()}.`,
    absence.length > 0 && 'Records a deletion for a key that the delivery lacks.',
    recordsDeletionEvents && `Records a deletion where ${operations?.field.name} says so.`,
    table.isEnddated && 'End-dates the replaced row.',
  ].flatMap((sentence) => sentence || []);
}
