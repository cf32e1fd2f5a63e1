export const DIALECT_NAMES = [
  'postgres',
  'duckdb',
  'snowflake',
  'sqlserver',
  'bigquery',
  'databricks',
  'spark',
] as const;

export type DialectName = (typeof DIALECT_NAMES)[number];

export const DIALECT_LABELS: Record<DialectName, string> = {
  postgres: 'PostgreSQL',
  duckdb: 'DuckDB',
  snowflake: 'Snowflake',
  sqlserver: 'SQL Server',
  bigquery: 'BigQuery',
  databricks: 'Databricks',
  spark: 'Spark',
};

/** How far the tests have taken each dialect's SQL. */
export const DIALECT_PROOFS: Record<DialectName, { wasRun: boolean; summary: string }> = {
  postgres: { wasRun: true, summary: 'Tested by running it on PostgreSQL.' },
  duckdb: { wasRun: true, summary: 'Tested by running it on DuckDB.' },
  snowflake: {
    wasRun: false,
    summary: 'Model-reviewed against the documentation. Never run on Snowflake.',
  },
  sqlserver: {
    wasRun: false,
    summary: 'Model-reviewed against the documentation. Never run on SQL Server.',
  },
  bigquery: { wasRun: false, summary: 'Evaluated by ZetaSQL. Never run on BigQuery.' },
  databricks: {
    wasRun: false,
    summary: 'Spark’s SQL, with MERGE only parsed. Never run on Databricks.',
  },
  spark: { wasRun: true, summary: 'Tested by running it on Spark. Takes insert-only models.' },
};
