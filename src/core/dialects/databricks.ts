import { list, nested, sql } from '../sql/fragment';
import type { Dialect } from './dialect';
import { spark, sparkForms } from './spark';
import { assignments, clauses, clusterColumns, standardForms } from './standard-forms';

/**
 * Column mapping admits every column name, and lets a column be renamed. Without the feature, a
 * table that begins with no timestamp could not gain one.
 */
const PROPERTIES = sql`TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.feature.timestampNtz' = 'supported')`;

/** Spark's SQL on Delta tables, which can be clustered, updated and deleted from. */
export const databricks: Dialect = {
  ...spark,
  name: 'databricks',
  limits: { ...spark.limits, nameBytes: 255, isInsertOnly: false },
  physicalOptions: ['cluster_by'],
  forms: {
    ...sparkForms(clauses(sql`USING delta`, PROPERTIES), (table) => {
      const columns = clusterColumns(table);
      return clauses(sql`USING delta`, columns && sql`CLUSTER BY (${columns})`, PROPERTIES);
    }),
    // A view that is replaced loses its grants.
    createView: (view, query) => [
      sql`CREATE VIEW IF NOT EXISTS ${view} AS\n${query}`,
      sql`ALTER VIEW ${view} AS\n${query}`,
    ],
    update: (update) => [
      clauses(
        sql`MERGE INTO ${update.table} AS target`,
        sql`USING ${nested(update.source)} AS source`,
        sql`ON ${list(update.where, '\n  AND ')}`,
        sql`WHEN MATCHED THEN UPDATE SET\n  ${assignments(update)}`,
      ),
    ],
    delete: standardForms.delete,
  },
};
