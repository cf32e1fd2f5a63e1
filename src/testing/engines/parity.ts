import { expect } from 'vitest';
import { allColumns } from '../../core/compiler/columns';
import { derivedName } from '../../core/derived/derived-table';
import { derivedTables } from '../../core/derived/derived-tables';
import { DIALECTS } from '../../core/dialects/dialects';
import { EXACT_RULES, typeOf } from '../../core/generate/conventions';
import { hashInput, valueText } from '../../core/generate/hash-sql';
import { historyView, sourceColumns, sourceTable, tableName } from '../../core/generate/names';
import { ddlScript, loadScript, printed, setLoadDate } from '../../core/generate/scripts';
import { cast, list, name, number, sql, text } from '../../core/sql/fragment';
import { select, unionAll } from '../../core/sql/statement';
import { TEXT } from '../../core/sql/type-fit';
import { KEPT_LOAD_DATE, persistentStageOf } from '../../core/staging/persistent-stage';
import { sourceQueryOf } from '../../core/staging/source-query';
import { derivedProject, refreshAll } from '../derived-cases';
import { TestVault } from '../test-vault';

// PostgreSQL's results are tested against the rules. Another engine must give the same.

/** No literal holds a line break, so a command ends where a line ends with a semicolon. */
export function commandsOf(script) {
  return script
    .replace(/^ *--.*\n/gm, '')
    .split(/;$/m)
    .map((command) => command.trim())
    .filter((command) => command !== '');
}

/** Gives the engine the delivery that PostgreSQL's landing table holds. */
export async function deliver(postgres, engine, pipeline) {
  const dialect = DIALECTS[engine.dialect];
  const columns = [...sourceColumns(pipeline)].map(([field, column]) => ({
    value: name(column),
    type: typeOf(field.type),
  }));
  const texts = columns.map((column) => valueText(column, EXACT_RULES, DIALECTS.postgres));
  const from = sourceTable(pipeline);
  const { rows } = await postgres.query(printed(select({ columns: texts, from }), 'postgres'));
  const values = columns.map(({ type }, index) => {
    const cell = sql`cells[${number(index)}]`;
    if (type.kind === 'binary') return dialect.hexToBinary(cell);
    return cast(type.isZoned ? sql`${cell} || '+00:00'` : cell, type);
  });
  await engine.deliver(printed(from, dialect.name), printed(list(values), dialect.name), rows);
}

export async function repeatLoad(postgres, engine, pipeline, date) {
  await deliver(postgres, engine, pipeline);
  await engine.run(setLoadDate(engine.dialect, date));
  await engine.run(loadScript(pipeline, engine.dialect));
}

/** Every row of the vault, of its history views and of its log, as one text each. */
function contents(project, dialect) {
  const rowsOf = (from, columns) => {
    const values = columns.map(([column, type]) => ({
      value: name('t', column),
      type: typeOf(type),
    }));
    const row = hashInput(values, EXACT_RULES, DIALECTS[dialect]);
    const label = cast(text(from.parts.join('.')), TEXT);
    return select({ columns: [sql`${label} AS a`, sql`${row} AS b`], from: sql`${from} AS t` });
  };
  const tables = [...project.vault.tables.values()].flatMap(({ table }) => {
    const columns = allColumns(table).map((column) => [column.name, column.type]);
    const range = ['dv_valid_to', table.profile.settings.load_date_column_type];
    const history =
      table.stereotype === 'sat' ? [rowsOf(historyView(table), [columns[0], range])] : [];
    return [rowsOf(tableName(table), columns), ...history];
  });
  const derived = [...derivedTables(project).tables.values()].map((table) =>
    rowsOf(
      derivedName(table),
      table.columns.map((column) => [column.name, column.type]),
    ),
  );
  const kept = project.vault.pipelines
    .flatMap((pipeline) => persistentStageOf(pipeline) ?? [])
    .map(({ table, columns }) =>
      rowsOf(table, [
        [KEPT_LOAD_DATE, 'TIMESTAMP'],
        ...columns.map((column) => [column.name, column.field.type]),
      ]),
    );
  const log = (table, type, ...columns) =>
    rowsOf(name('vault_meta', table), [
      ['table_name', 'TEXT'],
      ['load_id', 'BIGINT'],
      ...columns.map((column) => [column, type]),
    ]);
  const logs = [
    log('rejects', 'TEXT', 'reason', 'row_values'),
    log('loads', 'BIGINT', 'rows_read', 'rows_inserted', 'rows_rejected'),
  ];
  return printed(unionAll([...tables, ...derived, ...kept, ...logs]), dialect);
}

export async function expectSameVault(postgres, engine, project) {
  const lines = (rows) => rows.map((row) => row.join(' ')).sort();
  const expected = lines((await postgres.query(contents(project, 'postgres'))).rows);
  const found = lines(await engine.query(contents(project, engine.dialect)));
  // A whole vault would make an unreadable difference.
  const first = expected.findIndex((line, index) => line !== found[index]);
  if (first >= 0) expect(found.slice(first, first + 5)).toEqual(expected.slice(first, first + 5));
  expect(found.length).toBe(expected.length);
  return expected.length;
}

export async function expectSameLoads(
  postgres,
  engine,
  { document, derived, profile, deliveries, dates },
) {
  const project = derivedProject(document, derived, profile);
  const vault = await TestVault.open(postgres, project);
  await engine.empty();
  await engine.run(ddlScript(project, engine.dialect));
  for (const [index, rows] of deliveries.entries()) {
    const date = dates?.[index] ?? `2024-03-10 02:30:0${index}`;
    await vault.load(rows, { date });
    await repeatLoad(postgres, engine, project.vault.pipelines[0], date);
    for (const query of project.vault.pipelines.filter(sourceQueryOf))
      for (const each of [postgres, engine]) await each.run(loadScript(query, each.dialect));
    for (const each of [postgres, engine, engine]) await refreshAll({ engine: each, project });
  }
  await expectSameVault(postgres, engine, project);
  return project;
}
