import { groupBy, memoize, unique, uniqueBy } from '../collections';
import { isKeyPart } from '../compiler/columns';
import type { Field, Table } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import type { DialectName } from '../dialects/dialect-names';
import { DIALECTS } from '../dialects/dialects';
import { perDialect } from '../dialects/per-dialect';
import { isJsonObject, type JsonPath, valueAt } from '../json/json-value';
import type { Vault } from '../model/vault';
import { type Problem, Report } from '../problem';
import { parseDataType } from '../sql/data-type';
import { onlyIf } from '../sql/fragment';
import { spells } from '../sql/type-fit';
import { isCounter } from '../staging/counters';
import { isPersistent, persistentTable } from '../staging/persistent-stage';
import { sourceQueryOf } from '../staging/source-query';
import { checkStaging } from '../staging/staging-checks';
import { listed, quoted } from '../wording';
import { PLACEHOLDER_PATTERN, PLACEHOLDERS, placeholderOf } from './constants';
import { checkKeyMode, mixedKeyModes } from './key-modes';
import { checkKeywords } from './keyword-checks';
import { loadRules } from './load-rules';
import {
  currentView,
  hasLandingTable,
  hasViews,
  historyView,
  idOf,
  sourceColumns,
  sourceTable,
  stageTable,
} from './names';
import { checkScriptLimits } from './script-limits';
import { profileProblems, SqlChecks } from './table-checks';

/** Why no SQL can be written for a document that compiles. All of them are errors. */
export const sqlProblems: (pipeline: Pipeline, dialect: DialectName) => readonly Problem[] =
  perDialect((pipeline, dialect) => {
    const report = new Report(pipeline.file);
    const checks = new SqlChecks(DIALECTS[dialect], report);
    checkSource(pipeline, checks);
    for (const field of pipeline.fields) checkField(field, pipeline, report);
    for (const table of pipeline.tables) {
      checks.table(table);
      checkLoad(table, pipeline, report);
      checks.partitions(table, loadRules(pipeline).of(table).absence);
    }
    checkStaging(pipeline, checks, DIALECTS[dialect]);
    checkKeywords(pipeline, report);
    checkKeyMode(pipeline, DIALECTS[dialect], report);
    checkTexts(pipeline, report);
    const problems = [
      ...uniqueBy(report.problems, ({ code, place }) => JSON.stringify([code, place])),
      ...loadRules(pipeline).problems,
      ...unique(pipeline.tables.flatMap(profileProblems)),
    ];
    if (problems.length > 0) return problems;
    checkScriptLimits(pipeline, DIALECTS[dialect], report);
    return report.problems;
  });

/** The SQL problems of each pipeline, with those that only the whole vault shows. */
export const vaultSqlProblems: (
  vault: Vault,
  dialect: DialectName,
) => ReadonlyMap<Pipeline, readonly Problem[]> = perDialect((vault, dialect) => {
  const claims = vault.pipelines.flatMap(namesClaimed);
  const byId = groupBy(claims, ({ id }) => id);
  const collisions = claims.flatMap(({ id, pipeline, role, place, isShared }) => {
    const rival = byId
      .get(id)
      ?.find((other) => other.role !== role || (!isShared && other.pipeline !== pipeline));
    const isTable = role !== SOURCE && vault.tables.has(id);
    const isReadOnly =
      (role === SOURCE || rival?.role === SOURCE) && role !== STAGE && rival?.role !== STAGE;
    if (!isTable && (!rival || isReadOnly)) return [];
    const other = isTable ? 'a table of the vault' : `${rival?.role} of ${rival?.pipeline.name}`;
    const message = `${quoted(id)} would be both ${role} here and ${other}. Rename one of them.`;
    const problem: Problem = {
      code: 'name-collision',
      severity: 'error',
      message,
      file: pipeline.file,
      place,
    };
    return [problem];
  });
  const byFile = groupBy(collisions, ({ file }) => file);
  const mixed = mixedKeyModes(vault.pipelines);
  return new Map(
    vault.pipelines.map((pipeline) => [
      pipeline,
      [...sqlProblems(pipeline, dialect), ...(byFile.get(pipeline.file) ?? []), ...mixed(pipeline)],
    ]),
  );
});

