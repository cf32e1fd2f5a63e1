import { DVPD_VERSION, extractionSchema, rootSchema, stageSchema } from '../dvpd/document-schema';
import {
  BUILT_IN_PROFILE,
  DEFAULT_PROFILE_NAME,
  type Profile,
  type Profiles,
} from '../dvpd/profile';
import { readEntries, readEntry } from '../dvpd/read-entry';
import { isJsonObject, type JsonObject, type JsonPath } from '../json/json-value';
import { standInsFor } from '../json/long-integers';
import { parseJsonObject } from '../json/parse-json';
import { isError, type Problem, Report } from '../problem';
import { quoted, suggestion } from '../wording';
import { buildTables } from './build-tables';
import { checkTable } from './check-tables';
import { checkColumnExtensions } from './extensions';
import { incompleteTables } from './incomplete-tables';
import { planOperations } from './operations';
import type { Outline } from './outline';
import type { Pipeline } from './pipeline';
import { readFields } from './read-fields';
import { readTables } from './read-tables';
import { resolveRelations } from './relations';
import { collectHashes, nameStageColumns } from './stage';

export interface Compilation {
  /** Undefined while the JSON is broken. */
  readonly outline: Outline | undefined;
  /** Undefined while there is an error. */
  readonly pipeline: Pipeline | undefined;
  readonly problems: readonly Problem[];
}

/** Every pass runs on what the earlier ones could make sense of, so all problems show at once. */
export function compileDocument(file: string, text: string, profiles: Profiles): Compilation {
  const report = new Report(file);
  const { problems } = report;
  const json = parseJsonObject(text, report);
  if (!json) return { outline: undefined, pipeline: undefined, problems };

  const outline = readOutline(json, text, profiles, report);
  for (const table of outline.tables) {
    checkTable(table, outline.incomplete, report);
    checkColumnExtensions(table, report);
  }
  const relations = resolveRelations(outline, report);
  const planned = planOperations(outline, relations, report);
  const hashes = collectHashes(planned, report);
  const stageColumns = nameStageColumns(outline, hashes, report);

  if (problems.some(isError)) return { outline, pipeline: undefined, problems };
  const operations = planned.filter((operation) => !operation.table.isStructural);
  const standIns = standInsFor(text, /^prio_/);
  const twin = standIns && compileDocument(file, standIns.text, profiles).pipeline;
  const exact = twin && { pipeline: twin, restore: standIns.restore };
  return { outline, pipeline: { operations, hashes, stageColumns, exact, ...outline }, problems };
}

function readOutline(raw: JsonObject, text: string, profiles: Profiles, report: Report): Outline {
  readEntry(rootSchema, raw, [], report);
  if (isJsonObject(raw.data_extraction)) {
    readEntry(extractionSchema, raw.data_extraction, ['data_extraction'], report);
  }
  checkVersion(raw.dvpd_version, report);

  const findProfile = (profileName: string, path: JsonPath): Profile => {
    const profile = profiles.get(profileName);
    if (profile) return profile;
    const advice = suggestion(
      profileName,
      profiles.keys(),
      'Add its file to the project, or mend that file.',
    );
    const message = `There is no usable model profile ${quoted(profileName)}. ${advice}`;
    report.error('unknown-profile', [...path, 'model_profile_name'], message);
    return BUILT_IN_PROFILE;
  };
  const name = textOr(raw.pipeline_name, report.file);
  const profile = findProfile(textOr(raw.model_profile_name, DEFAULT_PROFILE_NAME), []);
  const stages = readEntries(stageSchema, raw.stage_properties, ['stage_properties'], report).map(
    ({ value, raw: entry, path }) => ({
      raw: entry,
      path,
      schema: value.stage_schema,
      table: value.stage_table_name ?? `${name}_stage`,
      storageComponent: value.storage_component ?? '',
    }),
  );
  const fields = readFields(raw.fields, text, report);
  const tables = buildTables(
    readTables(raw.data_vault_model, report),
    fields.flatMap((field) => field.mappings),
    ({ value, path }) =>
      value.model_profile_name ? findProfile(value.model_profile_name, path) : profile,
    report,
  );
  const recordSource = textOr(raw.record_source_name_expression, '');
  const incomplete = incompleteTables(raw, tables, report.problems);
  return {
    file: report.file,
    raw,
    name,
    recordSource,
    profile,
    stages,
    fields,
    tables,
    incomplete,
  };
}

function textOr(value: unknown, fallback: string): string {
  return typeof value === 'string' ? value : fallback;
}

function checkVersion(version: unknown, report: Report): void {
  const numbers = (dotted: string): number[] =>
    dotted.split('.').map((part) => Number.parseInt(part, 10));
  const declared = numbers(String(version));
  const difference = numbers(DVPD_VERSION)
    .map((supported, index) => (declared[index] ?? 0) - supported)
    .find((each) => each !== 0);
  if (difference !== undefined && difference > 0) {
    const message = `This document is written for DVPD ${version}, and is read by the rules of ${DVPD_VERSION}. Check that it uses nothing newer.`;
    report.warning('newer-version', ['dvpd_version'], message);
  }
}
