import { type Sql, sql } from './fragment';
import { type NamedQuery, type Query, select } from './statement';

/** Moves every named query to the front of the statement, for an engine that takes them only there. */
export function hoistWith(statement: Sql): Sql {
  const queries: NamedQuery[] = [];
  const inQuery = (query: Query): Query => {
    if (query.kind === 'union') return { ...query, queries: query.queries.map(inQuery) };
    for (const named of query.with ?? []) {
      const inner = inQuery(named.query);
      if (queries.some(({ name }) => name === named.name))
        throw new Error(`A statement has two queries named ${named.name}.`);
      queries.push({ ...named, query: inner });
    }
    return {
      ...query,
      with: [],
      columns: query.columns.map(inNode),
      from: query.from && inNode(query.from),
      joins: query.joins?.map((join) => ({ ...join, table: inNode(join.table) })),
      where: query.where?.map(inNode),
    };
  };
  const inNode = (node: Sql): Sql => {
    if (node.kind === 'user' && node.parts) {
      for (const [name, rows] of node.parts.named)
        queries.push({
          name,
          query: select({ columns: [sql`*`], from: sql`${rows} AS xvw_rows` }),
        });
      return node.parts.body;
    }
    if (node.kind === 'fragment') return { ...node, values: node.values.map(inNode) };
    if (node.kind === 'list') return { ...node, items: node.items.map(inNode) };
    return node.kind === 'select' || node.kind === 'union' ? inQuery(node) : node;
  };
  return { kind: 'with', body: inNode(statement), queries };
}
