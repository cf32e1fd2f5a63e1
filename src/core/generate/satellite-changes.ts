import {
  anyOf,
  type Branch,
  caseOf,
  type Name,
  name,
  oneIf,
  onlyIf,
  over,
  type Sql,
  sql,
  text,
} from '../sql/fragment';
import {
  type Join,
  leftJoin,
  type NamedQuery,
  notExists,
  type Query,
  select,
  unionAll,
} from '../sql/statement';
import { timelineColumn } from './change-feed';
import { filledHash } from './conventions';
import { asHashColumn, contentRules, hashLiteral } from './hash-sql';
import { criteriaOf, isDriven, type SatelliteContext, sameColumns } from './satellite-rows';
import { REASONS } from './satellite-versions';

interface ChangeInputs {
  /** The queries that `versions` and `latest` name, where they are no work tables. */
  readonly named: readonly NamedQuery[];
  readonly versions: Name;
  readonly latest: Name;
  /** Every stored content, for the criteria that look past the latest row. */
  readonly known: Name | undefined;
  readonly absent: Name | undefined;
  readonly replaced: Name | undefined;
}

/** The hash of a deletion that no delivered row stands behind. */
function noContentHash({ table, dialect }: SatelliteContext): Sql {
  const rules = contentRules(table);
  return asHashColumn(hashLiteral(filledHash(rules, '0'), rules, dialect), rules, dialect);
}

function carriedColumns({ table, rules }: SatelliteContext): string[] {
  return [
    'xvw_key',
    ...onlyIf(
      rules.sequence,
      ...onlyIf(isDriven(table), 'xvw_driving_key'),
      'xvw_sequence',
      'xvw_is_new',
    ),
    'xvw_hash',
    'xvw_is_deleted',
    'xvw_rows',
  ];
}

/** The delivered versions and the deletions that follow from them. */
function events(context: SatelliteContext, { versions, absent, replaced }: ChangeInputs): Query {
  const carried = carriedColumns(context);
  const implied = (from: Name, own: Readonly<Record<string, Sql>>): Query => {
    const values: Readonly<Record<string, Sql>> = {
      xvw_hash: noContentHash(context),
      xvw_is_deleted: sql`1`,
      xvw_rows: context.table.hasDeletionFlag ? sql`1` : sql`0`,
      ...own,
    };
    return select({
      columns: [...carried.map((column) => values[column] ?? name(column)), sql`NULL`, sql`0`],
      from,
    });
  };
  return unionAll([
    select({
      columns: [
        ...carried.map((column) => name(column)),
        sql`xvw_reason`,
        sql`1 AS xvw_is_delivered`,
      ],
      from: versions,
    }),
    ...(replaced ? [implied(replaced, { xvw_is_new: sql`1` })] : []),
    ...(absent ? [implied(absent, { xvw_sequence: sql`NULL`, xvw_is_new: sql`0` })] : []),
  ]);
}

const IS_REJECTED = oneIf(sql`xvw_reason IS NOT NULL`);

/** The versions that the compare criteria keep out although their content is not stored for the key. */
function refusal(
  context: SatelliteContext,
  inputs: ChangeInputs,
): { join: Join; branch: Branch } | undefined {
  const { latest, known, versions } = inputs;
  const distinct = (column: string, from: Sql, ...where: Sql[]): Join =>
    leftJoin(
      sql`(\n  ${select({ isDistinct: true, columns: [sql`${name(column)} AS xvw_match`], from, where })}\n) AS other`,
      sql`other.xvw_match = ${name('event', column)}`,
    );
  const isOthers = sql`other.xvw_match IS NOT NULL AND known.xvw_key IS NULL`;
  const criteria = criteriaOf(context.table);
  if (criteria === 'key' && known) {
    const first = over(
      sql`first_value(event.xvw_hash)`,
      [sql`event.xvw_key`, sql`event.xvw_is_deleted`, IS_REJECTED],
      [sql`event.xvw_sequence`],
    );
    const followsOther = onlyIf(
      context.rules.sequence,
      sql`other.xvw_match IS NULL AND event.xvw_hash <> ${first}`,
    );
    return {
      join: distinct('xvw_key', known),
      branch: [anyOf([isOthers, ...followsOther]), text(REASONS.knownKey)],
    };
  }
  if (criteria === 'data' && known) {
    return { join: distinct('xvw_hash', known), branch: [isOthers, text(REASONS.knownContent)] };
  }
  if (criteria !== 'current') return undefined;
  // A row that this delivery replaces is not current, or loading it again would give another result.
  const stays = notExists(
    sql`${versions} AS version`,
    sql`version.xvw_key = kept.xvw_key`,
    sql`version.xvw_hash <> kept.xvw_hash`,
    sql`version.xvw_reason IS NULL`,
  );
  const isOwn = sql`latest.xvw_is_deleted = 0 AND latest.xvw_hash = event.xvw_hash`;
  return {
    join: distinct('xvw_hash', sql`${latest} AS kept`, sql`kept.xvw_is_deleted = 0`, stays),
    branch: [sql`other.xvw_match IS NOT NULL AND ${oneIf(isOwn)} = 0`, text(REASONS.knownContent)],
  };
}

