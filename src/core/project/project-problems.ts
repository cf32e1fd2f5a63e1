import { unique } from '../collections';
import { checkedTables } from '../derived/derived-checks';
import type { DialectName } from '../dialects/dialect-names';
import { perDialect } from '../dialects/per-dialect';
import { vaultSqlProblems } from '../generate/sql-problems';
import { modellingAdvice } from '../model/advice';
import { personalReferences } from '../privacy/personal-references';
import { isError, type Problem, type Severity } from '../problem';
import { queryOrder } from '../staging/query-order';
import { unknownSqlNames } from '../staging/unknown-names';
import { deployed } from './deployed';
import type { Document, Project } from './project';

const RANK: Record<Severity, number> = { error: 0, warning: 1, advice: 2 };

const problemsByDialect = perDialect(findProblems);

/** Every problem of the project, errors first. */
export function projectProblems(
  project: Project,
  dialect: DialectName = project.manifest.dialect,
): readonly Problem[] {
  return problemsByDialect(project, dialect);
}

function findProblems(project: Project, dialect: DialectName): Problem[] {
  const { manifest, vault } = project;
  const target = deployed(project);
  // Pipelines that share a profile share its problems.
  const sql = unique([...vaultSqlProblems(target.vault, dialect).values()].flat());
  const spot = ({ file, place }: Problem): string => JSON.stringify([file, place]);
  const refused = new Set(sql.map(spot));
  const known = new Set(vault.problems.map(spot));
  return [
    ...target.manifest.problems,
    ...project.profileProblems,
    ...[...project.diagrams.values()].flatMap((diagram) => diagram.problems),
    ...[...target.documents.values()]
      .flatMap(documentProblems)
      .filter((problem) => isError(problem) || !refused.has(spot(problem))),
    ...vault.problems,
    // Two schemas may get one name from their placeholders.
    ...target.vault.problems.filter((problem) => isError(problem) && !known.has(spot(problem))),
    ...sql,
    ...queryOrder(target).problems,
    ...personalReferences(target),
    ...unknownSqlNames(project),
    ...checkedTables(target, dialect).problems,
    ...modellingAdvice(vault, manifest),
  ].sort((a, b) => RANK[a.severity] - RANK[b.severity]);
}

/** DVPD refuses a document without tables, but in a project it is a source that awaits mapping. */
function documentProblems({ problems, outline }: Document): readonly Problem[] {
  if (outline?.fields.some((field) => field.mappings.length > 0)) return problems;
  if (outline?.fields.length && outline.fields.every(({ isIgnored }) => isIgnored))
    return problems.filter(({ code }) => code !== 'no-tables');
  const message = 'Nothing of this source is mapped yet, so it has no load. Map a column to a hub.';
  return problems.map((problem) =>
    problem.code === 'no-tables' ? { ...problem, severity: 'warning', message } : problem,
  );
}
