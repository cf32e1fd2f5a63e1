import type { Profile } from '../dvpd/profile';
import type { DataColumn, Field, Mapping, Outline, Table } from './outline';

/** A field's way into a column, within one load operation. */
export interface ColumnValue {
  readonly table: Table;
  readonly column: DataColumn;
  readonly field: Field;
  readonly mapping: Mapping;
}

export interface HashPart extends ColumnValue {
  /** In a link key: which parent the business key belongs to, counted from 1. */
  readonly parentPosition?: number;
}

export interface Hash {
  readonly kind: 'key' | 'diff';
  readonly name: string;
  readonly table: Table;
  readonly stageColumn: string;
  /** In hashing order. */
  readonly parts: readonly HashPart[];
  /** The field that delivers this key ready-made. */
  readonly directField?: Field;
  /** For a satellite's diff hash: the key that groups its rows. */
  readonly parentKey?: Hash;
}

/** One way in which a delivered row becomes a row of a table. A table has one per relation. */
export interface LoadOperation {
  readonly table: Table;
  readonly relation: string;
  /** The key of a hub or link, or the parent's key for a satellite. */
  readonly key: Hash | undefined;
  /** For a link: the key of each parent, in the order of `parents`. */
  readonly parentKeys: readonly Hash[];
  readonly diffHash: Hash | undefined;
  readonly values: readonly ColumnValue[];
}

/** A document without errors. */
export interface Pipeline extends Outline {
  /** Those of structural tables are left out. */
  readonly operations: readonly LoadOperation[];
  readonly hashes: readonly Hash[];
  /** Field name → stage column. */
  readonly stageColumns: ReadonlyMap<string, string>;
  /** Where `raw` has rounded a long integer: this pipeline with stand-ins, and what puts the digits back. */
  readonly exact?: { readonly pipeline: Pipeline; restore(json: string): string };
}

export function hashFormat(hash: Hash): Profile['keyHash'] {
  return hash.kind === 'key' ? hash.table.profile.keyHash : hash.table.profile.diffHash;
}
