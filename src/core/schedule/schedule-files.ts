import { DIALECT_LABELS } from '../dialects/dialect-names';
import { DIALECTS } from '../dialects/dialects';
import { idOf, sourceTable } from '../generate/names';
import { DDL_PATH } from '../generate/scripts';
import { valueAt } from '../json/json-value';
import { parseJsonObject } from '../json/parse-json';
import { printJsonFile } from '../json/print-json';
import { Report } from '../problem';
import { printScript } from '../sql/printer';
import { DELIVERIES_PATH, replayPath } from '../staging/replay-scripts';
import { sourceQueryOf } from '../staging/source-query';
import { counted } from '../wording';
import { isLoad, type LoadOrder, scriptPath, type Task } from './load-order';

export const ORDER_PATH = 'load-order.json';
export const RUN_ALL_PATH = 'run-all.sql';

/** A table may be called like a pipeline. */
function nameOf(task: Task): string {
  return isLoad(task) ? task.name : `refresh ${task.name}`;
}

export function printLoadOrder({ dialect, waves }: LoadOrder): string {
  return printJsonFile({
    format_version: 1,
    dialect,
    ddl: DDL_PATH,
    waves: waves.map((wave) => wave.map(({ task }) => nameOf(task))),
    loads: waves.flatMap((wave, at) =>
      wave.map(({ task, writes, dependencies }) => ({
        name: nameOf(task),
        script: scriptPath(task),
        wave: at + 1,
        source: isLoad(task) && !sourceQueryOf(task) ? idOf(sourceTable(task)) : null,
        writes,
        depends_on: dependencies.map((each) => nameOf(each.task)),
        reasons: dependencies.map(({ task: earlier, reason, table }) => ({
          load: nameOf(earlier),
          reason,
          table,
        })),
      })),
    ),
  });
}

/** The scripts that were written with this load order. */
export function scriptsInOrder(text: string): string[] {
  const loads = valueAt(parseJsonObject(text, new Report(ORDER_PATH)), ['loads']);
  const scripts = (Array.isArray(loads) ? loads : []).flatMap((load) => {
    const [name, script] = [valueAt(load, ['name']), String(valueAt(load, ['script']))];
    return /^(load|refresh)\/[^/\\\0]+\.sql$/.test(script)
      ? [script, replayPath({ name: String(name) })]
      : [];
  });
  return [...scripts, DELIVERIES_PATH];
}

/** It holds the loads themselves, since only some clients can include other files. */
export function runAllScript(
  { dialect, waves }: LoadOrder,
  scripts: ReadonlyMap<string, string>,
): string {
  const comment = (line: string): string => printScript(line, [], DIALECTS[dialect]);
  return [
    comment(
      `Every load in order, for ${DIALECT_LABELS[dialect]}. Run ${DDL_PATH} first. Written by Vaultwright.`,
    ),
    ...waves.flatMap((wave, at) => [
      comment(`Wave ${at + 1} of ${waves.length}: ${counted(wave.length, 'load')}`),
      ...wave.map(
        ({ task }) =>
          `${scripts.get(scriptPath(task))}${DIALECTS[dialect].syntax.scriptBreak ?? ''}`,
      ),
    ]),
  ].join('\n');
}

/** The generated scripts, with the load order beside them. */
export function withLoadOrder(
  order: LoadOrder,
  scripts: ReadonlyMap<string, string>,
): Map<string, string> {
  return new Map([
    ...scripts,
    [ORDER_PATH, printLoadOrder(order)],
    [RUN_ALL_PATH, runAllScript(order, scripts)],
  ]);
}
