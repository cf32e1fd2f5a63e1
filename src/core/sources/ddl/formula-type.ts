import type { DataType } from '../../sql/data-type';
import { BIGINT, TEXT } from '../../sql/type-fit';
import { Cursor } from './cursor';
import { readNativeType } from './native-type';
import { portableType } from './portable-type';
import { type Token, words } from './token';

const ARITHMETIC = words('+ - * / % . , ( ) ISNULL COALESCE NULLIF NVL IFNULL ABS ROUND');
const COUNTING = words('YEAR MONTH DAY DATEPART DATEDIFF LEN LENGTH DATALENGTH CHECKSUM GETLEVEL');

/** The type of a computed column, where its formula shows it. Text holds every other result. */
export function formulaType(
  formula: readonly Token[],
  typeOfColumn: (name: string) => DataType | undefined,
): DataType {
  const called = calledType(formula);
  if (called) return called;
  const kinds = new Set(
    formula.map(({ kind, key, text }) => {
      if (kind === 'number') return 'integer';
      if (key === '.' || key === '/') return 'decimal';
      if (ARITHMETIC.has(key)) return 'integer';
      return kind === 'string' ? 'text' : typeOfColumn(text)?.kind;
    }),
  );
  const isNumber = [...kinds].every((kind) => /^(integer|decimal|float)$/.test(kind ?? ''));
  if (!isNumber) return TEXT;
  if (kinds.has('float')) return { kind: 'float', bytes: 8 };
  return kinds.has('decimal') ? { kind: 'decimal' } : BIGINT;
}

/** The result of a formula that is one call, such as a cast. */
function calledType(formula: readonly Token[]): DataType | undefined {
  let cursor = new Cursor(formula);
  if (cursor.sees('(')) {
    const inner = cursor.group();
    if (!cursor.isDone) return undefined;
    cursor = inner;
  }
  const kind = cursor.peek()?.kind;
  if (kind !== 'word' && kind !== 'name') return undefined;
  const name = cursor.path().at(-1)?.toUpperCase() ?? '';
  const argument = cursor.sees('(') ? cursor.group() : undefined;
  if (!argument || !cursor.isDone) return undefined;
  if (COUNTING.has(name)) return BIGINT;
  const isCast =
    /^(TRY_)?CONVERT$/.test(name) || (/^(TRY_)?CAST$/.test(name) && argument.seek('AS'));
  return isCast ? portableType(readNativeType(argument, 'sqlserver')) : undefined;
}