function judged(context: SatelliteContext, inputs: ChangeInputs): Query {
  const { latest, known } = inputs;
  const refused = refusal(context, inputs);
  const reason = refused
    ? sql`coalesce(event.xvw_reason, ${caseOf([[sql`event.xvw_is_deleted = 0 AND ${refused.branch[0]}`, refused.branch[1]]])}) AS xvw_reason`
    : sql`event.xvw_reason`;
  return select({
    columns: [
      ...[...carriedColumns(context), 'xvw_is_delivered'].map((column) => name('event', column)),
      reason,
      sql`latest.xvw_load_date AS xvw_latest_date`,
      sql`latest.xvw_hash AS xvw_latest_hash`,
      sql`latest.xvw_is_deleted AS xvw_latest_is_deleted`,
      ...onlyIf(known, sql`${oneIf(sql`known.xvw_key IS NOT NULL`)} AS xvw_is_known`),
    ],
    from: sql`event`,
    joins: [
      leftJoin(sql`${latest} AS latest`, sql`latest.xvw_key = event.xvw_key`),
      ...(known
        ? [
            leftJoin(
              sql`${known} AS known`,
              ...sameColumns('known', 'event', ['xvw_key', 'xvw_hash']),
            ),
          ]
        : []),
      ...(refused ? [refused.join] : []),
    ],
  });
}

/** 1 for a version that is to be stored. In a feed each is compared with the one before it. */
function isChange({ table, rules }: SatelliteContext): Sql {
  const inOrder = (call: Sql, ...within: Sql[]): Sql =>
    over(call, [sql`xvw_key`, IS_REJECTED, ...within], [sql`xvw_sequence`]);
  const before = (own: Sql, stored: Sql): Sql =>
    rules.sequence ? sql`coalesce(${inOrder(sql`lag(${own})`)}, ${stored})` : stored;
  const wasDeleted = before(sql`xvw_is_deleted`, sql`xvw_latest_is_deleted`);
  const differs = sql`xvw_hash <> ${before(sql`xvw_hash`, sql`xvw_latest_hash`)}`;
  const isFirst = sql` AND ${inOrder(sql`row_number()`, sql`xvw_is_deleted`, sql`xvw_hash`)} = 1`;
  const isUnknown = sql`xvw_is_known = 0${rules.sequence ? isFirst : sql``}`;
  const isNewContent = {
    'key+current': differs,
    current: differs,
    key: differs,
    'key+data': isUnknown,
    data: isUnknown,
    none: sql`1 = 1`,
  }[criteriaOf(table)];
  // The deletion of an unknown key is kept too. A driving key's deleted row may not name its relation.
  const endsSomething = isDriven(table)
    ? sql`${wasDeleted} = 0`
    : sql`coalesce(${wasDeleted}, 0) = 0`;
  return caseOf(
    [
      [sql`xvw_reason IS NOT NULL`, sql`0`],
      [sql`xvw_is_deleted = 1`, oneIf(endsSomething)],
      [sql`coalesce(${wasDeleted}, 1) = 1`, sql`1`],
      [isNewContent, sql`1`],
    ],
    sql`0`,
  );
}

/** What happens to each version: it is stored, rejected, or (in a feed) only remembered. */
export function changes(context: SatelliteContext, inputs: ChangeInputs): Query {
  const steps: NamedQuery[] = [
    ...inputs.named,
    { name: 'event', query: events(context, inputs) },
    { name: 'judged', query: judged(context, inputs) },
    {
      name: 'compared',
      query: select({
        columns: [sql`*`, sql`${isChange(context)} AS xvw_is_change`],
        from: sql`judged`,
      }),
    },
  ];
  if (!context.rules.sequence) {
    return select({
      with: steps,
      columns: [sql`*`],
      from: sql`compared`,
      where: [sql`xvw_is_change = 1 OR xvw_reason IS NOT NULL`],
    });
  }
  const timeline = [name(timelineColumn(context.table)), sql`xvw_is_change`];
  const stepped: NamedQuery = {
    name: 'stepped',
    comment: 'The changes of one delivery are a microsecond apart',
    query: select({
      columns: [
        sql`*`,
        sql`${over(sql`dense_rank()`, timeline, [sql`xvw_sequence`])} - 1 AS xvw_step`,
      ],
      from: sql`compared`,
    }),
  };
  const next = over(sql`lead(xvw_step)`, [sql`xvw_key`, sql`xvw_is_change`], [sql`xvw_step`]);
  return select({
    with: [...steps, stepped],
    columns: [sql`*`, sql`${next} AS xvw_next_step`],
    from: sql`stepped`,
  });
}
