import type { Field, Satellite } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import type { Dialect } from '../dialects/dialect';
import { DIALECT_LABELS } from '../dialects/dialect-names';
import { flag } from '../dvpd/scalars';
import { type SqlTexts, sqlTexts, textFor } from '../dvpd/sql-texts';
import { loadRules } from '../generate/load-rules';
import { hasLandingTable, WORK_PREFIX } from '../generate/names';
import type { SqlChecks } from '../generate/table-checks';
import { type JsonPath, valueAt } from '../json/json-value';
import type { Report } from '../problem';
import { parseDataType } from '../sql/data-type';
import { type SqlForm, sqlFault, userSql } from '../sql/user-sql';
import { quoted } from '../wording';
import { IS_COUNTER, isCounter } from './counters';
import { HARD_RULE, type HardRule, hardRules, IS_COMPUTED, RESULT_TYPE } from './hard-rules';
import { IS_PERSISTENT, persistentStageOf } from './persistent-stage';
import { QUERY_PATH, sourceQueryOf } from './source-query';
import { placeInSql } from './sql-places';

interface Checks {
  readonly names: SqlChecks;
  readonly dialect: Dialect;
  readonly report: Report;
}

/** What keeps a hard rule, a source query, a persistent stage or a counter from becoming SQL. */
export function checkStaging(pipeline: Pipeline, names: SqlChecks, dialect: Dialect): void {
  const checks = { names, dialect, report: names.report };
  for (const [field, rule] of hardRules(pipeline)) checkRule(pipeline, field, rule, checks);
  for (const { isComputed, hardRule, path } of pipeline.fields) {
    if (!isComputed || hardRule) continue;
    const message = `A computed field needs a ${quoted(HARD_RULE)}. Give it one, or remove this key.`;
    checks.report.error('bad-hard-rule', [...path, IS_COMPUTED], message);
  }
  checkQuery(pipeline, checks);
  checkPersistentStage(pipeline, checks);
  for (const table of pipeline.tables) {
    const cause =
      table.stereotype === 'sat'
        ? isCounter(table) && counterFault(pipeline, table)
        : flag.safeParse(table.raw[IS_COUNTER]).data &&
          'is no satellite, so it cannot keep counter records. Remove this key.';
    if (cause)
      checks.report.error(
        'bad-counter',
        [...table.path, IS_COUNTER],
        `${quoted(table.name)} ${cause}`,
      );
  }
}

function checkText(
  pipeline: Pipeline,
  path: JsonPath,
  texts: SqlTexts,
  form: SqlForm,
  { dialect, report }: Checks,
): void {
  const code = form === 'query' ? 'bad-query' : 'bad-hard-rule';
  const label = DIALECT_LABELS[dialect.name];
  const text = textFor(texts, dialect.name);
  if (text === undefined) {
    report.error(
      code,
      path,
      `There is no SQL for ${label}. Add a text for it, or one for every database.`,
    );
    return;
  }
  const fault = sqlFault(text, dialect.name, form);
  const variant = dialect.name in texts ? dialect.name : 'default';
  const { place, where } = placeInSql(pipeline, path, variant, text, fault?.offset ?? 0);
  if (fault) report.error(code, place, `${where}, as ${label} reads it: ${fault.cause}`);
  else if (dialect.limits.hasNoNestedWith) {
    const { lines, parts } = userSql(text, dialect.name, form);
    const pieces = parts
      ? [...parts.named.map(([, query]) => query.lines), parts.body.lines]
      : [lines];
    if (pieces.some(([line]) => /^with\b/i.test(line ?? '')))
      report.error(
        code,
        place,
        `${label} takes WITH only at the start, in the form name AS (…). Name the columns inside.`,
      );
  }
}

function checkRule(pipeline: Pipeline, field: Field, rule: HardRule, checks: Checks): void {
  const place = [...field.path, HARD_RULE];
  checkText(pipeline, place, rule.texts, 'expression', checks);
  checks.names.type(rule.resultType, [
    ...field.path,
    RESULT_TYPE in field.raw ? RESULT_TYPE : 'field_type',
  ]);
  for (const read of rule.reads) checks.names.type(read.type, [...read.path, 'field_type']);
  if (field.constant !== undefined) {
    const message = 'A field has a constant value or a hard rule, not both. Remove one.';
    checks.report.error('bad-hard-rule', place, message);
  }
}

function checkQuery(pipeline: Pipeline, checks: Checks): void {
  const query = sourceQueryOf(pipeline);
  if (!query) return;
  const { error } = sqlTexts.safeParse(valueAt(pipeline.raw, QUERY_PATH));
  if (error)
    checks.report.error(
      'bad-query',
      QUERY_PATH,
      `${quoted(QUERY_PATH[1])} ${error.issues[0]?.message}.`,
    );
  else checkText(pipeline, QUERY_PATH, query.texts, 'query', checks);
  const object = ['data_extraction', 'source_object_name'];
  if (typeof valueAt(pipeline.raw, object) === 'string')
    checks.report.error(
      'bad-query',
      object,
      'A source is a table or a query, not both. Remove one.',
    );
}

function checkPersistentStage(pipeline: Pipeline, checks: Checks): void {
  const kept = persistentStageOf(pipeline);
  if (!kept) return;
  const table = kept.table.parts.at(-1) ?? '';
  checks.names.name(table, [IS_PERSISTENT]);
  if (table.startsWith(WORK_PREFIX) || kept.columns.length === 0) {
    const message = `A persistent stage needs a delivered field, and a pipeline name that does not start with ${WORK_PREFIX}.`;
    checks.report.error('bad-persistent-stage', [IS_PERSISTENT], message);
  }
  for (const { field } of hasLandingTable(pipeline) ? [] : kept.columns)
    checks.names.type(field.type, [...field.path, 'field_type']);
}

function counterFault(pipeline: Pipeline, table: Satellite): string | undefined {
  const rules = loadRules(pipeline).of(table);
  const [column, other] = table.dataColumns;
  const type = parseDataType(column?.type ?? '');
  const isWhole = type?.kind === 'integer' || (type?.kind === 'decimal' && !type.scale);
  const isConstant = pipeline.operations
    .filter((operation) => operation.table === table)
    .every(({ values }) => values.every(({ field }) => field.constant !== undefined));
  const causes = {
    'counts the rows of a link, and its parent is a hub. Put it on a link whose key has the measures.':
      table.parent.stereotype !== 'lnk',
    'must have one column: a whole number that a constant field is mapped to. Map the measures to the key of the link.':
      other || !isWhole || !isConstant,
    'is only ever added to. Turn off its end date, diff hash, driving keys and multi-activity.':
      table.isEnddated || table.diffHashColumn || table.drivingKeys?.length || table.isMultiActive,
    'compares full extracts, and this source is a change feed. Use an ordinary satellite.':
      rules.sequence ?? rules.operations,
    'counts whole rows, so its deletion rule cannot name only some "key_fields". Remove them.':
      rules.absence.some(({ presence }) => presence),
  };
  return Object.entries(causes).find(([, applies]) => applies)?.[0];
}
