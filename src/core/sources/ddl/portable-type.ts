import { type DataType, parseDataType } from '../../sql/data-type';
import { TEXT } from '../../sql/type-fit';
import type { NativeType } from './database';
import type { Flavour } from './flavour';

// Every value of the source's type must fit the portable one. What has no equal, such as an
// interval, a geometry or an array, is kept as its text.

/** A portable type, or a function of the sizes that gives one. */
type Rule = string | ((sizes: readonly number[], type: NativeType) => string);
type Rules = Readonly<Record<string, Rule>>;

/** Past this, a stated length only says "any length", and some databases refuse it. */
const LONGEST_STATED = 1_000_000;

const TIME_TEXT = 'VARCHAR(18)';

const sized =
  (name: string, fallback?: number): Rule =>
  ([size = fallback]) =>
    size && size > 0 && size <= LONGEST_STATED ? `${name}(${size})` : name;

const timestamp =
  (name: string, fallback?: number): Rule =>
  ([digits = fallback]) =>
    digits === undefined ? name : `${name}(${Math.min(digits, 9)})`;

/** `TIME` ends at the microsecond, so a finer time of day is kept as text. */
const time =
  (fallback: number): Rule =>
  ([digits = fallback]) =>
    digits > 6 ? TIME_TEXT : 'TIME';

const decimal =
  (fallback: string): Rule =>
  ([precision, scale], { sizes }) => {
    const digits = sizes[0] === '*' && scale !== undefined ? 38 : precision;
    if (!digits) return fallback;
    // Oracle and PostgreSQL allow a scale below zero, or above the precision.
    const places = scale ?? 0;
    return `DECIMAL(${Math.max(digits - Math.min(places, 0), places)},${Math.max(places, 0)})`;
  };

const integer =
  (signed: string, unsigned: string): Rule =>
  (_, { isUnsigned }) =>
    isUnsigned ? unsigned : signed;

const labels: Rule = (_, { sizes }) =>
  sizes.some((label) => label.length > 255) ? 'TEXT' : 'VARCHAR(255)';

const INTEGERS = 'INT,INTEGER,SMALLINT,TINYINT,BIGINT,BYTEINT';
const DECIMALS = 'DECIMAL,DEC,NUMERIC,NUMBER,FIXED';
const VARYING_TEXTS =
  'VARCHAR,NVARCHAR,VARCHAR2,NVARCHAR2,CHARACTER VARYING,CHAR VARYING,NCHAR VARYING,VARGRAPHIC';
const ZONED =
  'TIMESTAMPTZ,TIMESTAMP WITH TIME ZONE,TIMESTAMP WITH LOCAL TIME ZONE,TIMESTAMP_TZ,TIMESTAMP_LTZ,TIMESTAMPLTZ';
const UNZONED = 'TIMESTAMP,TIMESTAMP WITHOUT TIME ZONE,TIMESTAMP_NTZ,TIMESTAMPNTZ,DATETIME';

