import { z } from 'zod';
import { byCodePoint } from '../collections';
import { readEntry } from '../dvpd/read-entry';
import { parseJsonObject } from '../json/parse-json';
import { printJsonFile } from '../json/print-json';
import { formatProblem, InputError, Report } from '../problem';
import { type FileKind, fileKind, type ProjectFiles } from '../project/paths';

/** A copy of the model as it was deployed, in one file. */
interface Baseline {
  readonly label: string;
  readonly files: ProjectFiles;
}

const MODEL_KINDS: readonly (FileKind | undefined)[] = ['manifest', 'document', 'profile'];

export const baselineSchema = z.object({
  label: z.string(),
  files: z.record(z.string(), z.string()),
});

export function modelFiles(files: ProjectFiles): ProjectFiles {
  const model = [...files].filter(([path]) => MODEL_KINDS.includes(fileKind(path)));
  return new Map(model.sort(([a], [b]) => byCodePoint(a, b)));
}

export function printBaseline({ label, files }: Baseline): string {
  return printJsonFile({ label, files: Object.fromEntries(modelFiles(files)) });
}

/** Reads a file that only Vaultwright writes, and so is whole or of no use. */
export function readKeptFile<S extends z.ZodObject>(
  schema: S,
  file: string,
  text: string,
): z.output<S> {
  const report = new Report(file);
  const json = parseJsonObject(text, report);
  const value = json && readEntry(schema, json, [], report)?.value;
  if (value) return value;
  throw new InputError(report.problems.map((problem) => formatProblem(problem, text)).join('\n'));
}

export function readBaseline(file: string, text: string): Baseline {
  const { label, files } = readKeptFile(baselineSchema, file, text);
  return { label, files: new Map(Object.entries(files)) };
}
