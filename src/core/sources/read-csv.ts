import { groupBy, memoizeValues } from '../collections';
import { InputError } from '../problem';
import { baseName } from '../project/paths';
import { formatDataType } from '../sql/data-type';
import { columnKey, hasContent } from './csv-layout';
import { type CsvFile, type CsvRow, openCsv } from './csv-rows';
import { kindOf, TypeInference } from './infer-type';
import { isMissing } from './read-value';
import type { SourceColumn, SourceTable } from './source-table';
import { distinctWitnesses, type Evidence, type Spelling } from './spelling';

interface Foreknowledge {
  /** These help to find the header. */
  readonly knownNames?: readonly string[];
  /** We wrote the files ourselves, so every row below the header is data. */
  readonly isGenerated?: boolean;
}

/**
 * The source that these files are deliveries of, named after the first. `answers` settle the
 * questions of an earlier reading, by column name. Throws an `InputError` for a broken file.
 */
export function readCsvSource(
  deliveries: readonly CsvFile[],
  answers: ReadonlyMap<string, Spelling> = new Map(),
  { knownNames = [], isGenerated = false }: Foreknowledge = {},
): SourceTable {
  const columns = new Map<string, TypeInference>();
  for (const delivery of deliveries) {
    const known = [...knownNames, ...[...columns.values()].map(({ name }) => name)];
    const { names, rows } = openCsv(delivery, known);
    const inferences = names.map((name) => {
      const inference = columns.get(columnKey(name)) ?? new TypeInference(name, answers.get(name));
      columns.set(columnKey(name), inference);
      return inference;
    });
    readRows(delivery.file, rows, inferences, isGenerated);
  }
  const all = [...columns.values()];
  const byFile = groupBy(
    all.flatMap((each) => (each.isTyped ? each.evidence : [])),
    ({ file }) => file,
  );
  const neighbours = memoizeValues((file: string) => distinctWitnesses(byFile.get(file) ?? []));
  return {
    name: baseName(deliveries[0]?.file ?? '').replace(/\.(csv|tsv|txt)$/i, ''),
    columns: all.map((inference) => toColumn(inference, neighbours)),
  };
}

function readRows(
  file: string,
  rows: Iterable<CsvRow>,
  columns: readonly TypeInference[],
  isAllData: boolean,
): void {
  const add = ({ cells, line }: CsvRow): void => {
    for (const [index, column] of columns.entries()) column.add(cells[index] ?? '', file, line);
  };
  // A first row of nothing but words waits, to be judged against the rows below it.
  let wordy: CsvRow | undefined;
  let count = 0;
  for (const row of rows) {
    if (count++ === 0 && !isAllData && row.cells.every((cell) => kindOf(cell.trim()) === 'text'))
      wordy = row;
    else add(row);
  }
  if (!wordy) return;
  const spoilers = wordy.cells.filter(
    (cell, at) => columns[at]?.isTyped && !isMissing(cell.trim()),
  );
  const isAllItSays = spoilers.length === wordy.cells.filter(hasContent).length;
  const isUnits = spoilers.length > 1 || (spoilers.length === 1 && isAllItSays);
  if (count > 2 && columns.length > 1 && isUnits) {
    throw new InputError(
      `${file}:${wordy.line}: This row has words where the rows below have numbers or dates, like units or a second header. Keep to one header row.`,
    );
  }
  add(wordy);
}

function toColumn(
  inference: TypeInference,
  neighbours: (file: string) => Evidence[],
): SourceColumn {
  const { name, spelling, evidence } = inference;
  const type = inference.type();
  const question = (type.kind === 'text' ? [] : evidence)
    .map((each) => each.settle(evidence, neighbours(each.file)))
    .find((verdict) => typeof verdict === 'object');
  if (question) return { name, type: formatDataType(inference.textType()), question };
  return { name, type: formatDataType(type), ...(spelling && { spelling }) };
}
