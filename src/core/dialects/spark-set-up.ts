import { caseOf, list, name, number, onlyIf, type Sql, sql, typeName } from '../sql/fragment';
import type { Statement } from '../sql/statement';
import { FLOAT_DIGITS } from '../sql/type-fit';
import { GIVEN_LOAD_DATE, META_SCHEMA, type Need } from './dialect';
import {
  command,
  LOAD_ID_TABLE_DDL,
  plainDigits,
  translateToUpper,
  UPPER_KEY,
} from './standard-forms';

export const floatFunction = (bytes: 4 | 8): Sql =>
  name(META_SCHEMA, bytes === 4 ? 'plain_real' : 'plain_double');

const textFunction = (head: Sql, body: Sql): Sql =>
  sql`CREATE OR REPLACE FUNCTION ${head} RETURNS STRING RETURN\n  ${body}`;

/** Names a value for the body, as SQL has no other way to. */
const bound = (variable: Sql, value: Sql, body: Sql): Sql =>
  sql`transform(array(${value}), ${variable} ->\n  ${body}\n)[0]`;

/**
 * Java rounds a float's shortest text, and not the float. So all its digits are worked out: those
 * of m * 2^e are those of m * 5^-e where e is negative. Each array element holds nine digits,
 * and the outer pass moves on what is still carried.
 */
const EXACT_DIGITS = sql`ltrim('0', array_join(reverse(transform(
  aggregate(
    aggregate(
      sequence(abs(e), 0, -12),
      array(m % 1000000000, m div 1000000000),
      (parts, rest) -> zip_with(
        transform(parts, part -> part * CAST(pow(if(e < 0, 5, 2), least(rest, 12)) AS BIGINT) % 1000000000),
        array(0L) || transform(parts, part -> part * CAST(pow(if(e < 0, 5, 2), least(rest, 12)) AS BIGINT) div 1000000000),
        (low, high) -> coalesce(low, 0) + high
      )
    ),
    array(0L),
    (done, part) -> slice(done, 1, size(done) - 1)
      || array((element_at(done, -1) + part) % 1000000000, (element_at(done, -1) + part) div 1000000000)
  ),
  part -> lpad(CAST(part AS STRING), 9, '0')
)), ''))`;

function plainFloat(bytes: 4 | 8): Sql {
  const type = typeName({ kind: 'float', bytes });
  const head = sql`CAST(rpad(digits, kept, '0') AS BIGINT)`;
  const rest = sql`rtrim('0', substr(digits, kept + 1))`;
  const rounded = sql`transform(array(${list(FLOAT_DIGITS[bytes].map(number))}), kept -> named_struct(
  'head', CAST(${head} + if(${rest} > '5' OR (${rest} = '5' AND ${head} % 2 = 1), 1, 0) AS STRING),
  'shift', length(digits) + least(e, 0) - kept
))`;
  const shortest = sql`get(filter(${rounded}, r -> try_cast(r.head || 'e' || r.shift AS ${type}) = abs(x)), 0)`;
  const written = plainDigits(sql`rtrim('0', best.head)`, sql`(length(best.head) + best.shift)`);
  return textFunction(
    sql`${floatFunction(bytes)}(x ${type})`,
    caseOf(
      [
        [sql`x IS NULL OR isnan(x) OR abs(x) = CAST('Infinity' AS DOUBLE)`, sql`CAST(x AS STRING)`],
        [sql`x = 0`, sql`'0'`],
      ],
      sql`if(x < 0, '-', '') || ${bound(
        sql`e`,
        sql`greatest(CAST(floor(log2(abs(x))) AS INT) - 53, -1074)`,
        bound(
          sql`m`,
          sql`CAST(abs(x) / pow(2, e) AS BIGINT)`,
          bound(sql`digits`, EXACT_DIGITS, bound(sql`best`, shortest, written)),
        ),
      )}`,
    ),
  );
}

export function setUpSpark(needs: ReadonlySet<Need>): Statement[] {
  return [
    LOAD_ID_TABLE_DDL,
    command(
      'Gives no load date, unless a temporary view of this name hides it',
      sql`CREATE VIEW IF NOT EXISTS ${name(META_SCHEMA, GIVEN_LOAD_DATE)} AS\nSELECT CAST(NULL AS TIMESTAMP_NTZ) AS load_date`,
    ),
    ...onlyIf(
      needs.has('float'),
      command(
        'A short text that gives the number back, without an exponent',
        plainFloat(4),
        plainFloat(8),
      ),
    ),
    ...onlyIf(
      needs.has('upper-case'),
      command(
        'Upper case that is the same on every engine',
        textFunction(sql`${UPPER_KEY}(x STRING)`, translateToUpper(sql`x`)),
      ),
    ),
  ];
}