const SOURCE = 'the source';
const STAGE = 'the stage';

interface Claim {
  readonly id: string;
  readonly pipeline: Pipeline;
  readonly role: string;
  readonly place: JsonPath;
  /** Several pipelines may use the name in this role. */
  readonly isShared: boolean;
}

const namesClaimed: (pipeline: Pipeline) => Claim[] = memoize((pipeline) => {
  const source = hasLandingTable(pipeline)
    ? { role: 'the landing table', place: ['pipeline_name'], isShared: false }
    : { role: SOURCE, place: ['data_extraction', 'source_object_name'], isShared: true };
  return [
    ...onlyIf(!sourceQueryOf(pipeline), { ...source, id: idOf(sourceTable(pipeline)), pipeline }),
    ...onlyIf(isPersistent(pipeline), {
      id: idOf(persistentTable(pipeline)),
      pipeline,
      role: 'the persistent stage',
      place: ['pipeline_name'],
      isShared: false,
    }),
    {
      id: idOf(stageTable(pipeline)),
      pipeline,
      role: STAGE,
      place: pipeline.stages[0]?.path ?? ['stage_properties'],
      isShared: false,
    },
    // Two sources would each take back the other's rows.
    ...pipeline.tables.filter(isCounter).map(({ id, path }) => ({
      id: `${id} (counter)`,
      pipeline,
      role: 'the balance',
      place: [...path, 'table_name'],
      isShared: false,
    })),
    ...pipeline.tables.filter(hasViews).flatMap((table) =>
      [currentView(table), historyView(table)].map((view) => ({
        id: idOf(view),
        pipeline,
        role: 'a view',
        place: [...table.path, 'table_name'],
        isShared: true,
      })),
    ),
  ];
});

function checkSource(pipeline: Pipeline, checks: SqlChecks): void {
  const { report } = checks;
  const isLanding = hasLandingTable(pipeline);
  const columns = sourceColumns(pipeline);
  const namePlace = isLanding ? ['pipeline_name'] : ['data_extraction', 'source_object_name'];
  const [object = '', schema] = sourceTable(pipeline).parts.toReversed();
  checks.name(object, namePlace);
  if (schema !== undefined) checks.name(schema, namePlace, '', 'schema');
  if (
    isLanding &&
    typeof valueAt(pipeline.raw, ['data_extraction', 'source_object_schema']) === 'string'
  ) {
    const message =
      'A source schema needs "source_object_name" beside it. Add that, or remove this to read a landing table.';
    report.error('missing-key', ['data_extraction', 'source_object_schema'], message);
  }
  if (isLanding && columns.size === 0) {
    report.error(
      'no-fields',
      ['fields'],
      'Every field is a constant, so nothing is delivered. Add a field without "field_value".',
    );
  }
  for (const { path, schema, table, raw } of pipeline.stages.slice(0, 1)) {
    checks.schema(schema, [...path, 'stage_schema']);
    if ('stage_table_name' in raw) checks.name(table, [...path, 'stage_table_name']);
    else if (!isLanding) checks.name(stageTable(pipeline).parts[1] ?? '', ['pipeline_name']);
  }
  checks.columnCount(columns.size + 2 * pipeline.hashes.length, ['fields']);
  checks.hashCount(pipeline.hashes.length);
  for (const [field, column] of columns) {
    const place = [...field.path, 'field_name'];
    checks.column(column, place);
    if (isLanding || field.mappings.length > 0)
      checks.type(field.type, [...field.path, 'field_type']);
    if (!isLanding && column !== field.name.toLowerCase()) {
      const message = `Another field differs from ${quoted(field.name)} only in letter case, so SQL cannot tell them apart. Rename one in a view.`;
      report.error('name-collision', place, message);
    }
  }
}

