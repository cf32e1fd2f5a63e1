import { unique } from '../collections';
import type { Field, Outline } from '../compiler/outline';
import { derivedTables } from '../derived/derived-tables';
import { type SqlTexts, type SqlVariant, variantsOf, writtenSqlTexts } from '../dvpd/sql-texts';
import type { JsonPath } from '../json/json-value';
import { pairColumns } from '../migrate/column-pairs';
import { type Both, both, pairByName, renamesBetween } from '../migrate/pairing';
import type { Project } from '../project/project';
import { HARD_RULE, hardRules } from '../staging/hard-rules';
import { readableColumns, tableBehind } from '../staging/readable-tables';
import { QUERY_PATH, sourceQueryOf, tablesMeant } from '../staging/source-query';
import {
  folded,
  type NameUse,
  type Replacement,
  replaced,
  spelled,
  sqlNames,
} from '../staging/sql-names';
import { type Edit, editFiles, type FileEdit } from './edit';

// A name in a user's SQL follows a rename only where its tokens leave no doubt. What stays behind
// is reported by `unknownSqlNames`.

function rewriting(
  { file }: Outline,
  path: JsonPath,
  texts: SqlTexts,
  replacementsIn: (text: string, variant: SqlVariant) => Replacement[],
): FileEdit[] {
  const entries = variantsOf(texts).map(
    ([variant, text]) => [variant, replaced(text, replacementsIn(text, variant))] as const,
  );
  const isChanged = entries.some(([variant, text]) => text !== texts[variant]);
  return isChanged ? [{ file, path, set: writtenSqlTexts(Object.fromEntries(entries)) }] : [];
}

/** A column of a query has its name from there, so the query gives it the field's new one. */
export function followFieldInSql(outline: Outline, field: Field, to: string): FileEdit[] {
  const from = field.name.toLowerCase();
  const inRules = [...hardRules(outline)].flatMap(([{ path }, { texts, reads }]) =>
    rewriting(outline, [...path, HARD_RULE], reads.includes(field) ? texts : {}, (text, variant) =>
      sqlNames(text, variant).columns.flatMap(({ qualifiers, token: last }): Replacement[] => {
        const token = qualifiers[0] ?? last;
        return folded(token) === from ? [[token.start, token.end, spelled(to, variant, text)]] : [];
      }),
    ),
  );
  const inQuery = rewriting(
    outline,
    QUERY_PATH,
    sourceQueryOf(outline)?.texts ?? {},
    (text, variant) => {
      const { results, columns } = sqlNames(text, variant);
      const result = results.find((token) => folded(token) === from);
      const isReadAgain = columns.some(
        ({ token, qualifiers, seesResults }) =>
          seesResults && qualifiers.length === 0 && folded(token) === from,
      );
      const use = columns.find((each) => each.result === result);
      if (!result || (isReadAgain && use?.token !== result)) return [];
      return [
        use
          ? entry(use, undefined, spelled(to, variant, text), text)
          : [result.start, result.end, spelled(to, variant, text)],
      ];
    },
  );
  return [...inRules, ...inQuery];
}

/** An entry of a select list with another column or another name. It needs AS only where they differ. */
function entry(
  { token, result = token }: NameUse,
  column: string | undefined,
  name: string | undefined,
  text: string,
): Replacement {
  const [read, given] = [
    column ?? text.slice(token.start, token.end),
    name ?? text.slice(result.start, result.end),
  ];
  return [
    token.start,
    result.end,
    read.toLowerCase() === given.toLowerCase() ? read : `${read} AS ${given}`,
  ];
}

interface Fate {
  readonly id: string;
  readonly columns: ReadonlyMap<string, string>;
}

