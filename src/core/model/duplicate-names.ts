import { groupBy } from '../collections';
import { type Outline, tableId } from '../compiler/outline';
import type { JsonPath } from '../json/json-value';
import type { Problem } from '../problem';
import { fileName, foldedPath } from '../project/paths';
import { quoted } from '../wording';

/** Two pipelines must not share a name or a stage table: one would overwrite the other's. */
export function duplicateNames(
  outlines: readonly Outline[],
  vaultTables: ReadonlyMap<string, unknown>,
): Problem[] {
  const problems: Problem[] = [];
  const report = (code: string, { file }: Outline, place: JsonPath, message: string): void => {
    problems.push({ code, severity: 'error', message, file, place });
  };

  const namesakes = new Set<Outline>();
  for (const group of groupBy(outlines, ({ name }) => foldedPath(fileName(name))).values()) {
    for (const outline of group) {
      const other = group.find((each) => each !== outline);
      if (!other) continue;
      namesakes.add(outline);
      const message = `${other.file} also has a pipeline named ${quoted(other.name)}. Rename one of them.`;
      report('duplicate-pipeline', outline, ['pipeline_name'], message);
    }
  }

  const stages = outlines.flatMap((outline) =>
    outline.stages.map((stage) => ({ outline, stage, id: tableId(stage.schema, stage.table) })),
  );
  for (const group of groupBy(
    stages,
    ({ stage, id }) => `${stage.storageComponent.toLowerCase()}\n${id}`,
  ).values()) {
    for (const { outline, stage, id } of group) {
      const isNamed = 'stage_table_name' in stage.raw;
      const other = group.find((each) => each.outline !== outline)?.outline.file;
      // A default name follows from the pipeline's, which has been reported already.
      if ((!other && !vaultTables.has(id)) || (!isNamed && namesakes.has(outline))) continue;
      const rival = other ? `the stage table of ${other}` : 'a table of the vault';
      const message = `${quoted(id)} is also ${rival}. Give this stage its own "stage_table_name".`;
      report(
        'duplicate-stage',
        outline,
        isNamed ? [...stage.path, 'stage_table_name'] : stage.path,
        message,
      );
    }
  }
  return problems;
}
