import { descriptionOption } from '../dialects/bigquery';
import type { DialectName } from '../dialects/dialect-names';
import { addDescription, descriptionPlace } from '../dialects/sqlserver';
import { list, type Name, name, type Sql, sql, text } from '../sql/fragment';

/** The new comment of a column or, without one, of the table. Undefined takes it away. */
export interface NewComment {
  readonly column?: string;
  readonly comment: string | undefined;
}

type CommentForm = (table: Name, comments: readonly NewComment[]) => Sql[];

const commentOn =
  (none: Sql): CommentForm =>
  (table, comments) =>
    comments.map(({ column, comment }) => {
      const subject = column ? sql`COLUMN ${name(...table.parts, column)}` : sql`TABLE ${table}`;
      return sql`COMMENT ON ${subject} IS ${comment ? text(comment) : none}`;
    });

const sparkComments: CommentForm = (table, comments) =>
  comments.flatMap(({ column, comment }) =>
    column
      ? sql`ALTER TABLE ${table} ALTER COLUMN ${name(column)} COMMENT ${text(comment ?? '')}`
      : commentOn(sql`NULL`)(table, [{ comment }]),
  );

export const COMMENT_FORMS: Readonly<Record<DialectName, CommentForm>> = {
  postgres: commentOn(sql`NULL`),
  duckdb: commentOn(sql`NULL`),
  snowflake: commentOn(text('')),
  // A property can be added only where there is none, and dropped only where there is one.
  sqlserver: (table, comments) =>
    comments.flatMap(({ column, comment }) => {
      const place = descriptionPlace(table, column);
      const drop = sql`IF EXISTS (SELECT 1 FROM sys.fn_listextendedproperty(N'MS_Description', ${place}))
  EXEC sys.sp_dropextendedproperty N'MS_Description', ${place}`;
      return comment ? [drop, addDescription(comment, table, column)] : drop;
    }),
  // A table takes five statements in ten seconds, so the columns share one.
  bigquery(table, comments) {
    const actions = (ofColumns: boolean): Sql[] =>
      comments
        .filter(({ column }) => Boolean(column) === ofColumns)
        .map(({ column, comment = '' }) =>
          column
            ? sql`ALTER COLUMN ${name(column)} SET ${descriptionOption(comment, 'column')}`
            : sql`SET ${descriptionOption(comment, 'table')}`,
        );
    return [actions(false), actions(true)]
      .filter((each) => each.length > 0)
      .map((each) => sql`ALTER TABLE ${table}\n  ${list(each, ',\n')}`);
  },
  databricks: sparkComments,
  spark: sparkComments,
};
