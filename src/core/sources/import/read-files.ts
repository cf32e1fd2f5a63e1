import { unique } from '../../collections';
import { requireTables } from '../../limits';
import { InputError } from '../../problem';
import { readCatalogue } from '../catalogue/read-catalogue';
import type { Flavour } from '../ddl/flavour';
import { readDdl, type ScriptFile } from '../ddl/read-ddl';
import type { Findings, FoundSource, Remark } from '../findings';
import type { SourceTable } from '../source-table';
import { inferSource } from './data-set';
import { type Content, type InputFile, openFile } from './file-format';
import { groupPieces, toDataSets } from './group-pieces';
import { SourceIndex } from './known-sources';
import { pathMeanings } from './name-deliveries';
import { type ImportPlan, planSources, type Targets } from './plan';
import { type Piece, readPieces } from './read-data';

export interface ReadOptions {
  /** The sources that the project already has. */
  readonly known?: readonly SourceTable[];
  /** The database that the scripts are for, where the guess is wrong. */
  readonly flavour?: Flavour;
  readonly targets?: Targets;
}

export interface Progress {
  readonly done: number;
  readonly total: number;
  readonly subject: string;
  /** Given as the decoding of a Parquet file starts, which the caller may have to stop. */
  readonly cells?: number;
}

/** What the files would add to a project. A file that cannot be read becomes a remark. */
export async function readFiles(
  files: readonly InputFile[],
  { known = [], flavour, targets = new Map() }: ReadOptions = {},
  onProgress: (progress: Progress) => void = () => {},
): Promise<ImportPlan> {
  const findings: Findings = { sources: [], skipped: [], remarks: [] };
  const { remarks } = findings;
  const scripts: ScriptFile[] = [];
  const data: { path: string; content: Content }[] = [];
  for (const file of files) {
    await attempt(remarks, () => {
      const content = openFile(file);
      if (content.format === 'ddl') scripts.push({ file: file.path, text: content.text });
      else if (content.format !== 'catalogue') data.push({ path: file.path, content });
      else gather(findings, readCatalogue({ file: file.path, text: content.text }));
    });
  }

  let flavours: Flavour[] = [];
  const total = 2 * data.length + 1;
  onProgress({ done: 0, total, subject: scripts[0]?.file ?? '' });
  await attempt(remarks, () => {
    const read = readDdl(scripts, flavour);
    gather(findings, read);
    flavours = unique(read.flavours);
    const isBarren = scripts[0] && files.length === scripts.length && read.sources.length === 0;
    if (isBarren && remarks.length === 0)
      throw new InputError(`${scripts[0]?.file}:1: The script has no CREATE TABLE statement.`);
  });

  const index = new SourceIndex<SourceTable>([...findings.sources, ...known]);
  const meanings = pathMeanings(
    data.map(({ path }) => path),
    (name) => index.find(undefined, name) !== undefined,
  );
  const pieces: Piece[] = [];
  for (const [at, { path, content }] of data.entries()) {
    const progress = { done: 1 + at, total, subject: path };
    const onDecoding = (cells: number): void => onProgress({ ...progress, cells });
    onProgress(progress);
    const meaning = meanings[at];
    await attempt(remarks, async () => {
      if (meaning) pieces.push(...(await readPieces(path, content, meaning, remarks, onDecoding)));
    });
  }

  const groups = groupPieces(pieces);
  for (const [at, group] of groups.entries()) {
    const done = 1 + data.length * (1 + at / groups.length);
    onProgress({ done, total, subject: group.name });
    const infer = (): FoundSource[] =>
      toDataSets(group.name, group.pieces).map((set) => {
        const names = index.find(undefined, set.name)?.columns.map(({ name }) => name);
        return inferSource(set, names ?? [], remarks);
      });
    const severity = group.pieces[0].isSheet ? 'warning' : 'error';
    await attempt(
      remarks,
      () => {
        for (const source of infer()) findings.sources.push(source);
      },
      severity,
    );
  }

  requireTables(files[0]?.path ?? '', findings.sources.length);
  return { ...findings, sources: planSources(findings.sources, known, remarks, targets), flavours };
}

function gather(findings: Findings, more: Findings): void {
  for (const source of more.sources) findings.sources.push(source);
  for (const skipped of more.skipped) findings.skipped.push(skipped);
  for (const remark of more.remarks) findings.remarks.push(remark);
}

async function attempt(
  remarks: Remark[],
  step: () => void | Promise<void>,
  severity: Remark['severity'] = 'error',
): Promise<void> {
  try {
    await step();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const outcome = severity === 'warning' ? ' This sheet is left out.' : '';
    remarks.push({ severity, message: error.message + outcome });
  }
}