/** By the older id of each table or view. */
function fatesOf(projects: Both<Project>, ids: readonly string[]): Map<string, Fate> {
  const steps = renamesBetween(
    both(projects, ({ manifest }) => manifest.renames),
    ['table', 'column'],
  );
  const before = unique(ids.map((id) => tableBehind(projects.before, id)));
  const after = [
    ...projects.after.vault.tables.keys(),
    ...derivedTables(projects.after).tables.keys(),
  ];
  const paired = pairByName({ before, after }, (id) => id, steps);
  const pairs = new Map(paired.kept.map((pair) => [pair.before, pair]));
  const namePairs = (pair: Both<string>): Both<{ name: string }>[] => {
    const older = projects.before.vault.tables.get(pair.before)?.table;
    const newer = projects.after.vault.tables.get(pair.after)?.table;
    if (older && newer)
      return [
        ...pairColumns({ before: older, after: newer }, paired.stepsInside(pair.before)).kept,
      ];
    // A derived column has no identity but its place, so only a lone change of name counts.
    const had = readableColumns(projects.before, pair.before) ?? [];
    const has = readableColumns(projects.after, pair.after) ?? [];
    const names = new Set(has.map(({ name }) => name));
    return had.flatMap((column, at) => {
      const now = has[at];
      return now && steps.length > 0 && had.length === has.length && !names.has(column.name)
        ? { before: column, after: now }
        : [];
    });
  };
  return new Map(
    ids.flatMap((id) => {
      const pair = pairs.get(tableBehind(projects.before, id));
      if (!pair) return [];
      const columns = namePairs(pair).map(
        (each) => [each.before.name.toLowerCase(), each.after.name.toLowerCase()] as const,
      );
      return [
        [id, { id: pair.after + id.slice(pair.before.length), columns: new Map(columns) }] as const,
      ];
    }),
  );
}

function renamesInQuery(
  projects: Both<Project>,
  fates: ReadonlyMap<string, Fate>,
  text: string,
  variant: SqlVariant,
): Replacement[] {
  const names = sqlNames(text, variant);
  const spell = (name: string): string => spelled(name, variant, text);
  const has = (project: Project, id: string, column: string): boolean | undefined =>
    readableColumns(project, id)?.some(({ name }) => name === column);
  const ofTable = (id: string, parts: NameUse['qualifiers']): Replacement[] => {
    const now = fates.get(id)?.id ?? id;
    const [first, last] = [parts.at(-2) ?? parts[0], parts.at(-1)];
    if (now === id || !first || !last || last.text.split('.').length > 2) return [];
    const written = now.split('.').slice(parts.length > 1 || last.text.includes('.') ? 0 : 1);
    return [[first.start, last.end, written.map(spell).join('.')]];
  };
  const ofColumn = (use: NameUse): Replacement[] => {
    const { token, qualifiers, result, scope, seesResults } = use;
    const [name, meant] = [folded(token), tablesMeant(use, names)];
    const [owner, rival] = meant.filter((id) => has(projects.before, id, name) !== false);
    const to = owner === undefined || rival ? undefined : fates.get(owner)?.columns.get(name);
    const isInDoubt =
      qualifiers.length === 0 &&
      (names.openScopes.has(scope) ||
        (seesResults && names.given.has(name)) ||
        meant.some((id) => id !== owner && has(projects.after, fates.get(id)?.id ?? id, to ?? '')));
    if (to === undefined || to === name || isInDoubt) return [];
    return [result ? entry(use, spell(to), undefined, text) : [token.start, token.end, spell(to)]];
  };
  const unaliased = new Set(names.tables.filter(({ alias }) => !alias).map(({ id }) => id));
  return [
    ...names.tables.flatMap(({ id, qualifiers, token }) => ofTable(id, [...qualifiers, token])),
    ...names.columns.flatMap((use) => {
      const [id = '', other] = tablesMeant(use, names);
      const isTableName =
        !other && unaliased.has(id) && id.endsWith(`.${use.qualifiers.at(-1)?.text.toLowerCase()}`);
      return [...(isTableName ? ofTable(id, use.qualifiers) : []), ...ofColumn(use)];
    }),
  ];
}

/** The edit, and then what it renamed in the source queries that it left alone. */
export function followedInQueries(edit: Edit): Edit {
  return (before) => {
    const after = edit(before);
    if (after.vault === before.vault && after.manifest === before.manifest) return after;
    const queries = [...after.documents.values()].flatMap(({ file, outline }) => {
      const query = outline && sourceQueryOf(outline);
      const earlier = query && before.documents.get(file)?.outline;
      const isUntouched =
        earlier && JSON.stringify(sourceQueryOf(earlier)?.texts) === JSON.stringify(query.texts);
      return outline && query && isUntouched ? { outline, query } : [];
    });
    if (queries.length === 0) return after;
    const projects = { before, after };
    const fates = fatesOf(projects, unique(queries.flatMap(({ query }) => query.tables)));
    return editFiles(
      after,
      queries.flatMap(({ outline, query }) =>
        rewriting(outline, QUERY_PATH, query.texts, (text, variant) =>
          renamesInQuery(projects, fates, text, variant),
        ),
      ),
    );
  };
}
