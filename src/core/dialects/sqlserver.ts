import { type DataType, formatDataType } from '../sql/data-type';
import {
  asLiteral,
  cast,
  list,
  type Name,
  name,
  nested,
  type Sql,
  sql,
  text,
} from '../sql/fragment';
import { hoistWith } from '../sql/hoist-with';
import { timestampSpelling } from '../sql/literal';
import { whereClause } from '../sql/printer';
import { type CreateTable, type Query, select } from '../sql/statement';
import { MICROSECOND_DIGITS, TIMESTAMP } from '../sql/type-fit';
import type { Dialect } from './dialect';
import { lowerCaseQuoting } from './quoting';
import { ORDERED_TEXT_LENGTH, sqlServerExpressions } from './sqlserver-expressions';
import { setUpSqlServer } from './sqlserver-set-up';
import {
  assignments,
  clauses,
  heldDecimal,
  LOAD_IDS,
  MOST_DIGITS,
  standardSyntax,
  tableBody,
} from './standard-forms';

// Each script is one batch without GO, so an error ends all of it in any client.

const LONGEST = { text: 4000, binary: 8000, comment: 3750 };
const SPELLING = [/^(?!.*\$\()/, 'leave out $('] as const;
const COMPRESSIONS = { none: sql`NONE`, row: sql`ROW`, page: sql`PAGE` };

/** sqlcmd fills in `$(name)` even in a literal, and no literal may hold a line break. */
function quoteText(value: string): string {
  const parts = value.split(/([\n\r])|(?<=\$)(?=\()/).flatMap((part) => {
    if (part === '\n' || part === '\r') return `NCHAR(${part.charCodeAt(0)})`;
    return part ? `N'${part.replaceAll("'", "''")}'` : [];
  });
  if (parts.length <= 1) return parts[0] ?? "N''";
  return `(CAST(N'' AS NVARCHAR(MAX)) + ${parts.join(' + ')})`;
}

/** For THROW and procedures, which take a literal and no expression. */
function plainLiteral(value: string): Sql {
  const oneLine = value.replace(/[\n\r]+/g, ' ').replaceAll('$(', '$ (');
  return text(oneLine.slice(0, LONGEST.comment));
}

function selectInto(table: Name, query: Query): Sql {
  const rows =
    query.kind === 'select'
      ? query
      : select({ columns: [sql`*`], from: sql`${nested(query)} AS united` });
  return hoistWith({ ...rows, into: table });
}

/** The arguments that name a table or column to the procedures for extended properties. */
export function descriptionPlace({ parts }: Name, column?: string): Sql {
  const level = (kind: string, object: string | undefined): Sql =>
    object === undefined ? sql`NULL, NULL` : sql`${text(kind)}, ${text(object.toLowerCase())}`;
  return list([level('SCHEMA', parts[0]), level('TABLE', parts[1]), level('COLUMN', column)]);
}

export function addDescription(comment: string, table: Name, column?: string): Sql {
  return sql`EXEC sys.sp_addextendedproperty N'MS_Description', ${plainLiteral(comment)}, ${descriptionPlace(table, column)}`;
}

function createTable(created: CreateTable): Sql[] {
  const { table, columns, description, physical = {} } = created;
  const place = physical.filegroup ? sql` ON ${name(physical.filegroup)}` : sql``;
  const compression = physical.compression
    ? sql` WITH (DATA_COMPRESSION = ${COMPRESSIONS[physical.compression]})`
    : sql``;
  // Hash keys arrive in random order, which would split the pages of a clustered index.
  const body = tableBody(created, {
    primaryKey: (key) => sql`PRIMARY KEY NONCLUSTERED (${key})${compression}${place}`,
  });
  const describe = (comment: string | undefined, column?: string): Sql | undefined =>
    comment ? sql`${addDescription(comment, table, column)};` : undefined;
  const steps = clauses(
    sql`CREATE TABLE ${table} ${body}${place}${compression};`,
    describe(description),
    ...columns.map((column) => describe(column.comment, column.name)),
  );
  return [sql`IF OBJECT_ID(${asLiteral(table)}) IS NULL\nBEGIN\n  ${steps}\nEND`];
}

function heldType(type: DataType): DataType {
  switch (type.kind) {
    case 'text':
    case 'binary':
      return (type.length ?? 0) > LONGEST[type.kind] ? { ...type, length: undefined } : type;
    case 'timestamp':
      return { ...type, precision: Math.min(type.precision ?? Infinity, MICROSECOND_DIGITS) };
    case 'decimal':
      return heldDecimal(type);
    default:
      return type;
  }
}

function spellType(type: DataType): string {
  const held = heldType(type);
  switch (held.kind) {
    case 'text':
      return held.length === undefined ? 'NVARCHAR(MAX)' : `N${formatDataType(held)}`;
    case 'json':
      return 'NVARCHAR(MAX)';
    case 'binary':
      return `VARBINARY(${held.length ?? 'MAX'})`;
    case 'boolean':
      return 'BIT';
    case 'uuid':
      return 'UNIQUEIDENTIFIER';
    case 'time':
      return `TIME(${MICROSECOND_DIGITS})`;
    case 'timestamp':
      return `${held.isZoned ? 'DATETIMEOFFSET' : 'DATETIME2'}(${held.precision})`;
    default:
      return formatDataType(held);
  }
}

const quoteWord = lowerCaseQuoting(
  `add alter backup begin break browse bulk by cascade checkpoint close clustered commit compute
  contains containstable continue convert current cursor database dbcc deallocate declare delete
  deny disk distributed double drop dump ed errlvl escape exec execute exit external file fillfactor
  freetext freetexttable function go goto holdlock identity identity_insert identitycol if index
  insert key kill lineno load merge nocheck nonclustered of off offsets open opendatasource
  openquery openrowset openxml option over percent pivot plan print proc procedure public quit
  raiserror read readtext reconfigure replication reset restore restrict return revert revoke
  rollback rowcount rowguidcol rule save schema securityaudit semantickeyphrasetable
  semanticsimilaritydetailstable semanticsimilaritytable set setuser shutdown statistics
  system_user textsize top tran transaction trigger truncate try_convert tsequal unpivot update
  updatetext use varying view waitfor while within writetext`,
  (folded) => `[${folded.replaceAll(']', ']]')}]`,
);

export const sqlserver: Dialect = {
  name: 'sqlserver',
  quoteName: (word) => (/^#xvw_\w+$/.test(word) ? word : quoteWord(word)),
  quoteText,
  spellType,
  heldType,
  limits: {
    nameBytes: 128,
    columns: 1024,
    decimalDigits: MOST_DIGITS,
    textLength: 2 ** 30 - 1,
    reservedSchemas: /^(sys|information_schema)$/,
    reservedColumns: [],
    spellings: {
      schema: SPELLING,
      table: [/^(?!#|.*\$\()/, 'leave out $( and a leading #'],
      column: SPELLING,
    },
    orderedTextLength: ORDERED_TEXT_LENGTH,
    hasFarDates: false,
    hasNoNestedWith: true,
  },
  physicalOptions: ['filegroup', 'compression'],
  syntax: {
    ...standardSyntax,
    concatenation: ' + ',
    scriptBreak: 'GO\n',
    workTable: (table) => name(`#${table}`),
  },

  ...sqlServerExpressions,

  forms: {
    // A schema, a view and a function must each begin a batch, and EXEC gives them one.
    createSchema: (schema) => [
      sql`IF SCHEMA_ID(${text(schema.parts.join().toLowerCase())}) IS NULL EXEC (${asLiteral(sql`CREATE SCHEMA ${schema}`)})`,
    ],
    createTable,
    createIndex: (index, table, columns) => [
      sql`IF INDEXPROPERTY(OBJECT_ID(${asLiteral(table)}), ${text(index.parts.join())}, 'IndexID') IS NULL\n  CREATE INDEX ${index} ON ${table} (${columns})`,
    ],
    createView: (view, query) => [
      sql`EXEC (${asLiteral(sql`CREATE OR ALTER VIEW ${view} AS\n${hoistWith(query)}`)})`,
    ],
    replaceStage: (table, query) => [sql`DROP TABLE IF EXISTS ${table}`, selectInto(table, query)],
    createWorkTable: (table, query) => [selectInto(table, query)],
    // The next batch would be compiled against the columns of a stage that stayed.
    dropWorkTables: (tables, stage) =>
      [...new Set([...tables.map(({ table }) => table), ...(stage ? [stage] : [])])].map(
        (table) => sql`DROP TABLE ${table}`,
      ),
    insert: (head, query) => [hoistWith(sql`${head}\n${query}`)],
    update: (update) => [
      hoistWith(
        sql`UPDATE target\nSET\n  ${assignments(update)}\nFROM ${update.table} AS target\nCROSS JOIN ${nested(update.source)} AS source\n${whereClause(update.where)}`,
      ),
    ],
    delete: (table, where) => [sql`DELETE target\nFROM ${table} AS target\n${whereClause(where)}`],
    guard: (condition, message) => [
      sql`IF ${condition}\n  THROW 50000, ${plainLiteral(message.replaceAll('%', '%%'))}, 1`,
    ],
  },

  session: {
    hasTransactions: true,
    begin: [
      sql`SET XACT_ABORT, NOCOUNT, ANSI_WARNINGS, ANSI_NULLS, CONCAT_NULL_YIELDS_NULL ON`,
      sql`SET TRANSACTION ISOLATION LEVEL READ COMMITTED`,
      sql`DECLARE @lock INT`,
      // XACT_ABORT goes on after a failed sp_rename, and after a compile error inside EXEC.
      sql`BEGIN TRY\nBEGIN TRANSACTION`,
    ],
    beginWrites: [],
    commit: [
      sql`COMMIT TRANSACTION`,
      sql`END TRY\nBEGIN CATCH\n  IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;\n  THROW;\nEND CATCH`,
    ],
    lock: (names) =>
      names.flatMap((each) => [
        sql`EXEC @lock = sys.sp_getapplock ${text(each)}, 'Exclusive', 'Transaction', -1`,
        sql`IF @lock < 0 THROW 50000, N'The load could not wait for another one. Run it again.', 1`,
      ]),
    nextLoadId: sql`NEXT VALUE FOR ${LOAD_IDS}`,
    loadDate: sql`coalesce(\n  ${cast(sql`CAST(SESSION_CONTEXT(N'vaultwright_load_date') AS NVARCHAR(40))`, TIMESTAMP)},\n  ${cast(sql`SYSUTCDATETIME()`, TIMESTAMP)}\n)`,
    setLoadDate: (date) =>
      sql`EXEC sys.sp_set_session_context N'vaultwright_load_date', ${date === undefined ? sql`NULL` : text(timestampSpelling(date))}`,
    setUp: setUpSqlServer,
  },
};
