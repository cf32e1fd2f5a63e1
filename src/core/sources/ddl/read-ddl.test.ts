import { describe, expect, it } from 'vitest';
import { columnsOf, foreignKeysOf } from '../../../testing/imports';
import { SCRIPTS } from '../../../testing/schema-scripts';
import { readDdl } from './read-ddl';

const read = (text, flavour?) => readDdl([{ file: 'a.sql', text }], flavour);
const messages = ({ remarks }) => remarks.map(({ severity, message }) => `${severity} ${message}`);

describe('scripts as each database writes them', () => {
  it.each(Object.entries(SCRIPTS))('%s is recognised, with any line ends', (flavour, text) => {
    const result = read(text);
    expect([result.flavours, result.remarks]).toEqual([[flavour], []]);
    expect(read(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(result);
  });

  it('takes no word of a comment or a string for a sign of a database', () => {
    const result = read(
      `-- was VARCHAR2\nCREATE TABLE t (a timestamp, b date); COMMENT ON TABLE t IS 'CLUSTERED'`,
    );
    expect(columnsOf(result)).toEqual({ t: 'a TIMESTAMP, b DATE' });
  });

  it('puts the tables inside a CREATE SCHEMA into that schema, and none after it', () => {
    const { sources } = read(`CREATE SCHEMA shop CREATE TABLE a (id int) CREATE TABLE b (id int);
      CREATE TABLE c (id int); CREATE SCHEMA later; CREATE TABLE d (id int);`);
    expect(sources.map(({ schema }) => schema)).toEqual(['shop', 'shop', undefined, undefined]);
  });

  it('reads pg_dump output, with partitions folded into their table', () => {
    const result = read(SCRIPTS.postgres);
    expect(columnsOf(result)).toEqual({
      'shop.customer':
        'id BIGINT, Full "Name" VARCHAR(80), zip VARCHAR(8), mood VARCHAR(255), tags TEXT, key TEXT, seen TIMESTAMPTZ(3)',
      'shop.sale': 'id INTEGER, customer_id BIGINT, net DECIMAL(9,2), gross DECIMAL',
    });
    const [customer] = result.sources;
    expect(customer).toMatchObject({
      comment: 'People who buy',
      primaryKey: ['id'],
      uniqueKeys: [['key']],
    });
    expect(customer.columns[2].comment).toBe("It's local");
    expect(foreignKeysOf(result)).toEqual(['shop.sale.customer_id → shop.customer.id']);
    expect(result.skipped.map(({ line, kind }) => `${line} ${kind}`)).toEqual([
      '2 Client command',
      '6 CREATE FUNCTION',
      '31 COPY',
      '36 CREATE INDEX',
      '37 CREATE INDEX',
    ]);
  });

  it('reads T-SQL without semicolons, and types its computed columns', () => {
    const result = read(SCRIPTS.sqlserver);
    expect(columnsOf(result)).toEqual({
      'Sales.Order':
        'Id INTEGER, Na]me VARCHAR(50), Price DECIMAL(19,4), Count SMALLINT, Note TEXT, Version VARBINARY(8), At TIMESTAMP(7), Total DECIMAL, Code VARCHAR(12), Shown TEXT',
      'Sales.Line': 'OrderId INTEGER, Nr SMALLINT',
    });
    expect(result.sources[0].columns[2].comment).toBe('Net, in euros');
    expect(result.sources[1].primaryKey).toEqual(['OrderId', 'Nr']);
    expect(foreignKeysOf(result)).toEqual(['Sales.Line.OrderId → Sales.Order.Id']);
  });

  it('reads mysqldump output, and widens unsigned numbers', () => {
    const result = read(SCRIPTS.mysql);
    expect(columnsOf(result)).toEqual({
      post: 'id BIGINT, author DECIMAL(20,0), state VARCHAR(255), body TEXT, flag BOOLEAN, score DECIMAL(10,0)',
      user: 'id DECIMAL(20,0)',
    });
    expect(result.sources[0]).toMatchObject({ comment: 'What was said', uniqueKeys: [['body']] });
    expect(result.sources[0].columns[1].comment).toBe("Who's to blame");
    expect(foreignKeysOf(result)).toEqual(['post.author → user.id']);
  });

  it('keeps the time of day of an Oracle DATE', () => {
    const result = read(SCRIPTS.oracle);
    expect(columnsOf(result)).toEqual({
      'HR.STAFF':
        'ID DECIMAL(38,0), NAME VARCHAR(40), HIRED TIMESTAMP(0), PAY DECIMAL(7,0), ANY DECIMAL, BOSS DECIMAL(38,0), TERM VARCHAR(100), SEEN TIMESTAMPTZ(6), photo VARBINARY',
    });
    expect(result.sources[0].columns[1].isNotNull).toBe(true);
    expect(foreignKeysOf(result)).toEqual(['HR.STAFF.BOSS → HR.STAFF.ID']);
  });

  it('keeps the schemas of GET_DDL output apart', () => {
    const result = read(SCRIPTS.snowflake);
    expect(columnsOf(result)).toEqual({
      'RAW.EVENT': 'ID DECIMAL(38,0), KIND TEXT, N DECIMAL(38,0), AT TIMESTAMP(9), BODY JSON',
      'MART.EVENT': 'ID DECIMAL(38,0)',
    });
    expect(foreignKeysOf(result)).toEqual(['MART.EVENT.ID → RAW.EVENT.ID']);
  });
});

describe('statements that change a table', () => {
  it('are applied in order, and keys follow a rename', () => {
    const result = read(`
      CREATE TABLE a (id int PRIMARY KEY, x int, y int UNIQUE);
      CREATE TABLE b (a_id int REFERENCES a (id), CONSTRAINT u UNIQUE (a_id));
      ALTER TABLE a ADD COLUMN IF NOT EXISTS z date, DROP COLUMN y, ALTER COLUMN x TYPE text USING x::text;
      ALTER TABLE a RENAME TO between_names;
      ALTER TABLE between_names RENAME COLUMN id TO nr;
      ALTER TABLE between_names RENAME TO c;
      ALTER TABLE b DROP CONSTRAINT u;
      DO $$ BEGIN ALTER TABLE b ADD PRIMARY KEY (a_id); EXCEPTION WHEN others THEN NULL; END $$;`);
    expect(columnsOf(result)).toEqual({ b: 'a_id INTEGER', c: 'nr INTEGER, x TEXT, z DATE' });
    expect(foreignKeysOf(result)).toEqual(['b.a_id → c.nr']);
    expect(result.sources.map(({ primaryKey, uniqueKeys }) => [primaryKey, uniqueKeys])).toEqual([
      [['a_id'], []],
      [['nr'], []],
    ]);
  });

  it('may stand in a file before the one that creates it', () => {
    const result = readDdl([
      { file: 'keys.sql', text: 'ALTER TABLE a ADD PRIMARY KEY (id); ALTER TABLE b ADD x int;' },
      { file: 'tables.sql', text: 'CREATE TABLE a (id int)' },
    ]);
    expect(result.sources[0].primaryKey).toEqual(['id']);
    expect(messages(result)).toEqual([
      expect.stringMatching(/^warning keys.sql:1: No statement creates the table "b"/),
    ]);
  });

  it.each([
    [
      'CREATE TABLE t (\n  key int,\n  index varchar(3),\n  comment text,\n  period date,\n  date date\n)',
      'key INTEGER, index VARCHAR(3), comment TEXT, period DATE, date DATE',
    ],
    [
      'CREATE TABLE t (a int); ALTER TABLE t ADD period date, ADD COLUMN "check" int, ADD system text',
      'a INTEGER, period DATE, check INTEGER, system TEXT',
    ],
    [
      'CREATE TABLE t (a int) ENGINE=x; ALTER TABLE t CHANGE a b bigint NOT NULL, ADD c date AFTER b',
      'b BIGINT, c DATE',
    ],
    ['CREATE TABLE p (a int); CREATE TABLE t (b date) INHERITS (p)', 'a INTEGER, b DATE'],
    ['CREATE TABLE t (a STRUCT<x INT64, y STRING>, b NUMERIC)', 'a JSON, b DECIMAL(38,9)'],
    [
      'CREATE TRIGGER g AFTER INSERT ON x BEGIN SELECT CASE 1 WHEN 1 THEN 1 END; END; CREATE TABLE t (a int)',
      'a INTEGER',
    ],
    [
      'GRANT CREATE TABLE TO someone; CREATE TABLE t (a double precision, b char)',
      'a DOUBLE PRECISION, b CHAR(1)',
    ],
    ['CREATE TABLE t (a int)\nALTER TABLE t ADD b date\nSELECT x, y FROM z', 'a INTEGER, b DATE'],
    [
      `CREATE TABLE s (a int); EXEC sp_rename '[s].[a]', 'b', 'COLUMN'; EXEC sp_rename 's', 't'`,
      'b INTEGER',
    ],
  ])('gives the columns of %j', (text, columns) => {
    const result = read(text);
    expect([columnsOf(result).t, result.remarks]).toEqual([columns, []]);
  });
});

describe('a mistake costs one statement, and is named with its line', () => {
  it.each([
    [
      'CREATE TABLE bad (\n  id int\n  name varchar(9)\n);',
      /^error a.sql:4: A comma is missing before "name"/,
    ],
    ['CREATE TABLE bad (id int,\n  name varchar(9)', /^error a.sql:2: A parenthesis opens here/],
    [
      'CREATE TABLE bad (id int), name text);',
      /^error a.sql:2: The list of columns closes too early/,
    ],
    ["CREATE TABLE bad (\n  id text DEFAULT 'x\n);", /^error a.sql:3: A quote opens here/],
    ['CREATE TABLE (id int);', /^error a.sql:2: "\(" stands where a name should be/],
    [
      'CREATE TABLE bad AS SELECT 1 AS id;',
      /^warning a.sql:2: "bad" takes its columns from a query/,
    ],
    [
      'ALTER TABLE a ADD FOREIGN KEY (id) REFERENCES z;',
      /^warning a.sql:2: A foreign key of "a" is left out/,
    ],
    ['ALTER TABLE a ADD b wibble;', /^warning a.sql:2: "b" of "a" has the unknown type "wibble"/],
  ])('%j', (broken, message) => {
    const result = read(
      `CREATE TABLE a (id int);\n${broken}\nCREATE TABLE z (id text DEFAULT 'y');`,
    );
    expect(result.sources.map(({ name }) => name)).toEqual(['a', 'z']);
    expect(messages(result)).toEqual([expect.stringMatching(message)]);
  });

  it('says so when a comment swallows the rest', () => {
    expect(messages(read('CREATE TABLE a (id int);\n/* CREATE TABLE z (id int);'))).toEqual([
      expect.stringMatching(/^error a.sql:2: A comment opens here and never closes/),
    ]);
  });
});
