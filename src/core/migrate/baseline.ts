import { z } from 'zod';
import { byCodePoint } from '../collections';
import { readEntry } from '../dvpd/read-entry';
import { parseJsonObject } from '../json/parse-json';
import { printJsonFile } from '../json/print-json';
import { formatProblem, InputError, Report } from '../problem';
import { type FileKind, fileKind, type ProjectFiles } from '../project/paths';

/** A copy of the model as it was deployed, in one file. */
export interface Baseline {
  readonly label: string;
  readonly files: ProjectFiles;
}

const MODEL_KINDS: readonly (FileKind | undefined)[] = ['manifest', 'document', 'profile'];

export const baselineSchema = z.object({
  label: z.string(),
  files: z.record(z.string(), z.string()),
});

export function printBaseline({ label, files }: Baseline): string {
  const model = [...files]
    .filter(([path]) => MODEL_KINDS.includes(fileKind(path)))
    .sort(([a], [b]) => byCodePoint(a, b));
  return printJsonFile({ label, files: Object.fromEntries(model) });
}

export function readBaseline(file: string, text: string): Baseline {
  const report = new Report(file);
  const json = parseJsonObject(text, report);
  const value = json && readEntry(baselineSchema, json, [], report)?.value;
  if (value) return { label: value.label, files: new Map(Object.entries(value.files)) };
  throw new InputError(report.problems.map((problem) => formatProblem(problem, text)).join('\n'));
}
