import { memoize, memoizeValues } from '../collections';
import type { DialectName } from './dialect-names';

/** Remembers a pure function's result for each dialect, for as long as its argument lives. */
export function perDialect<K extends object, V>(
  compute: (key: K, dialect: DialectName) => V,
): (key: K, dialect: DialectName) => V {
  const resultsOf = memoize((key: K) =>
    memoizeValues((dialect: DialectName) => compute(key, dialect)),
  );
  return (key, dialect) => resultsOf(key)(dialect);
}
