import { DIALECTS } from '../../core/dialects/dialects';
import { commandsOf } from './parity';
import { startZetaSql } from './zetasql-server';

const TOKEN = /'(?:\\.|[^'\\])*'|[\w.]+\(|[()]|[^'()\w]+|[\w]/g;
const TYPE_NAMES = {
  2: 'INT64',
  5: 'BOOL',
  7: 'FLOAT64',
  8: 'STRING',
  9: 'BYTES',
  10: 'DATE',
  19: 'TIMESTAMP',
  20: 'TIME',
  21: 'DATETIME',
  23: 'NUMERIC',
  24: 'BIGNUMERIC',
};
/** The evaluator changes only rows that have a key. */
const ROW_ID = { name: 'row_id', type: { typeKind: 'TYPE_INT64' }, isPseudoColumn: true };

/** The evaluator calls no stored function, so each call becomes the function's body. */
function inlined(statement, functions) {
  const closers = [];
  return statement.replace(TOKEN, (token) => {
    if (token === ')') return closers.pop();
    if (token.startsWith("'") || !token.endsWith('(')) return token;
    const body = functions.get(token.slice(0, -1));
    closers.push(body ? ']) AS x)' : ')');
    return body ? `(SELECT ${body} FROM UNNEST([` : token;
  });
}

/** Runs BigQuery's scripts: ZetaSQL checks and evaluates each statement, and the tables are kept here. */
export async function openZetaSql() {
  const server = await startZetaSql();
  const [tables, views, functions] = [new Map(), new Map(), new Map()];
  let nextRowId = 0;
  const keyed = (cell) => ({ cell: [...cell, { int64Value: nextRowId++ }] });

  const prepared = (statement) =>
    inlined(statement, functions).replace(
      /'(?:\\.|[^'\\])*'|\b(?:vault|vault_meta|persistent_stage|stage|landing)\.(?:\w+|`[^`]+`)/g,
      (token) => (token.startsWith("'") ? token : `\`${token.replaceAll('`', '')}\``),
    );
  const named = (sql) => [...tables].filter(([name]) => sql.includes(name));
  const catalog = (sql) =>
    named(sql).map(([name, { columns }]) => ({
      name,
      column: [...columns.map((column) => ({ ...column, isWritableColumn: true })), ROW_ID],
      primaryKeyColumnIndex: [columns.length],
    }));
  const evaluate = (method, sql) => {
    const contents = named(sql).map(([name, { rows }]) => [name, { tableData: { row: rows } }]);
    return server.ask(method, { sql, tableContent: Object.fromEntries(contents) }, catalog(sql));
  };
  const analyse = async (sql) =>
    (await server.ask('analyze', { sqlStatement: sql }, catalog(sql))).resolvedStatement;
  const result = async (sql) => {
    for (const [name, query] of views)
      if (sql.includes(name)) tables.set(name, await result(query));
    const { content, prepared: state } = await evaluate('evaluateQuery', sql);
    return {
      columns: state.columns,
      rows: (content.tableData?.row ?? []).map(({ cell }) => keyed(cell)),
    };
  };

  async function insert(table, list, query) {
    const names = list.split(',').map((name) => name.trim().replaceAll('`', ''));
    const nulls = new Map(
      table.columns.map(({ name, type }) => [name, `CAST(NULL AS ${TYPE_NAMES[type.typeKind]})`]),
    );
    const values = [...nulls].map(([name, none]) =>
      names.includes(name) ? `t.\`${name}\`` : none,
    );
    // The union gives each value its column's type, as the insert would.
    const head = `SELECT ${names.map((name) => `${nulls.get(name)} AS \`${name}\``)} LIMIT 0`;
    const { rows } = await result(`SELECT ${values} FROM ((${head}) UNION ALL (${query})) AS t`);
    table.rows.push(...rows);
  }

  async function modify(table, statement) {
    // The evaluator has no WITH inside an UPDATE.
    const [source] = /(?<=^FROM )\(.*^\)(?= AS source)/ms.exec(statement) ?? [];
    if (source) tables.set('update_source', await result(source));
    const sql = source ? statement.replace(source, 'update_source') : statement;
    const idOf = ({ int64Value }) => String(int64Value);
    const rows = new Map(table.rows.map((row) => [idOf(row.cell.at(-1)), row]));
    for (const { cell, oldPrimaryKey } of (await evaluate('evaluateModify', sql)).content) {
      if (cell.length > 0) rows.set(idOf(oldPrimaryKey[0]), { cell });
      else rows.delete(idOf(oldPrimaryKey[0]));
    }
    table.rows = [...rows.values()];
  }

  async function execute(command) {
    const [, routine, body] =
      /^CREATE OR REPLACE FUNCTION ([\w.]+).*?AS (\(.*)/s.exec(command) ?? [];
    const sql = routine ? command : prepared(command);
    const resolved = await analyse(sql);
    const [, verb, name, rest] =
      /^([A-Z ]+) `?([a-z_][\w.]*)`?(?: AS(?! target))?\s(.*)/s.exec(`${sql} `) ?? [];
    const table = tables.get(name);
    if (routine) functions.set(routine, body);
    else if (verb?.endsWith('VIEW')) {
      views.set(name, rest);
      tables.set(name, await result(rest));
    } else if (verb?.endsWith('TABLE IF NOT EXISTS')) {
      const columns =
        resolved.resolvedCreateStatementNode.resolvedCreateTableStmtBaseNode
          .resolvedCreateTableStmtNode.parent.columnDefinitionList;
      if (!table)
        tables.set(name, { columns: columns.map(({ name, type }) => ({ name, type })), rows: [] });
    } else if (verb?.startsWith('CREATE OR REPLACE')) tables.set(name, await result(rest));
    else if (verb === 'DROP TABLE') tables.delete(name);
    else if (verb === 'INSERT INTO')
      await insert(table, ...(/^\((.*?)\)\n(.*)/s.exec(rest) ?? []).slice(1));
    else if (verb === 'UPDATE' || verb === 'DELETE FROM') await modify(table, sql);
    else if (sql.startsWith('ASSERT')) {
      const [, condition, message] = /^ASSERT (.*\n\)) AS (.*)/s.exec(sql);
      if (!(await result(`SELECT ${condition}`)).rows[0].cell[0].boolValue)
        throw new Error(message);
    } else if (!/^(CREATE SCHEMA|BEGIN|COMMIT)/.test(sql)) throw new Error('Not run.');
  }

  return {
    dialect: 'bigquery',
    async run(script) {
      for (const command of commandsOf(script)) {
        await execute(command).catch((cause) => {
          throw new Error(`${cause.message}\nin: ${command.slice(0, 300)}`, { cause });
        });
      }
    },
    query: async (query) =>
      (await result(prepared(query))).rows.map(({ cell }) =>
        cell.slice(0, -1).map((each) => each.stringValue),
      ),
    empty() {
      for (const each of [tables, views, functions]) each.clear();
    },
    async deliver(table, values, rows) {
      const cell = (value) =>
        value === null ? 'CAST(NULL AS STRING)' : DIALECTS.bigquery.quoteText(value);
      const structs = rows.map((row) => `STRUCT([${row.map(cell)}] AS cells)`);
      const offsets = values.replace(/\[(\d+)\]/g, '[OFFSET($1)]');
      const array = `ARRAY<STRUCT<cells ARRAY<STRING>>>[${structs}]`;
      tables.get(table).rows = (await result(`SELECT ${offsets} FROM UNNEST(${array})`)).rows;
    },
    close: server.stop,
  };
}
