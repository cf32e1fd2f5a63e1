-- A migration for Snowflake, written by Vaultwright.
-- Stop the loads and run this once. Then deploy the new ddl.sql and loads. This database cannot undo DDL: stop at the first error.
-- vault.shop (additive): It is new.
-- shops (additive): It is new.

CREATE SCHEMA IF NOT EXISTS vault;

SELECT vault_meta.stop_load_if(count(*) > 0, 'The migration is stopped: the database has vault.shop already, and its columns or keys may be other than this model’s. Rename it and drop its views, or migrate from a project that has it as it was last loaded.')
FROM (SELECT 1)
WHERE EXISTS (
  SELECT 1
  FROM INFORMATION_SCHEMA.TABLES
  WHERE lower(TABLE_SCHEMA) = 'vault'
    AND lower(TABLE_NAME) = 'shop'
) AND NOT EXISTS (
  SELECT 1
  FROM vault_meta.table_layouts
  WHERE table_name = 'vault.shop'
    AND layout = 'dd124c57dba89aba'
    AND migration = (
      SELECT max(migration)
      FROM vault_meta.table_layouts
      WHERE table_name = 'vault.shop'
    )
);

