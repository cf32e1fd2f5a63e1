import { z } from 'zod';
import { DIALECT_NAMES, type DialectName } from '../dialects/dialect-names';
import { readEntry, readOwnEntry } from '../dvpd/read-entry';
import { name } from '../dvpd/scalars';
import { parseJsonObject } from '../json/parse-json';
import { type Problem, Report } from '../problem';
import { DEFAULT_NAMING, type Naming, namingSchema } from './naming';
import { MANIFEST_PATH } from './paths';
import { type PhysicalOptions, physicalSchema } from './physical-options';

export const FORMAT_VERSION = 1;

export const RULE_EFFECTS = ['ignore', 'no-change', 'personal', 'volatile', 'ordinary'] as const;

const fieldRuleSchema = z.object({ field: name, effect: z.enum(RULE_EFFECTS) });

/** How proposals treat every source column whose name matches. `*` stands for any text. */
export type FieldRule = z.output<typeof fieldRuleSchema>;

const renameSchema = z
  .object({
    kind: z.enum(['table', 'column', 'source', 'field']),
    of: name.optional(),
    from: name,
    to: name,
  })
  .refine(({ kind, of }) => of !== undefined || kind === 'table' || kind === 'source', {
    error: 'must say in "of" whose column or field it is',
  });

/** A rename made in the editor. `of` names a column's table or a field's source, as it was called then. */
export type Rename = z.output<typeof renameSchema>;

export const manifestSchema = z.object({
  format_version: z.int().min(1).default(FORMAT_VERSION),
  name: name.optional(),
  dialect: z.enum(DIALECT_NAMES).default('postgres'),
  naming: z.looseObject({}).optional(),
  silenced_advice: z.array(z.string()).default([]),
  field_rules: z.array(fieldRuleSchema).default([]),
  renames: z.array(renameSchema).default([]),
  placeholders: z.record(z.string(), z.string()).default({}),
  physical: physicalSchema.default({}),
  derived_tables: z.array(z.unknown()).default([]),
});

export interface Manifest {
  readonly formatVersion: number;
  readonly name: string | undefined;
  readonly dialect: DialectName;
  readonly naming: Naming;
  /** A folder of plain DVPD files has no convention that its names could break. */
  readonly declaresNaming: boolean;
  /** A code, or `code:table id`. */
  readonly silencedAdvice: readonly string[];
  readonly fieldRules: readonly FieldRule[];
  /** Oldest first. */
  readonly renames: readonly Rename[];
  /** The values of the placeholders in schema names. */
  readonly placeholders: Readonly<Record<string, string>>;
  readonly physical: PhysicalOptions;
  /** As written. `core/derived` reads them, so that a bad one stops nothing else. */
  readonly derivedTables: readonly unknown[];
  readonly problems: readonly Problem[];
}

export function readManifest(text: string | undefined): Manifest {
  const report = new Report(MANIFEST_PATH);
  const json = text === undefined ? {} : (parseJsonObject(text, report) ?? {});
  const value = readOwnEntry(manifestSchema, json, [], report)?.value ?? manifestSchema.parse({});
  if (value.format_version > FORMAT_VERSION) {
    const message = `This project has format version ${value.format_version}, and this Vaultwright knows ${FORMAT_VERSION}. Update Vaultwright to work on it.`;
    report.error('newer-format', ['format_version'], message);
  }
  const naming = value.naming && readEntry(namingSchema, value.naming, ['naming'], report)?.value;
  return {
    formatVersion: value.format_version,
    name: value.name,
    dialect: value.dialect,
    naming: naming ?? DEFAULT_NAMING,
    declaresNaming: naming !== undefined,
    silencedAdvice: value.silenced_advice,
    fieldRules: value.field_rules,
    renames: value.renames,
    placeholders: value.placeholders,
    physical: value.physical,
    derivedTables: value.derived_tables,
    problems: report.problems,
  };
}
