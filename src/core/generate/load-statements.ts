import { byCodePoint, groupBy } from '../collections';
import type { Table } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import type { Dialect } from '../dialects/dialect';
import { onlyIf, type Sql, workName } from '../sql/fragment';
import { notExists, type Statement } from '../sql/statement';
import { counterColumn } from '../staging/counters';
import { type LoadKind, receiveDelivery } from '../staging/delivery';
import { loadCounter } from '../staging/load-counter';
import { RUN_TABLE } from './constants';
import { loadKeys } from './load-keys';
import { keepRejects, recordRun, startRun, type TableLoads } from './load-log';
import { loadReference } from './load-reference';
import { loadRules } from './load-rules';
import { loadSatellite } from './load-satellite';
import { idOf, nameGiver, WORK_PREFIX, workTableHome } from './names';
import { staging } from './sequence-keys';
import { Stage } from './stage';
import { type LoadContext, stopIf, type TableLoad } from './table-load';
import { TechnicalColumns } from './technical-columns';

function loadTable(context: LoadContext): TableLoad {
  const { table } = context;
  switch (table.stereotype) {
    case 'hub':
    case 'lnk':
      return loadKeys({ ...context, table });
    case 'sat': {
      const counter = counterColumn(table);
      return counter
        ? loadCounter({ ...context, table }, counter)
        : loadSatellite({ ...context, table });
    }
    case 'ref':
      return loadReference({ ...context, table });
  }
}

/** A load works out all its changes first, and writes only when nothing has stopped it. */
export function loadStatements(
  pipeline: Pipeline,
  dialect: Dialect,
  stage = new Stage(pipeline, dialect),
  kind: LoadKind = 'load',
): Statement[] {
  const { session } = dialect;
  const run = { pipeline, dialect, stage };
  const rules = loadRules(pipeline);
  const giveName = nameGiver();
  const loads: TableLoads = [...groupBy(pipeline.operations, ({ table }) => table)].map(
    ([table, operations]) => [
      table,
      loadTable({
        ...run,
        table,
        operations,
        rules: rules.of(table),
        technical: new TechnicalColumns(table, dialect),
        workTable: (purpose) => workName(giveName(`${WORK_PREFIX}${table.name}_${purpose}`)),
      }),
    ],
  );
  const rejects = keepRejects(run, loads);
  const received = receiveDelivery(pipeline, dialect, kind);
  const staged = staging(run);
  const keepsHistory = ([table]: TableLoads[number]): boolean => 'isEnddated' in table;
  const histories = loads.filter(keepsHistory);
  const keyTables = loads.filter((load) => !keepsHistory(load));
  const deletesAbsent = (table: Table): boolean =>
    table.stereotype === 'ref' || rules.of(table).absence.length > 0;
  const command = (code: readonly Sql[], comment?: string): Statement => ({
    kind: 'command',
    code,
    comment,
  });
  // Every load locks in one order (stage, histories, then keys), so no two can wait for each other.
  const locks = (group: TableLoads): Sql[] =>
    session.lock(group.map(([table]) => table.id).sort(byCodePoint));

  const preparation = [
    command(
      [...session.lock([idOf(stage.table)]), ...locks(histories)],
      'Wait for other loads of this stage and these histories, so that load dates stay in order',
    ),
    ...startRun(run),
    ...received.prepare,
    ...staged.prepare,
    ...onlyIf(
      loads.some(([table]) => deletesAbsent(table)),
      stopIf(
        notExists(stage.table),
        run,
        'the delivery is empty, and here absence means deletion. Nothing was changed.',
      ),
    ),
    ...histories.flatMap(([, load]) => load.prepare),
    command(locks(keyTables), 'Wait for other loads of these hubs and links'),
    ...keyTables.flatMap(([, load]) => load.prepare),
  ].map((statement) =>
    statement.kind === 'work-table'
      ? { ...statement, home: workTableHome(pipeline, statement.table) }
      : statement,
  );
  const workTables = preparation.filter((statement) => statement.kind === 'work-table');
  // A load that fails half way must not leave a satellite's row without its parent's.
  const inWriteOrder = session.hasTransactions ? loads : [...keyTables, ...histories];
  return [
    command(session.begin),
    ...preparation,
    command([
      ...(session.spendLoadId ? [session.spendLoadId(RUN_TABLE)] : []),
      ...session.beginWrites,
    ]),
    ...received.write,
    ...staged.write,
    ...inWriteOrder.flatMap(([, load]) => load.write),
    ...rejects,
    ...recordRun(run, loads),
    command(dialect.forms.dropWorkTables(workTables, stage.table)),
    command(session.commit),
  ];
}
