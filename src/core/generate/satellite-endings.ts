import { anyOf, onlyIf, over, type Sql, sql, text } from '../sql/fragment';
import { exists, join, notExists, type Query, select, union, unionAll } from '../sql/statement';
import { ownRecordSources } from './load-rules';
import { keysInPartition } from './partition-sql';
import {
  asDelivered,
  deliveredRows,
  isDriven,
  type SatelliteContext,
  sameColumns,
} from './satellite-rows';
import { latestFacts } from './satellite-versions';

/** The stored keys that a rule may find absent, as conditions on `latest`. */
export function isActiveHere({ pipeline, dialect }: SatelliteContext): Sql[] {
  return [
    sql`latest.xvw_is_deleted = 0`,
    anyOf(
      ownRecordSources(pipeline).map(
        (source) => sql`latest.xvw_record_source = ${text(source)}${dialect.byteOrder}`,
      ),
    ),
  ];
}

/** The keys that end although no row says so: absent ones, and relations that were replaced. */
export function absentKeys(context: SatelliteContext, latest: Sql): Query | undefined {
  const { table, rules } = context;
  const isLacking = notExists(
    asDelivered(deliveredRows(context, [])),
    sql`delivered.xvw_key = latest.xvw_key`,
  );
  const lacking = (...where: Sql[]): Query =>
    select({
      columns: [
        sql`latest.xvw_key`,
        ...latestFacts(context),
        ...onlyIf(rules.sequence && isDriven(table), sql`latest.xvw_driving_key`),
      ],
      from: sql`${latest} AS latest`,
      where: [...where, isLacking],
    });
  const absent = rules.absence.map(({ partition, presence }) => {
    const within = (each: NonNullable<typeof partition>): Sql[] => [
      exists(
        sql`(\n  ${keysInPartition(context, each, table.parent.keyColumn)}\n) AS reached`,
        sql`reached.xvw_key = latest.xvw_key`,
      ),
    ];
    return lacking(
      ...isActiveHere(context),
      ...(partition ? within(partition) : []),
      ...(presence ? within(presence).map((isPresent) => sql`NOT ${isPresent}`) : []),
    );
  });
  if (isDriven(table) && !rules.sequence) {
    const isDelivered = exists(
      asDelivered(deliveredRows(context, ['driving-key'])),
      sql`delivered.xvw_driving_key = latest.xvw_driving_key`,
    );
    absent.push(lacking(sql`latest.xvw_is_deleted = 0`, isDelivered));
  }
  return absent.length > 0 ? union(absent) : undefined;
}

/** In a change feed, each step of a driving key ends the relations of the step before it. */
export function replacedRelations(unseen: Sql, latest: Sql): Query {
  const along = (call: Sql): Sql => over(call, [sql`xvw_driving_key`], [sql`xvw_sequence`]);
  const columns = (from: Sql, sequence: Sql): Sql[] => [
    sql`${from}.xvw_key`,
    sql`step.xvw_driving_key`,
    sql`${sequence} AS xvw_sequence`,
  ];
  return select({
    with: [
      {
        name: 'step',
        query: select({
          columns: [
            sql`xvw_driving_key`,
            sql`xvw_sequence`,
            sql`${along(sql`lag(xvw_sequence)`)} AS xvw_previous`,
          ],
          from: unseen,
          where: [sql`xvw_is_new = 1`, sql`xvw_reason IS NULL`],
          groupBy: [sql`xvw_driving_key`, sql`xvw_sequence`],
        }),
      },
      {
        name: 'earlier',
        query: unionAll([
          select({
            columns: columns(sql`latest`, sql`step.xvw_sequence`),
            from: sql`step`,
            joins: [
              join(sql`${latest} AS latest`, sql`latest.xvw_driving_key = step.xvw_driving_key`),
            ],
            where: [sql`step.xvw_previous IS NULL`, sql`latest.xvw_is_deleted = 0`],
          }),
          select({
            columns: columns(sql`version`, sql`step.xvw_sequence`),
            from: sql`step`,
            joins: [
              join(
                sql`${unseen} AS version`,
                sql`version.xvw_driving_key = step.xvw_driving_key`,
                sql`version.xvw_sequence = step.xvw_previous`,
              ),
            ],
          }),
        ]),
      },
    ],
    columns: [sql`*`],
    from: sql`earlier`,
    where: [
      notExists(
        sql`${unseen} AS version`,
        ...sameColumns('version', 'earlier', ['xvw_key', 'xvw_sequence']),
      ),
    ],
  });
}
