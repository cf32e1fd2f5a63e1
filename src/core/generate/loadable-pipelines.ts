import type { Pipeline } from '../compiler/pipeline';
import type { DialectName } from '../dialects/dialect-names';
import { perDialect } from '../dialects/per-dialect';
import { personalReferences } from '../privacy/personal-references';
import type { Project } from '../project/project';
import { queryOrder } from '../staging/query-order';
import { vaultSqlProblems } from './sql-problems';

/** The pipelines that SQL is written for, in previews and exports alike. */
export const loadablePipelines: (project: Project, dialect: DialectName) => readonly Pipeline[] =
  perDialect((project, dialect) => {
    const refused = new Set(
      [...queryOrder(project).problems, ...personalReferences(project)].map(({ file }) => file),
    );
    return [...vaultSqlProblems(project.vault, dialect)].flatMap(([pipeline, problems]) =>
      problems.length === 0 && !refused.has(pipeline.file) ? pipeline : [],
    );
  });
