import { anyOf, type Branch, caseOf, type Name, name, nested, sql, text } from '../sql/fragment';
import {
  exists,
  leftJoin,
  type NamedQuery,
  type Query,
  type Statement,
  select,
} from '../sql/statement';
import { unseenVersions } from './change-feed';
import { stagedSequence } from './feed-fields';
import { changes as changesQuery } from './satellite-changes';
import { absentKeys, isActiveHere, replacedRelations } from './satellite-endings';
import {
  criteriaOf,
  feedMarks,
  isDriven,
  type SatelliteContext,
  stagedKey,
} from './satellite-rows';
import { storedVersions } from './satellite-stored';
import {
  changedKeys,
  deliveredKeys,
  deliveredVersions,
  keysConcerned,
  latestOf,
  REASONS,
  readsLatestInPlace,
  skipsUnchangedEarly,
} from './satellite-versions';
import { IS_CHANGE, satelliteWrites } from './satellite-writes';
import { countOf, laterRowsGuard, shareGuards, type TableLoad, workTable } from './table-load';
import { ghostKey } from './technical-columns';

/** Every kind of satellite: the variants differ only in which of these steps they take. */
export function loadSatellite(context: SatelliteContext): TableLoad {
  const { table, rules } = context;
  const prepare: Statement[] = [];
  const step = (purpose: string, comment: string, query: Query): Name => {
    const work = context.workTable(purpose);
    prepare.push(workTable(`${table.name}: ${comment}`, work, query));
    return work;
  };

  const named: NamedQuery[] = [];
  const part = (partName: string, comment: string, query: Query): Name => {
    named.push({ name: partName, comment, query });
    return name(partName);
  };

  const kept = readsLatestInPlace(context)
    ? undefined
    : step(
        'latest',
        'the latest stored version of each key concerned',
        storedVersions(context, keysConcerned(context), 'latest'),
      );
  const latest = kept ?? nested(storedVersions(context, undefined, 'latest'));
  const changed = skipsUnchangedEarly(context)
    ? step('changed', 'the keys whose rows differ from the latest', changedKeys(context, latest))
    : undefined;
  const delivered = deliveredVersions(context, changed);
  const versions = rules.sequence
    ? step(
        'unseen',
        'those that are new or late',
        unseenVersions(context, step('versions', 'the delivered versions', delivered)),
      )
    : part('versions', 'The delivered versions', delivered);
  const knownContent = knownQuery(context);
  const known = knownContent && step('known', 'every stored content', knownContent);
  const absentQuery = absentKeys(context, latest);
  const absent =
    absentQuery && step('absent', 'the active keys that the delivery lacks', absentQuery);
  const replaced =
    rules.sequence && isDriven(table)
      ? step(
          'replaced',
          'the relations that a later one replaces',
          replacedRelations(versions, latest),
        )
      : undefined;
  const compared =
    kept ??
    part(
      'latest',
      'The rows that they follow',
      latestOf([changed, absent].flatMap((each) => each ?? [])),
    );
  const changes = step(
    'changes',
    'what to store and what to reject',
    changesQuery(context, { named, versions, latest: compared, known, absent, replaced }),
  );

  const change = sql`${changes} AS change`;
  return {
    prepare: [
      ...prepare,
      laterRowsGuard(context, change, sql`change.xvw_latest_date`, IS_CHANGE),
      ...(absent
        ? shareGuards(
            context,
            countOf(absent),
            countOf(sql`${latest} AS latest`, ...isActiveHere(context)),
          )
        : []),
    ],
    write: satelliteWrites(context, changes, (absent ?? replaced) !== undefined),
    rejections: rejections(context, changes),
    insertedCount: sql`(SELECT coalesce(sum(xvw_rows), 0) FROM ${changes} WHERE xvw_is_change = 1)`,
  };
}

function knownQuery(context: SatelliteContext): Query | undefined {
  const criteria = criteriaOf(context.table);
  if (criteria !== 'key' && criteria !== 'key+data' && criteria !== 'data') return undefined;
  const stored = storedVersions(
    context,
    criteria === 'data' ? undefined : deliveredKeys(context),
    'all',
  );
  return select({
    isDistinct: true,
    columns: [sql`xvw_key`, sql`xvw_hash`],
    from: sql`(\n  ${stored}\n) AS known`,
    where: [sql`xvw_is_deleted = 0`],
  });
}

function rejections(context: SatelliteContext, changes: Name): TableLoad['rejections'] {
  const { table, stage, dialect } = context;
  const { isSkipped } = feedMarks(context);
  const sequence = stagedSequence(context);
  return context.operations.map((operation, index) => {
    const key = stagedKey(context, operation);
    const misfit = stage.misfit(operation);
    const change = name(`xvw_change_${index + 1}`);
    const hasContent = operation.values
      .filter(({ field }) => field.constant === undefined)
      .map((value) => sql`${stage.value(value).value} IS NOT NULL`);
    const branches: Branch[] = [
      ...(isSkipped ? [[isSkipped, sql`NULL`] as const] : []),
      ...(misfit ? [[sql`${misfit} IS NOT NULL`, misfit] as const] : []),
      [
        sql`${key} = ${ghostKey(table.parent, 'nullKey', dialect)}`,
        hasContent.length > 0
          ? sql`CASE WHEN ${anyOf(hasContent)} THEN ${text(REASONS.missingKey)} END`
          : sql`NULL`,
      ],
      ...(sequence ? [[sql`${sequence} IS NULL`, text(REASONS.missingSequence)] as const] : []),
    ];
    return {
      reason: caseOf(branches, sql`${change}.xvw_reason`),
      isSuspect: anyOf([
        ...branches.map(([condition]) => condition),
        exists(changes, sql`xvw_reason IS NOT NULL`),
      ]),
      join: leftJoin(
        sql`${changes} AS ${change}`,
        sql`${change}.xvw_key = ${key}`,
        ...(sequence ? [sql`${change}.xvw_sequence = ${sequence}`] : []),
        sql`${change}.xvw_reason IS NOT NULL`,
      ),
    };
  });
}