const COMMON: Rules = {
  [`${VARYING_TEXTS},STRING,VARBIT,BIT VARYING`]: sized('VARCHAR'),
  'CHAR,NCHAR,CHARACTER,GRAPHIC': sized('CHAR'),
  BPCHAR: sized('VARCHAR'),
  'TEXT,NTEXT,TINYTEXT,MEDIUMTEXT,LONGTEXT,CITEXT,CLOB,NCLOB,DBCLOB,LONG,LONG VARCHAR': 'TEXT',
  'CHARACTER LARGE OBJECT,XML,XMLTYPE,SQL_VARIANT,SET,HSTORE,LTREE,TSVECTOR,TSQUERY,VECTOR': 'TEXT',
  'GEOGRAPHY,GEOMETRY,SDO_GEOMETRY,POINT,LINE,LINESTRING,POLYGON,MULTIPOINT,MULTIPOLYGON': 'TEXT',
  'INT4RANGE,INT8RANGE,NUMRANGE,TSRANGE,TSTZRANGE,DATERANGE,BOX,CIRCLE,PATH,BFILE': 'TEXT',
  'INTERVAL,INET,CIDR,MACADDR,MACADDR8,TIMETZ,TIME WITH TIME ZONE,ROWID': 'VARCHAR(100)',
  'HIERARCHYID,UROWID': 'VARCHAR(4000)',
  'SYSNAME,NAME': 'VARCHAR(128)',
  ENUM: labels,
  'TINYINT,INT1,BYTEINT,UTINYINT,YEAR': 'SMALLINT',
  'SMALLINT,INT2,SMALLSERIAL,SERIAL2': integer('SMALLINT', 'INTEGER'),
  'MEDIUMINT,USMALLINT': 'INTEGER',
  'INT,INTEGER,INT4,SERIAL,SERIAL4': integer('INTEGER', 'BIGINT'),
  'BIGINT,INT8,INT64,BIGSERIAL,SERIAL8,OID,UINTEGER': integer('BIGINT', 'DECIMAL(20,0)'),
  UBIGINT: 'DECIMAL(20,0)',
  [`${DECIMALS},BIGNUMERIC,BIGDECIMAL,HUGEINT`]: decimal('DECIMAL'),
  DECFLOAT: 'DECIMAL',
  MONEY: 'DECIMAL(21,4)',
  SMALLMONEY: 'DECIMAL(10,4)',
  'REAL,FLOAT4,BINARY_FLOAT': 'REAL',
  'FLOAT,FLOAT8,FLOAT64,DOUBLE,DOUBLE PRECISION,BINARY_DOUBLE': 'DOUBLE PRECISION',
  'BOOLEAN,BOOL': 'BOOLEAN',
  BIT: ([length = 1]) => (length > 1 ? `VARCHAR(${length})` : 'BOOLEAN'),
  DATE: 'DATE',
  'TIME,TIME WITHOUT TIME ZONE': time(6),
  [UNZONED]: timestamp('TIMESTAMP'),
  [ZONED]: timestamp('TIMESTAMPTZ'),
  SMALLDATETIME: 'TIMESTAMP(0)',
  DATETIME2: timestamp('TIMESTAMP', 7),
  DATETIMEOFFSET: timestamp('TIMESTAMPTZ', 7),
  'BINARY,VARBINARY,BINARY VARYING,RAW,BYTES,CHAR FOR BIT DATA,VARCHAR FOR BIT DATA':
    sized('VARBINARY'),
  'BYTEA,BLOB,TINYBLOB,MEDIUMBLOB,LONGBLOB,IMAGE,LONG RAW,LONG VARBINARY,BINARY LARGE OBJECT':
    'VARBINARY',
  ROWVERSION: 'VARBINARY(8)',
  'UUID,UNIQUEIDENTIFIER': 'UUID',
  'JSON,JSONB,VARIANT,OBJECT,ARRAY,MAP,STRUCT,SUPER': 'JSON',
};

const OWN: Readonly<Partial<Record<Flavour, Rules>>> = {
  sqlserver: {
    TIMESTAMP: 'VARBINARY(8)',
    DATETIME: 'TIMESTAMP(3)',
    TIME: time(7),
    MONEY: 'DECIMAL(19,4)',
    [DECIMALS]: decimal('DECIMAL(18,0)'),
  },
  mysql: {
    SERIAL: 'DECIMAL(20,0)',
    // It also holds durations, from -838 to 838 hours.
    TIME: TIME_TEXT,
    REAL: 'DOUBLE PRECISION',
    BIT: ([length = 1]) => (length > 1 ? 'DECIMAL(20,0)' : 'BOOLEAN'),
    [DECIMALS]: decimal('DECIMAL(10,0)'),
  },
  oracle: {
    DATE: 'TIMESTAMP(0)',
    [INTEGERS]: 'DECIMAL(38,0)',
    'FLOAT,REAL,DOUBLE PRECISION': 'DECIMAL',
  },
  snowflake: {
    [INTEGERS]: 'DECIMAL(38,0)',
    [DECIMALS]: decimal('DECIMAL(38,0)'),
    'REAL,FLOAT4': 'DOUBLE PRECISION',
    'CHAR,NCHAR,CHARACTER': sized('VARCHAR', 1),
    TEXT: sized('VARCHAR'),
    TIME: time(9),
    [UNZONED]: timestamp('TIMESTAMP', 9),
    [ZONED]: timestamp('TIMESTAMPTZ', 9),
  },
  bigquery: {
    [INTEGERS]: 'BIGINT',
    [DECIMALS]: decimal('DECIMAL(38,9)'),
    TIMESTAMP: 'TIMESTAMPTZ',
  },
  databricks: { LONG: 'BIGINT', [DECIMALS]: decimal('DECIMAL(10,0)'), TIMESTAMP: 'TIMESTAMPTZ' },
  sqlite: { [INTEGERS]: 'BIGINT', REAL: 'DOUBLE PRECISION' },
};

function byName(rules: Rules): Map<string, Rule> {
  return new Map(
    Object.entries(rules).flatMap(([names, rule]) =>
      names.split(',').map((name) => [name, rule] as const),
    ),
  );
}

const COMMON_RULES = byName(COMMON);
const OWN_RULES = new Map(Object.entries(OWN).map(([name, rules]) => [name, byName(rules)]));

/** Undefined for a type that we do not know. */
export function portableType(type: NativeType): DataType | undefined {
  if (type.isArray) return TEXT;
  const rule = OWN_RULES.get(type.flavour)?.get(type.name) ?? COMMON_RULES.get(type.name);
  if (typeof rule !== 'function') return rule === undefined ? undefined : parseDataType(rule);
  return parseDataType(rule(type.sizes.map(Number), type));
}
