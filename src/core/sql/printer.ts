import type { Dialect } from '../dialects/dialect';
import { list, name, nested, onlyIf, type Sql, sql } from './fragment';
import type { Join, NamedQuery, Select, Statement } from './statement';

const JOIN_WORDS: Record<Join['kind'], Sql> = {
  inner: sql`JOIN`,
  left: sql`LEFT JOIN`,
  cross: sql`CROSS JOIN`,
};

export function printScript(
  heading: string,
  statements: readonly Statement[],
  dialect: Dialect,
): string {
  const blocks = statements.map((statement) => printStatement(statement, dialect));
  return `${[printComment(heading), ...blocks].filter((block) => block !== '').join('\n\n')}\n`;
}

export function printStatement(statement: Statement, dialect: Dialect): string {
  const commands = commandsOf(statement, dialect).map((code) => `${printSql(code, dialect)};`);
  if (commands.length === 0) return '';
  return [...onlyIf(statement.comment, printComment(statement.comment ?? '')), ...commands].join(
    '\n',
  );
}

export function printSql(node: Sql, dialect: Dialect): string {
  switch (node.kind) {
    case 'fragment': {
      let printed = node.code[0] ?? '';
      let next = 1;
      for (const value of node.values)
        printed += indentedAfter(printed, printSql(value, dialect)) + node.code[next++];
      return printed;
    }
    case 'name':
      return (node.isWork ? dialect.syntax.workTable(node.parts.join()) : node).parts
        .map((part) => dialect.quoteName(part))
        .join('.');
    case 'text':
      return dialect.quoteText(node.value);
    case 'user':
      return node.lines.length === 1 ? `(${node.lines[0]})` : `(\n  ${node.lines.join('\n  ')}\n)`;
    case 'code':
      return `N'${printSql(node.inner, dialect).replaceAll("'", "''")}'`;
    case 'number':
      return String(node.value);
    case 'type':
      return dialect.spellType(node.type, node.isCast);
    case 'list':
      return node.items
        .map((item) => printSql(item, dialect))
        .join(node.separator === ' || ' ? dialect.syntax.concatenation : node.separator);
    case 'select':
      return printSelect(node, dialect);
    case 'with':
      return printWith(node.queries, node.body, dialect);
    case 'union':
      return node.queries
        .map((query) => printSql(query, dialect))
        .join(node.isDistinct ? `\n${dialect.syntax.unionDistinct}\n` : '\nUNION ALL\n');
  }
}

/** Safe because no name or literal is ever printed with a line break in it. */
function indentedAfter(before: string, printed: string): string {
  if (!printed.includes('\n')) return printed;
  const indentation = /^ */.exec(before.slice(before.lastIndexOf('\n') + 1))?.[0];
  return indentation ? printed.replaceAll('\n', `\n${indentation}`) : printed;
}

/** Comments hold names, so whatever could end the comment's line becomes a space. */
function printComment(comment: string): string {
  return comment === '' ? '' : `-- ${comment.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ')}`;
}

function printSelect(query: Select, dialect: Dialect): string {
  const { columns, distinctOn, joins = [], where = [], groupBy = [] } = query;
  const from = query.from ?? (where.length > 0 ? dialect.syntax.oneRow : undefined);
  const plainHead = query.isDistinct ? sql`SELECT DISTINCT` : sql`SELECT`;
  const head = distinctOn ? sql`SELECT DISTINCT ON (${list(distinctOn.group)})` : plainHead;
  const clauses = [
    columns.length === 1 ? sql`${head} ${list(columns)}` : sql`${head}\n  ${list(columns, ',\n')}`,
    ...(query.into ? [sql`INTO ${query.into}`] : []),
    ...(from ? [sql`FROM ${from}`] : []),
    ...joins.map(({ kind, table, on }) =>
      on
        ? sql`${JOIN_WORDS[kind]} ${table}\n  ON ${list(on, '\n  AND ')}`
        : sql`${JOIN_WORDS[kind]} ${table}`,
    ),
    ...onlyIf(where.length > 0, whereClause(where)),
    ...onlyIf(groupBy.length > 0, sql`GROUP BY ${list(groupBy)}`),
    ...(distinctOn?.order.length
      ? [sql`ORDER BY ${list([...distinctOn.group, ...distinctOn.order])}`]
      : []),
    ...(query.isFenced && dialect.syntax.fence ? [dialect.syntax.fence] : []),
  ];
  return printWith(query.with ?? [], list(clauses, '\n'), dialect);
}

function printWith(queries: readonly NamedQuery[], body: Sql, dialect: Dialect): string {
  const named = queries.map((each) => {
    const inner = [printComment(each.comment ?? ''), printSql(each.query, dialect)].join('\n');
    return `${dialect.quoteName(each.name)} AS (\n  ${indentedAfter('  ', inner.trimStart())}\n)`;
  });
  const printed = printSql(body, dialect);
  return named.length > 0 ? `WITH ${named.join(',\n')}\n${printed}` : printed;
}

export function whereClause(conditions: readonly Sql[]): Sql {
  const lines = conditions.map((condition, index) =>
    index === 0 ? sql`WHERE ${condition}` : sql`  AND ${condition}`,
  );
  return list(lines, '\n');
}

export function commandsOf(statement: Statement, { forms }: Dialect): readonly Sql[] {
  switch (statement.kind) {
    case 'create-table':
      return forms.createTable(statement);
    case 'create-index': {
      const columns = list(statement.columns.map((column) => name(column)));
      return forms.createIndex(name(statement.name), statement.table, columns);
    }
    case 'create-view':
      return forms.createView(statement.view, statement.query);
    case 'stage':
      return forms.replaceStage(statement.table, statement.query, statement.compared);
    case 'work-table':
      return forms.createWorkTable(statement.table, statement.query, statement.home);
    case 'insert': {
      const columns = statement.columns.map((column) => name(column));
      const head = sql`INSERT INTO ${statement.table} ${nested(list(columns, ',\n'))}`;
      return forms.insert(head, statement.query);
    }
    case 'update':
      return forms.update(statement);
    case 'delete':
      return forms.delete(statement.table, statement.where);
    case 'guard':
      return forms.guard(statement.condition, statement.message);
    case 'command':
      return statement.code;
  }
}
