import type { DataType } from '../sql/data-type';
import type { Name, Sql } from '../sql/fragment';
import type { CreateTable, Physical, Query, Statement, Update, WorkTable } from '../sql/statement';
import type { TimestampFormat } from '../sql/timestamp-format';
import type { SpelledType } from '../sql/type-fit';
import type { DialectName } from './dialect-names';

export const HASH_FUNCTIONS = ['md5', 'sha-1', 'sha-256'] as const;
export type HashFunction = (typeof HASH_FUNCTIONS)[number];

export const META_SCHEMA = 'vault_meta';

/** The table or view through which a caller gives the load date, where no variable can. */
export const GIVEN_LOAD_DATE = 'vaultwright_load_date';

/** What only some models call for, and so only their DDL sets up. */
export type Need = HashFunction | 'upper-case' | 'float' | 'base64';

export type NameKind = 'schema' | 'table' | 'column';

/** How each kind of statement is written. One statement may take several commands, or none. */
export interface StatementForms {
  createSchema(schema: Name): Sql[];
  createTable(table: CreateTable): Sql[];
  createIndex(index: Name, table: Name, columns: Sql): Sql[];
  createView(view: Name, query: Query): Sql[];
  replaceStage(table: Name, query: Query, compared?: readonly string[]): Sql[];
  createWorkTable(table: Name, query: Query, home?: Name): Sql[];
  dropWorkTables(tables: readonly WorkTable[], stage?: Name): Sql[];
  insert(head: Sql, query: Query): Sql[];
  update(update: Update): Sql[];
  delete(table: Name, where: readonly Sql[]): Sql[];
  guard(condition: Sql, message: string): Sql[];
}

export interface Syntax {
  readonly concatenation: string;
  readonly unionDistinct: string;
  /** What a query selects from where a condition needs a FROM. */
  readonly oneRow?: Sql;
  readonly hasDistinctOn?: boolean;
  /** Ends a query whose expressions the planner would otherwise copy into the query around it. */
  readonly fence?: Sql;
  workTable(name: string): Name;
  /** Where the catalogue's views of a schema are. */
  catalogue(schema: string): Sql;
  /** The line that must stand between two scripts in one file. */
  readonly scriptBreak?: string;
}

export interface Expressions {
  boolean(value: boolean): Sql;
  /** The text of a value by the hashing rules, with `.` in numbers and microseconds in times. */
  plainText(value: Sql, type: DataType): Sql;
  /** A date or time as the engine prints it, whatever its real type. */
  ownText(value: Sql, declared: DataType): Sql;
  /** Only for an engine that keeps more than microseconds: whether a value has such digits. */
  hasNanoseconds?(value: Sql): Sql;
  timestampText(utc: Sql, format: TimestampFormat): Sql;
  /** The value that a text spells, or NULL when it would not fit exactly. Never fails. */
  readText(text: Sql, type: SpelledType): Sql;
  /** Both take away U+0020 only. */
  trim(text: Sql): Sql;
  trimEnd(text: Sql): Sql;
  /** By the table in `key-case.ts`. */
  upperCase(text: Sql): Sql;
  /** In code points. */
  length(text: Sql): Sql;
  /** None of the texts is NULL, and there may be any number of them. */
  joinTexts(texts: readonly Sql[], separator: string): Sql;
  /** An aggregate: the texts of a group, in order. */
  joinSorted(text: Sql, separator: string): Sql;
  /** The digest of the UTF-8 bytes, as lower-case hex. */
  hashHex(text: Sql, hash: HashFunction): Sql;
  /** Where that is quicker than a cast: one for a value that is known to fit the type. */
  castFitting?(value: Sql, type: DataType): Sql;
  hexToBinary(hex: Sql): Sql;
  base64(binary: Sql): Sql;
  /** Follows a text, and makes it compare byte by byte. */
  readonly byteOrder: Sql;
  /** Follows the type of a text column to the same end, where that takes other words. */
  readonly columnByteOrder?: Sql;
  /** Pads a text of (hex) digits, so that such texts are in the order of their numbers. */
  padDigits(text: Sql): Sql;
  toUtc(zoned: Sql): Sql;
  fromUtc(utc: Sql): Sql;
  addMicroseconds(timestamp: Sql, count: Sql): Sql;
  /** `unit` is the word HOUR or MONTH. A month that lacks the day gives its last one. */
  addTime(timestamp: Sql, unit: Sql, count: Sql): Sql;
  /** The text as a JSON string, or the word `null`. */
  jsonString(text: Sql): Sql;
}

/** A load first works out its changes, and then writes them. */
export interface Session {
  /** Otherwise the writes are put in an order in which a second run completes a failed one. */
  readonly hasTransactions: boolean;
  readonly begin: Sql[];
  /** For an engine whose DDL ends a transaction: the place to begin it instead. */
  readonly beginWrites: Sql[];
  readonly commit: Sql[];
  /** Waits until no other load holds these names, and holds them until the commit. */
  lock(names: readonly string[]): Sql[];
  readonly nextLoadId: Sql;
  /** Only for an engine without sequences: marks the id that a table has as used. */
  spendLoadId?(run: Name): Sql;
  /** The date that the caller has set, or else the current UTC time. */
  readonly loadDate: Sql;
  setLoadDate(date: string | undefined): Sql;
  /** The extensions, sequences and routines that loads rely on. */
  setUp(needs: ReadonlySet<Need>): Statement[];
}

/** Everything in which databases differ. A load pattern asks this record, and never its name. */
export interface Dialect extends Expressions {
  readonly name: DialectName;
  /** Folds to the engine's case, and quotes only where needed. */
  quoteName(name: string): string;
  /** Always on one line. */
  quoteText(text: string): string;
  spellType(type: DataType, isCast?: boolean): string;
  /** What a column of the declared type can really hold. */
  heldType(type: DataType): DataType;
  readonly limits: {
    readonly nameBytes: number;
    readonly columns: number;
    /** How many hashes one row has room for, where a row must fit a page. */
    readonly hashesInRow?: number;
    /** What one load may hold, where it is one query and one transaction. */
    readonly script?: { readonly bytes: number; readonly writtenTables: number };
    readonly decimalDigits: number;
    readonly textLength: number;
    readonly reservedSchemas: RegExp;
    readonly reservedColumns: readonly string[];
    /** What a name must look like, and that rule in words. Without one, quoting admits any. */
    readonly spellings?: Readonly<Partial<Record<NameKind, readonly [RegExp, string]>>>;
    /** The longest text that can order a window or be indexed. */
    readonly orderedTextLength?: number;
    /** Whether its dates go past the years 1 to 9999. */
    readonly hasFarDates: boolean;
    /** Whether WITH can only start a statement. */
    readonly hasNoNestedWith?: boolean;
    readonly isInsertOnly?: boolean;
    /** Whether an installation may lack the catalogue's views. */
    readonly hasNoCatalogue?: boolean;
  };
  /** Whether joins use indexes and several cores, where windows and work tables use neither. */
  readonly favoursJoins?: boolean;
  readonly physicalOptions: readonly (keyof Physical)[];
  readonly syntax: Syntax;
  readonly forms: StatementForms;
  readonly session: Session;
}
