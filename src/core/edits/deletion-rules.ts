import { groupBy } from '../collections';
import type { Outline, Satellite } from '../compiler/outline';
import { type JsonEdit, removals } from '../json/edit-json';
import { isJsonObject, type JsonObject, type JsonPath } from '../json/json-value';
import { isCounter } from '../staging/counters';
import { type Edit, editFiles, type FileEdit, inFile, outlineOf } from './edit';

export const RULES_KEY = 'deletion_detection_rules';

export type DeliveryKind = 'increment' | 'full' | 'change-feed';

interface RuleEntry {
  readonly raw: JsonObject;
  readonly path: JsonPath;
}

export function deletionRules(outline: Outline): RuleEntry[] {
  const rules = outline.raw[RULES_KEY];
  if (!Array.isArray(rules)) return [];
  return rules.flatMap((raw, index) =>
    isJsonObject(raw) ? { raw, path: [RULES_KEY, index] } : [],
  );
}

export function namesIn(raw: JsonObject, key: string): string[] {
  const list = raw[key];
  return Array.isArray(list) ? list.map(String) : [];
}

function isEventRule({ raw }: RuleEntry): boolean {
  return String(raw.procedure).toLowerCase() === 'deletion_event_transformation';
}

export function deliveryKind(outline: Outline): DeliveryKind {
  const rules = deletionRules(outline);
  if (rules.some(isEventRule) || outline.raw.xvw_sequence_field !== undefined) return 'change-feed';
  return rules.length > 0 || outline.tables.some(isCounter) ? 'full' : 'increment';
}

/** The satellites that can record a deletion. A tracking or non-historised one never ends a row. */
export function deletableSatellites(outline: Outline): Satellite[] {
  return outline.tables
    .filter((table) => table.stereotype === 'sat')
    .filter(
      ({ hasDeletionFlag, compareCriteria }) =>
        hasDeletionFlag && compareCriteria === 'key+current',
    );
}

export type Delivery =
  | { readonly kind: 'increment' | 'full' }
  | {
      readonly kind: 'change-feed';
      readonly sequenceField?: string;
      readonly operationField?: string;
    };

/** Replaces the source's deletion rules by the usual ones for its kind: one for each parent. */
export function setDelivery(file: string, delivery: Delivery): Edit {
  return (project) => editFiles(project, deliveryEdits(outlineOf(project, file), delivery));
}

export function deliveryEdits(outline: Outline, delivery: Delivery): FileEdit[] {
  const feed = delivery.kind === 'change-feed' ? delivery : undefined;
  const rule = feed
    ? { procedure: 'deletion_event_transformation', xvw_operation_field: feed.operationField }
    : { procedure: 'stage_comparison' };
  const hasRules = delivery.kind === 'full' || feed?.operationField !== undefined;
  const families = groupBy(deletableSatellites(outline), ({ parent }) => parent);
  const rules = [...families.values()].map((satellites) => ({
    ...rule,
    tables_to_cleanup: satellites.map(({ name }) => name),
  }));
  return inFile(outline.file, [
    { path: [RULES_KEY], set: hasRules && rules.length > 0 ? rules : undefined },
    { path: ['xvw_sequence_field'], set: feed?.sequenceField },
  ]);
}

/** A new satellite notices deletions as its siblings do, or else as the whole source does. */
export function coverByRules(file: string, name: string): Edit {
  return (project) => {
    const outline = outlineOf(project, file);
    const satellites = deletableSatellites(outline);
    const satellite = satellites.find((each) => each.name === name);
    if (!satellite) return project;
    const covers = ({ raw }: RuleEntry, each: Satellite): boolean =>
      namesIn(raw, 'tables_to_cleanup').some((table) => table.toLowerCase() === each.name);
    const rules = deletionRules(outline);
    const others = satellites.filter((each) => each !== satellite);
    const shared = rules.find((rule) =>
      others.some((each) => each.parent === satellite.parent && covers(rule, each)),
    );
    if (shared)
      return editFiles(project, [
        { file, path: [...shared.path, 'tables_to_cleanup'], append: name },
      ]);
    const isNarrowed = ({ raw }: RuleEntry): boolean =>
      'partitioning_fields' in raw || 'key_fields' in raw;
    const isWholeSource =
      !rules.some(isNarrowed) && others.every((each) => rules.some((rule) => covers(rule, each)));
    if (!rules[0] || !isWholeSource) return project;
    const rule = { ...rules[0].raw, rule_comment: undefined, tables_to_cleanup: [name] };
    return editFiles(project, inFile(file, [{ path: [RULES_KEY], append: rule }]));
  };
}

/** A satellite that is split off notices deletions by exactly the rules of the one that it came from. */
export function coverLike(file: string, name: string, origin: string): Edit {
  return (project) => {
    const outline = outlineOf(project, file);
    const moved = outline.fields
      .filter(({ mappings }) => mappings.some(({ table }) => table === name))
      .map((field) => field.name);
    const edits = deletionRules(outline).flatMap(({ raw, path }) => {
      const narrowing = [...namesIn(raw, 'partitioning_fields'), ...namesIn(raw, 'key_fields')];
      const isOnPath = narrowing.some((field) => moved.includes(field));
      return ['tables_to_cleanup', ...(isOnPath ? ['join_path'] : [])]
        .filter((key) => namesIn(raw, key).some((table) => table.toLowerCase() === origin))
        .map((key) => ({ file, path: [...path, key], append: name }));
    });
    return editFiles(project, edits);
  };
}

/** Takes tables out of the rules. A rule with no table left goes too. */
export function dropFromRules(outline: Outline, tables: ReadonlySet<string>): JsonEdit[] {
  const paths = deletionRules(outline).flatMap(({ raw, path }): JsonPath[] => {
    const doomed = (key: string): JsonPath[] =>
      namesIn(raw, key).flatMap((name, index) =>
        tables.has(name.toLowerCase()) ? [[...path, key, index]] : [],
      );
    const cleaned = doomed('tables_to_cleanup');
    const isEmptied =
      cleaned.length > 0 && cleaned.length === namesIn(raw, 'tables_to_cleanup').length;
    return isEmptied ? [path] : [...cleaned, ...doomed('join_path')];
  });
  return removals(paths);
}

/** Follows a renamed table or field through the lists named by `keys`. */
export function renameInRules(
  outline: Outline,
  keys: readonly string[],
  isOld: (name: string) => boolean,
  to: string,
): JsonEdit[] {
  return deletionRules(outline).flatMap(({ raw, path }) =>
    keys.flatMap((key): JsonEdit[] => {
      const value = raw[key];
      if (typeof value === 'string') return isOld(value) ? [{ path: [...path, key], set: to }] : [];
      return namesIn(raw, key).flatMap((name, index) =>
        isOld(name) ? { path: [...path, key, index], set: to } : [],
      );
    }),
  );
}
