import { visit } from 'jsonc-parser';
import { DEEPEST_NESTING, requireCells } from '../../limits';
import { InputError } from '../../problem';
import { quoted } from '../../wording';
import { readNumber } from '../read-number';
import { isList, isRecord, Literal, type Value } from './value';

const ENVELOPE = /^(data|items|results?|records|rows|values?|entries|content|elements)$/i;

/** The records of one table. Without a `name`, it is the table that the file is named after. */
interface RecordSet {
  readonly name?: string;
  readonly records: readonly Value[];
}

/** Reads JSON or JSON Lines. `leftOut` names what an envelope held beside its records. */
export function readJson(file: string, text: string): { sets: RecordSet[]; leftOut: string[] } {
  const source = text.replace(/^\uFEFF/, '');
  const lines = source.split(/\r\n?|\n/);
  const counter = { file, values: 0 };
  if (isJsonLines(file, lines)) {
    const records = lines.flatMap((line, at) =>
      holdsValue(line) ? [parse(line, at, counter)] : [],
    );
    return { sets: [{ records }], leftOut: [] };
  }
  const root = parse(source, 0, counter);
  if (isList(root)) return { sets: [{ records: root }], leftOut: [] };
  if (!isRecord(root))
    throw new InputError(`${file}:1: This is a single value. A source needs a list of objects.`);

  const lists = [...root].flatMap(([name, records]) => (isList(records) ? { name, records } : []));
  const envelope = lists.find(({ name, records }) => ENVELOPE.test(name) && records.some(isRecord));
  if (envelope && !lists.some((list) => list !== envelope && list.records.some(isRecord))) {
    const leftOut = [...root.keys()].filter((key) => key !== envelope.name);
    return { sets: [{ records: envelope.records }], leftOut };
  }
  const isCollection = lists.length > 0 && lists.length === root.size;
  return { sets: isCollection ? lists : [{ records: [root] }], leftOut: [] };
}

function holdsValue(line: string): boolean {
  return !/^\s*($|#|\/\/)/.test(line);
}

function isJsonLines(file: string, lines: readonly string[]): boolean {
  const [first = '', second = ''] = lines
    .filter(holdsValue)
    .slice(0, 2)
    .map((line) => line.trim());
  const isAnnounced = /\.(jsonl|ndjson)$/i.test(file) || second.startsWith('{');
  return isAnnounced && first.startsWith('{') && first.endsWith('}');
}

/** Unlike `JSON.parse`, this keeps every digit of a long number, and knows where a mistake is. */
function parse(text: string, firstLine: number, counter: { file: string; values: number }): Value {
  const top: Value[] = [];
  const open: (Value[] | Map<string, Value>)[] = [top];
  let key = '';
  const refuse = (line: number, column: number, cause: string): InputError =>
    new InputError(`${counter.file}:${firstLine + line + 1}:${column + 1}: ${cause}`);
  const add = (value: Value): void => {
    requireCells(counter.file, ++counter.values);
    const parent = open.at(-1);
    if (parent instanceof Map) parent.set(key, value);
    else parent?.push(value);
  };
  const begin = (container: Value[] | Map<string, Value>, line: number, column: number): void => {
    if (open.length > DEEPEST_NESTING)
      throw refuse(line, column, `This is nested deeper than the limit of ${DEEPEST_NESTING}.`);
    add(container);
    open.push(container);
  };
  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line, column) => begin(new Map(), line, column),
      onArrayBegin: (_offset, _length, line, column) => begin([], line, column),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty(name, _offset, _length, line, column) {
        const parent = open.at(-1);
        if (parent instanceof Map && parent.has(name))
          throw refuse(line, column, `This object has ${quoted(name)} twice. Remove one.`);
        key = name;
      },
      onLiteralValue(value: unknown, offset, length) {
        if (value === null || typeof value === 'string') return add(value);
        const written = text.slice(offset, offset + length);
        add(new Literal(/e/i.test(written) ? (readNumber(written, '.') ?? written) : written));
      },
      onError(_code, offset, length, line, column) {
        const found = text.slice(offset, offset + Math.min(length, 20));
        const cause = found ? `${quoted(found)} cannot stand here` : 'it ends too early';
        throw refuse(line, column, `This is no valid JSON: ${cause}.`);
      },
    },
    { allowTrailingComma: true },
  );
  return top[0] ?? null;
}