function checkField(field: Field, pipeline: Pipeline, report: Report): void {
  const { constant, path, mappings } = field;
  const refuse = (message: string): void =>
    report.error('bad-constant', [...path, 'field_value'], message);
  const placeholder = placeholderOf(constant ?? '');
  if (
    constant !== undefined &&
    PLACEHOLDER_PATTERN.test(constant) &&
    !PLACEHOLDERS.has(placeholder ?? '')
  ) {
    refuse(
      `A placeholder must be the whole value, and one of ${listed([...PLACEHOLDERS.keys()])}.`,
    );
  }
  for (const { column, table, path: mappingPath } of mappings) {
    const mayBeJson = column && /JSON/.test(column.type);
    const type =
      column && (constant !== undefined || mayBeJson) ? parseDataType(column.type) : undefined;
    if (!column || !type) continue;
    if (
      type.kind === 'json' &&
      (constant !== undefined || parseDataType(field.type)?.kind !== 'json')
    ) {
      const message =
        'Not every engine can check that a value is JSON. Make the field JSON, or the column TEXT.';
      report.error('unsupported-type', [...mappingPath, 'column_type'], message);
    } else if (
      constant !== undefined &&
      placeholder === undefined &&
      !spells(constant.trim(), type)
    ) {
      refuse(`${quoted(constant)} is not a value of ${column.type}. Change the value or the type.`);
    }
    const isHubKey = pipeline.tables.some(
      (each) =>
        each.name === table &&
        each.stereotype === 'hub' &&
        each.dataColumns.some((own) => own.name === column.name && isKeyPart(own)),
    );
    if (placeholder === 'RELATION_NAME' && isHubKey)
      refuse(
        'The relation name cannot be a business key. Use one constant field for each relation.',
      );
  }
}

function checkLoad(table: Table, pipeline: Pipeline, report: Report): void {
  const sourceType = parseDataType(table.profile.settings.record_source_column_type);
  if (sourceType?.kind === 'text' && !spells(pipeline.recordSource, sourceType)) {
    const message = `The record source is longer than the ${sourceType.length} characters of its column. Shorten it.`;
    report.error('bad-constant', ['record_source_name_expression'], message);
  }
  if (table.stereotype !== 'sat') return;
  const { sequence, operations } = loadRules(pipeline).of(table);
  for (const field of [sequence, operations?.field]) {
    if (field && !parseDataType(field.type)) {
      report.error(
        'bad-type',
        [...field.path, 'field_type'],
        `${quoted(field.type)} is not a column type, and the load reads this field. Correct it.`,
      );
    }
  }
  const isUnordered = ['boolean', 'uuid', 'json'].includes(
    parseDataType(sequence?.type ?? '')?.kind ?? '',
  );
  if (sequence && (isUnordered || sequence.constant !== undefined)) {
    const message = `${quoted(sequence.name)} cannot order a change feed. Use a delivered number, time or text.`;
    report.error('bad-sequence', [...sequence.path, 'field_type'], message);
  }
  if (!table.drivingKeys?.length) return;
  const place = [...table.path, 'driving_keys'];
  if (!table.hasDeletionFlag && !table.isEnddated) {
    report.error(
      'bad-driving-key',
      place,
      `${quoted(table.name)} cannot record that a relation has ended. Set "has_deletion_flag" on it.`,
    );
  } else if (table.parent.isStructural) {
    report.error(
      'bad-driving-key',
      place,
      `Driving keys need the hubs of ${quoted(table.parent.name)}, which is only structural. Load the link here too.`,
    );
  }
}

/** No database stores U+0000 in a text, and it would cut a script short. */
function checkTexts({ raw }: Pipeline, report: Report): void {
  const path: (string | number)[] = [];
  const visit = (value: unknown): void => {
    if (typeof value === 'string' && value.includes('\0')) {
      report.error(
        'bad-text',
        [...path],
        'This text holds the character U+0000, which SQL cannot carry. Remove it.',
      );
    }
    if (!Array.isArray(value) && !isJsonObject(value)) return;
    for (const [key, inner] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      path.push(key);
      visit(inner);
      path.pop();
    }
  };
  if (JSON.stringify(raw).includes('\\u0000')) visit(raw);
}
