import { parseDataType } from '../../sql/data-type';
import { listed, quoted } from '../../wording';
import { columnKey } from '../csv-layout';
import { openCsv } from '../csv-rows';
import type { Delivery, FoundSource, Remark } from '../findings';
import { withHeader } from '../print-csv';
import { readCsvSource } from '../read-csv';
import { conventionOf } from '../read-value';
import type { SourceColumn, SourceTable } from '../source-table';
import type { Spelling } from '../spelling';
import { DEFAULT_TYPE } from '../typed-columns';
import { fitColumns } from './fit-columns';

export type Origin = Omit<Delivery, 'text'>;

/** What a format knows of a column, and its CSV text no longer shows. */
export interface Hint {
  readonly name: string;
  readonly type?: string;
  /** Some value was written as text, so digits are a code. */
  readonly isNoNumber?: boolean;
  /** Some value was a real number, which the CSV text spells with a point. */
  readonly hasNumbers?: boolean;
}

/** The deliveries of one source, in any format, turned into CSV. */
export interface DataSet extends Pick<SourceTable, 'name' | 'primaryKey' | 'foreignKeys'> {
  readonly deliveries: readonly Delivery[];
  readonly hints?: readonly Hint[];
  /** The CSV text was made from records, so it has no title and no row of units. */
  readonly isGenerated?: boolean;
}

const POINT: Spelling = { xvw_decimal_mark: '.' };

/** Types the columns from all rows. */
export function inferSource(
  { hints = [], isGenerated, deliveries, ...set }: DataSet,
  knownNames: readonly string[],
  remarks: Remark[],
): FoundSource {
  const hintOf = new Map(hints.map((hint) => [columnKey(hint.name), hint]));
  const known = [...knownNames, ...hints.map(({ name }) => name)];
  const stated = deliveries
    .flatMap((delivery) => openCsv(delivery, known).names)
    .filter((name) => hintOf.get(columnKey(name))?.hasNumbers)
    .map((name) => [name, POINT] as const);
  const read = (answers: Iterable<readonly [string, Spelling]>): readonly SourceColumn[] =>
    readCsvSource(deliveries, new Map([...stated, ...answers]), { knownNames: known, isGenerated })
      .columns;

  const inferred = withChoiceTypes(read).map((column) =>
    withHint(column, hintOf.get(columnKey(column.name))),
  );
  const declared = hints.flatMap(({ name, type }) => (type ? { name, type } : []));
  const columns = fitColumns(inferred, declared, deliveries).map(withoutIdleSpelling);
  const complete = withAllColumns(deliveries, columns, remarks);
  const file = deliveries[0]?.file ?? set.name;
  return { ...set, table: set.name, file, columns, isDeclared: false, deliveries: complete };
}

/** A delivery that lacks a column could not be loaded once the column is mapped. */
export function withAllColumns(
  deliveries: readonly Delivery[],
  columns: readonly SourceColumn[],
  remarks: Remark[],
): Delivery[] {
  const all = columns.map(({ name }) => name);
  return deliveries.map((delivery) => {
    const { headerLine, names } = openCsv(delivery, all);
    const present = new Set(names.map(columnKey));
    const added = all.filter((name) => !present.has(columnKey(name)));
    if (added.length === 0) return delivery;
    const message = `${delivery.file}:${headerLine}: The source also has ${listed(added.map(quoted))}. For this file, the values are taken to be empty.`;
    remarks.push({ severity: 'warning', message });
    return { ...delivery, text: withHeader(delivery, all, { added }) };
  });
}

/** Works out each answer's type in advance, so that answering needs no second reading. */
function withChoiceTypes(
  read: (answers: Iterable<readonly [string, Spelling]>) => readonly SourceColumn[],
): readonly SourceColumn[] {
  const columns = read([]);
  if (!columns.some(({ question }) => question)) return columns;
  const outcomes = [0, 1].map((side) =>
    read(
      columns.flatMap(({ name, question: q }) =>
        q ? [[name, q.choices[side]?.spelling ?? {}]] : [],
      ),
    ),
  );
  return columns.map(({ question, ...column }, at) => {
    if (!question) return column;
    const choices = question.choices.map((each, side) => ({
      ...each,
      type: outcomes[side]?.[at]?.type,
    }));
    return { ...column, question: { ...question, choices } };
  });
}

function withHint(column: SourceColumn, hint: Hint | undefined): SourceColumn {
  const isNumber = /^(BIGINT|DECIMAL)/.test(column.question?.choices[0]?.type ?? column.type);
  return hint?.isNoNumber && isNumber ? { name: column.name, type: DEFAULT_TYPE } : column;
}

/** A decimal mark on a whole number or a text would only puzzle the reader of the document. */
function withoutIdleSpelling(column: SourceColumn): SourceColumn {
  const type = parseDataType(column.type);
  const isUsed = type && type.kind !== 'integer' && conventionOf(type)?.key === 'xvw_decimal_mark';
  return isUsed || !column.spelling ? column : { ...column, spelling: undefined };
}
