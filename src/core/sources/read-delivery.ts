import type { Field } from '../compiler/outline';
import { InputError } from '../problem';
import { type DataType, parseDataType } from '../sql/data-type';
import { TEXT } from '../sql/type-fit';
import { isDelivered } from '../staging/hard-rules';
import { listed, nearName, quoted } from '../wording';
import { columnKey } from './csv-layout';
import { type CsvFile, openCsv, type Shortcut } from './csv-rows';
import { type PlainRows, plainRowsAt } from './plain-rows';
import { conventionOf, isMissing, readValue } from './read-value';
import type { Question } from './source-table';
import { type Convention, distinctWitnesses, Evidence, type Side, statedSide } from './spelling';

/** A value that its field's type cannot hold. */
export interface MisfitValue {
  readonly file: string;
  readonly line: number;
  /** The place of the field in the file, counted from 1. */
  readonly column: number;
  readonly field: string;
  readonly value: string;
  readonly message: string;
}

export interface DeliveredRow {
  /** One per field, ready to be cast. A misfit is NULL here. */
  readonly values: readonly (string | null)[];
  readonly misfits: readonly MisfitValue[];
}

/** The file cannot be read until the user has said how a field is spelled. */
export class OpenQuestion extends InputError {
  constructor(
    readonly field: string,
    readonly question: Question,
  ) {
    super(question.message);
  }
}

interface FieldReader {
  readonly field: Field;
  readonly type: DataType;
  readonly convention: Convention | undefined;
  /** The spelling that the field states, which allows no other. */
  readonly stated: Side | undefined;
  /** Where the file has the field, or -1. */
  readonly place: number;
}

const EITHER: Side[] = [0, 1];
const NO_MISFITS: readonly MisfitValue[] = [];

/**
 * The rows of a sample file as values of these fields. `siblings` are the source's other files,
 * which are read only to settle a spelling that this one leaves open. With `takePlain`, long runs
 * of rows that need no reading go there instead, each just before the row that follows it.
 */
export function* readDelivery(
  csv: CsvFile,
  fields: readonly Field[],
  siblings: readonly CsvFile[] = [],
  takePlain?: (rows: PlainRows) => void,
): Generator<DeliveredRow> {
  checkHeader(csv, fields);
  // Settling takes a pass over the file, which most files never need.
  let sides: Side[][] | undefined;
  const shortcut: Shortcut = (text, offset, form) => {
    const known = readers.map((each, at) => ({ ...each, side: each.stated ?? sides?.[at]?.[0] }));
    const run = plainRowsAt(text, offset, form, known);
    if (run) takePlain?.(run);
    return run?.text.length ?? 0;
  };
  const { readers, rows } = openForFields(csv, fields, takePlain && shortcut);
  const sidesFor = (cell: string, index: number, { convention, stated }: FieldReader): Side[] => {
    if (stated !== undefined) return [stated];
    if (!convention?.doubtful.test(cell)) return EITHER;
    sides ??= settleSides(csv, fields, siblings);
    return sides[index] ?? EITHER;
  };
  for (const { line, cells } of rows) {
    let misfits = NO_MISFITS;
    const values = readers.map((reader, index) => {
      const { field, type, place } = reader;
      const cell = cells[place] ?? '';
      const value = readValue(cell, type, sidesFor(cell, index, reader));
      if (value === null || typeof value === 'string') return value;
      const message = `${shortened(cell)} ${value.cause}, so it does not fit ${field.type}.`;
      const where = { file: csv.file, line, column: place + 1, field: field.name };
      misfits = [...misfits, { ...where, value: cell, message }];
      return null;
    });
    yield { values, misfits };
  }
}

/** Refuses a file that lacks a mapped column, as loading it would store NULL for every row. */
export function checkHeader(csv: CsvFile, fields: readonly Field[]): void {
  const { readers, headerLine, names } = openForFields(csv, fields);
  const lacking = readers.filter(
    ({ field, place }) => place < 0 && field.mappings.length > 0 && isDelivered(field),
  );
  if (lacking[0]) {
    const near = nearName(lacking[0].field.name, names);
    throw new InputError(
      `${csv.file}:${headerLine}: The header has no column ${listed(lacking.map(({ field }) => quoted(field.name)))}. ${near ? `Is ${quoted(near)} meant?` : `It has ${listed(names.map(quoted))}.`}`,
    );
  }
}

function shortened(cell: string): string {
  return quoted(cell.length > 40 ? `${cell.slice(0, 40).replace(/\p{Cs}$/u, '')}…` : cell);
}

function openForFields(
  csv: CsvFile,
  fields: readonly Field[],
  shortcut?: Shortcut,
): ReturnType<typeof openCsv> & { readers: FieldReader[] } {
  const table = openCsv(
    csv,
    fields.map(({ name }) => name),
    shortcut,
  );
  const places = new Map(table.names.map((name, place) => [columnKey(name), place]));
  const exactPlaces = new Map(table.names.map((name, place) => [name, place]));
  const readers = fields.map((field): FieldReader => {
    const type = parseDataType(field.type) ?? TEXT;
    const convention = conventionOf(type);
    const stated = convention && statedSide(convention, field.raw);
    const place = exactPlaces.get(field.name) ?? places.get(columnKey(field.name)) ?? -1;
    return { field, type, convention, stated, place };
  });
  return { ...table, readers };
}

/** Each of a year's daily files may ask all the others, which must not be read every time. */
const gathered = new WeakMap<CsvFile, { reading: string; evidence: (Evidence | undefined)[] }>();

/** For each field, the readings to try. */
function settleSides(
  csv: CsvFile,
  fields: readonly Field[],
  siblings: readonly CsvFile[],
): Side[][] {
  const reading = JSON.stringify(
    fields.map(({ name, type, raw }) => [name, type, raw.xvw_date_order, raw.xvw_decimal_mark]),
  );
  const evidenceOf = (file: CsvFile): (Evidence | undefined)[] => {
    const known = gathered.get(file);
    const evidence = known?.reading === reading ? known.evidence : gatherEvidence(file, fields);
    gathered.set(file, { reading, evidence });
    return evidence;
  };
  const evidence = evidenceOf(csv);
  const neighbours = distinctWitnesses(evidence.flatMap((each) => each ?? []));
  let elsewhere: (Evidence | undefined)[][] | undefined;
  return fields.map((field, index) => {
    let verdict = evidence[index]?.settle(neighbours) ?? 0;
    if (typeof verdict === 'object') {
      elsewhere ??= siblings.map(evidenceOf);
      verdict = evidence[index]?.settle(elsewhere.flatMap((each) => each[index] ?? [])) ?? 0;
    }
    if (typeof verdict === 'object') throw new OpenQuestion(field.name, verdict);
    return verdict === 0 ? [0, 1] : [1, 0];
  });
}

function gatherEvidence(csv: CsvFile, fields: readonly Field[]): (Evidence | undefined)[] {
  const { readers, rows } = openForFields(csv, fields);
  const columns = readers.map(({ field, convention, stated, place }) => ({
    place,
    evidence:
      convention && stated === undefined
        ? new Evidence(convention, csv.file, field.name)
        : undefined,
  }));
  for (const { line, cells } of rows) {
    for (const { place, evidence } of columns) {
      const text = evidence ? (cells[place] ?? '').trim() : '';
      if (!isMissing(text)) evidence?.add(text, line);
    }
  }
  return columns.map(({ evidence }) => evidence);
}
