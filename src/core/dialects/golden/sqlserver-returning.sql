-- A migration for SQL Server, written by Vaultwright.
-- Stop the loads and run this once. Then deploy the new ddl.sql and loads. It is one transaction.
-- vault.shop (additive): It is new.
-- shops (additive): It is new.

SET XACT_ABORT, NOCOUNT, ANSI_WARNINGS, ANSI_NULLS, CONCAT_NULL_YIELDS_NULL ON;
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
DECLARE @lock INT;
BEGIN TRY
BEGIN TRANSACTION;

IF SCHEMA_ID(N'vault') IS NULL EXEC (N'CREATE SCHEMA vault');

IF EXISTS (
  SELECT 1
  FROM INFORMATION_SCHEMA.TABLES
  WHERE lower(TABLE_SCHEMA) = N'vault'
    AND lower(TABLE_NAME) = N'shop'
) AND NOT EXISTS (
  SELECT 1
  FROM vault_meta.table_layouts
  WHERE table_name = N'vault.shop'
    AND layout = N'280726927f1a944e'
    AND migration = (
      SELECT max(migration)
      FROM vault_meta.table_layouts
      WHERE table_name = N'vault.shop'
    )
)
  THROW 50000, N'The migration is stopped: the database has vault.shop already, and its columns or keys may be other than this model’s. Rename it and drop its views, or migrate from a project that has it as it was last loaded.', 1;

