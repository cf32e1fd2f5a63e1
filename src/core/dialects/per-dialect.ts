import { memoize } from '../collections';
import type { DialectName } from './dialect-names';

/** Remembers a pure function's result for each dialect, for as long as its argument lives. */
export function perDialect<K extends object, V>(
  compute: (key: K, dialect: DialectName) => V,
): (key: K, dialect: DialectName) => V {
  const resultsOf = memoize((_: K) => new Map<DialectName, V>());
  return (key, dialect) => {
    const result = resultsOf(key).get(dialect) ?? compute(key, dialect);
    resultsOf(key).set(dialect, result);
    return result;
  };
}
