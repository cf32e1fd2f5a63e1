import { memoize, uniqueBy } from '../collections';
import type { Outline } from '../compiler/outline';
import { type SqlVariant, variantsOf } from '../dvpd/sql-texts';
import type { JsonPath } from '../json/json-value';
import { type Problem, Report } from '../problem';
import type { Project } from '../project/project';
import { words } from '../sources/ddl/token';
import type { UserToken } from '../sql/user-tokens';
import { quoted, suggestion } from '../wording';
import { HARD_RULE, hardRules, isDelivered } from './hard-rules';
import { readableColumns, tableBehind } from './readable-tables';
import { QUERY_PATH, sourceQueryOf, tablesMeant } from './source-query';
import { folded, sqlNames } from './sql-names';
import { placeInSql } from './sql-places';

// Tokens do not tell every keyword from a name, so these are warnings, and the database has the last word.

const SQL_WORDS =
  words(`YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND MILLISECOND MICROSECOND EPOCH
  DOW DOY ISODOW ISOYEAR INTERVAL AT TIME ZONE BOTH LEADING TRAILING FOR SIMILAR TO RLIKE REGEXP ROWS
  RANGE GROUPS ROW UNBOUNDED PRECEDING FOLLOWING CURRENT NULLS FIRST LAST NEXT ONLY IGNORE RESPECT
  WITHIN TOP RECURSIVE MAX ARRAY CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP
  DATE DATETIME DATETIME2 INT INTEGER BIGINT FLOAT BIT TEXT VARCHAR NVARCHAR STRING`);

function warner(
  outline: Outline,
  report: Report,
  path: JsonPath,
  variant: SqlVariant,
  text: string,
) {
  return (token: UserToken, cause: string): void => {
    const { place, where } = placeInSql(outline, path, variant, text, token.start);
    report.warning('unknown-sql-name', place, `${where}: ${cause}`);
  };
}

const inRules = memoize((outline: Outline): Problem[] => {
  const report = new Report(outline.file);
  const delivered = outline.fields.filter(isDelivered).map(({ name }) => name);
  for (const [field, { texts, reads }] of hardRules(outline)) {
    const known = new Set(reads.map(({ name }) => name.toLowerCase()));
    for (const [variant, text] of variantsOf(texts)) {
      const warn = warner(outline, report, [...field.path, HARD_RULE], variant, text);
      for (const { qualifiers, token: last } of sqlNames(text, variant).columns) {
        const token = qualifiers[0] ?? last;
        if (known.has(folded(token)) || SQL_WORDS.has(token.key)) continue;
        const advice = suggestion(token.text, delivered, 'A rule reads only delivered columns.');
        warn(token, `The source delivers no ${quoted(token.text)}. ${advice}`);
      }
    }
  }
  return report.problems;
});

function inQuery(
  project: Project,
  outline: Outline,
  variant: SqlVariant,
  text: string,
  schemas: () => ReadonlySet<string>,
): Problem[] {
  const report = new Report(outline.file);
  const warn = warner(outline, report, QUERY_PATH, variant, text);
  const names = sqlNames(text, variant);
  const columnsOf = new Map(
    names.tables.map(({ id }) => [id, readableColumns(project, id)?.map(({ name }) => name)]),
  );
  for (const { id, token } of names.tables) {
    if (!columnsOf.get(id) && id.includes('.') && schemas().has(id.split('.')[0] ?? ''))
      warn(token, `The project has no table ${quoted(id)}. Correct the name.`);
  }
  const stored = [...columnsOf].filter(([id]) => id.includes('.'));
  const isClosed = stored.every(([, columns]) => columns);
  const anywhere = new Set(stored.flatMap(([, columns]) => columns ?? []));
  const results = new Set(names.columns.flatMap(({ result }) => (result ? folded(result) : [])));
  for (const use of names.columns) {
    const { token, qualifiers, scope } = use;
    const name = folded(token);
    if (name === '*' || SQL_WORDS.has(token.key)) continue;
    const meant = tablesMeant(use, names);
    const lists = meant.map((id) => columnsOf.get(id));
    const isSure =
      lists.length > 0 &&
      lists.every(Boolean) &&
      (qualifiers.length > 0 || !names.openScopes.has(scope));
    const isOwn = qualifiers.length === 0 && names.given.has(name);
    const isFound =
      isSure && qualifiers.length > 0
        ? lists.some((list) => list?.includes(name))
        : !isClosed || anywhere.has(name) || names.given.has(name);
    const rename = project.manifest.renames.findLast(
      ({ kind, of, from }) =>
        kind === 'column' &&
        from === name &&
        meant.some((id) => tableBehind(project, id) === of && !columnsOf.get(id)?.includes(name)),
    );
    if (rename && !isOwn) {
      warn(
        token,
        `${quoted(token.text)} of ${rename.of} is now called ${quoted(rename.to)}. Write that, or name the table that is meant.`,
      );
    } else if (!isFound) {
      const [owner, columns] =
        isSure && meant.length === 1
          ? [`${meant[0]} has no`, lists[0] ?? []]
          : ['No table here has a', anywhere];
      warn(
        token,
        `${owner} column ${quoted(token.text)}. ${suggestion(name, columns, 'Correct the name.')}`,
      );
    }
  }
  const hasStar = results.has('*');
  for (const { name, path } of isClosed || !hasStar ? outline.fields.filter(isDelivered) : []) {
    const column = name.toLowerCase();
    if (results.has(column) || names.given.has(column) || (hasStar && anywhere.has(column)))
      continue;
    const message = `The query gives no column ${quoted(name)}. Add it there, or delete the field.`;
    report.warning('unknown-sql-name', [...path, 'field_name'], message);
  }
  return report.problems;
}

/** The names in hard rules and source queries that stand for nothing, as after a deletion. */
export function unknownSqlNames(project: Project): Problem[] {
  let schemas: Set<string> | undefined;
  const schemasOf = (): Set<string> => {
    schemas ??= new Set([...project.vault.tables.values()].map(({ table }) => table.schema));
    return schemas;
  };
  return [...project.documents.values()].flatMap(({ outline }) => {
    if (!outline) return [];
    const texts = variantsOf(sourceQueryOf(outline)?.texts ?? {});
    const ofQuery = texts.flatMap(([variant, text]) =>
      inQuery(project, outline, variant, text, schemasOf),
    );
    return [...inRules(outline), ...uniqueBy(ofQuery, ({ message }) => message)];
  });
}
