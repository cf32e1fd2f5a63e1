import type { Flavour } from './flavour';
import type { Token } from './token';

export interface Place {
  readonly file: string;
  readonly line: number;
}

export interface TableName {
  readonly schema: string | undefined;
  readonly name: string;
}

/** A type as the source's database spells it. */
export interface NativeType {
  /** In upper case, without its sizes: `TIMESTAMP WITH TIME ZONE`. */
  readonly name: string;
  readonly sizes: readonly string[];
  readonly isUnsigned: boolean;
  readonly isArray: boolean;
  readonly flavour: Flavour;
}

export interface ColumnDraft {
  name: string;
  type: NativeType | undefined;
  /** The formula of a computed column that states no type. */
  formula?: readonly Token[];
  isNotNull: boolean;
  comment?: string;
  readonly place: Place;
}

export interface KeyDraft {
  readonly kind: 'primary' | 'unique' | 'foreign';
  readonly name: string | undefined;
  columns: string[];
  target?: TableName;
  /** Empty when a foreign key means the primary key of its target. */
  references?: string[];
  readonly place: Place;
}

export interface TableDraft {
  schema: string | undefined;
  name: string;
  comment?: string;
  columns: ColumnDraft[];
  keys: KeyDraft[];
  /** The table that this one is a partition of. */
  whole?: TableDraft;
  readonly place: Place;
}

export function isSameName(a: string | undefined, b: string | undefined): boolean {
  return a?.toLowerCase() === b?.toLowerCase();
}

export function qualifiedName({ schema, name }: TableName): string {
  return schema === undefined ? name : `${schema}.${name}`;
}

/** Of two columns that differ only in case, the one that is spelled alike. */
export function findColumn(table: TableDraft, name: string): ColumnDraft | undefined {
  return (
    table.columns.find((column) => column.name === name) ??
    table.columns.find((column) => isSameName(column.name, name))
  );
}

const DEFAULT_SCHEMA = /^(public|dbo|main)$/i;

/** The tables and types that the statements so far have made. */
export class Database {
  /** In the order of their creation. */
  readonly tables = new Set<TableDraft>();
  /** Domains and alias types, by their name in upper case. */
  readonly types = new Map<string, NativeType>();
  private readonly byName = new Map<string, Map<string | undefined, TableDraft>>();
  private readonly referrers = new Map<string, Set<TableDraft>>();

  /** The tables that have had a foreign key to a table of this name, in any schema. */
  referrersOf({ name }: TableName): Set<TableDraft> {
    const referrers = this.referrers.get(name.toLowerCase()) ?? new Set();
    this.referrers.set(name.toLowerCase(), referrers);
    return referrers;
  }

  add(table: TableDraft): void {
    const namesakes = this.byName.get(table.name.toLowerCase()) ?? new Map();
    this.byName.set(table.name.toLowerCase(), namesakes.set(table.schema?.toLowerCase(), table));
    this.tables.add(table);
  }

  remove(table: TableDraft): void {
    this.byName.get(table.name.toLowerCase())?.delete(table.schema?.toLowerCase());
    this.tables.delete(table);
  }

  exactly({ schema, name }: TableName): TableDraft | undefined {
    return this.byName.get(name.toLowerCase())?.get(schema?.toLowerCase());
  }

  /** Scripts name a table with its schema in one place and without it in the next. */
  find({ schema, name }: TableName, nearSchema?: string): TableDraft | undefined {
    const near = this.exactly({ schema: schema ?? nearSchema, name });
    const found = near ?? this.exactly({ schema: undefined, name });
    if (found || schema !== undefined) return found;
    const namesakes = [...(this.byName.get(name.toLowerCase())?.values() ?? [])];
    if (namesakes.length === 1) return namesakes[0];
    return namesakes.find((table) => DEFAULT_SCHEMA.test(table.schema ?? ''));
  }
}
