-- A migration for SQL Server, written by Vaultwright.
-- Stop the loads and run this once. Then deploy the new ddl.sql and loads. It is one transaction.
-- vault.thing (additive): It is renamed from vault.item.
-- vault.thing (additive): The column hk_item is renamed to hk_thing.
-- vault.info (additive): The column dv_load_end_date TIMESTAMP is added.
-- vault.info (additive): The column age INTEGER is added.
-- vault.info (additive): The column hk_item is renamed to hk_thing.
-- vault.info (additive): The column colour is renamed to shade.
-- vault.info (additive): The column shade goes from VARCHAR(10) to VARCHAR(20).
-- vault.info (additive): Its comment changes.
-- vault.info (changes a diff hash): Versions are compared by a hash with age added. Stored ones are hashed again.
-- feed (additive): The field age INTEGER is added.
-- feed (additive): The field colour goes from VARCHAR(10) to VARCHAR(20).

SET XACT_ABORT, NOCOUNT, ANSI_WARNINGS, ANSI_NULLS, CONCAT_NULL_YIELDS_NULL ON;
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
DECLARE @lock INT;
BEGIN TRY
BEGIN TRANSACTION;

-- Note the layouts, for a later model that has one of these tables again
INSERT INTO vault_meta.table_layouts (
  migration,
  table_name,
  layout
)
SELECT
  migration,
  table_name,
  layout
FROM (
  SELECT
    N'vault.thing' AS table_name,
    N'0899d68bfdc690b8' AS layout
  UNION ALL
  SELECT
    N'vault.info' AS table_name,
    N'4c61d0a1276aece2' AS layout
  UNION ALL
  SELECT
    N'landing.feed' AS table_name,
    N'1a3684c07fb19392' AS layout
) AS noted
CROSS JOIN (
  SELECT coalesce(max(migration), 0) + 1 AS migration
  FROM vault_meta.table_layouts
) AS this;

-- Rename vault.item to vault.thing
EXEC sys.sp_rename N'vault.item', N'thing', N'OBJECT';

-- Rename vault.thing.hk_item to hk_thing
EXEC (N'EXEC sys.sp_rename N''vault.thing.hk_item'', N''hk_thing'', N''COLUMN''');

-- Rename vault.info.hk_item to hk_thing
EXEC (N'EXEC sys.sp_rename N''vault.info.hk_item'', N''hk_thing'', N''COLUMN''');

-- Rename vault.info.colour to shade
EXEC (N'EXEC sys.sp_rename N''vault.info.colour'', N''shade'', N''COLUMN''');

-- Widen vault.info.shade from VARCHAR(10) to VARCHAR(20)
EXEC (N'ALTER TABLE vault.info ALTER COLUMN shade NVARCHAR(20) NULL');

-- Add dv_load_end_date, age to vault.info
EXEC (N'ALTER TABLE vault.info ADD dv_load_end_date DATETIME2(6) NULL');
EXEC (N'ALTER TABLE vault.info ADD age INTEGER NULL');

-- Widen landing.feed.colour from VARCHAR(10) to VARCHAR(20)
EXEC (N'ALTER TABLE landing.feed ALTER COLUMN colour NVARCHAR(20) NULL');

-- Add age to landing.feed
EXEC (N'ALTER TABLE landing.feed ADD age INTEGER NULL');

-- Write the comments of vault.info
EXEC (N'IF EXISTS (SELECT 1 FROM sys.fn_listextendedproperty(N''MS_Description'', N''SCHEMA'', N''vault'', N''TABLE'', N''info'', NULL, NULL))
  EXEC sys.sp_dropextendedproperty N''MS_Description'', N''SCHEMA'', N''vault'', N''TABLE'', N''info'', NULL, NULL');
EXEC (N'EXEC sys.sp_addextendedproperty N''MS_Description'', N''What is known'', N''SCHEMA'', N''vault'', N''TABLE'', N''info'', NULL, NULL');
EXEC (N'IF EXISTS (SELECT 1 FROM sys.fn_listextendedproperty(N''MS_Description'', N''SCHEMA'', N''vault'', N''TABLE'', N''info'', N''COLUMN'', N''age''))
  EXEC sys.sp_dropextendedproperty N''MS_Description'', N''SCHEMA'', N''vault'', N''TABLE'', N''info'', N''COLUMN'', N''age''');
EXEC (N'EXEC sys.sp_addextendedproperty N''MS_Description'', N''In years'', N''SCHEMA'', N''vault'', N''TABLE'', N''info'', N''COLUMN'', N''age''');

-- Write the comments of landing.feed
EXEC (N'IF EXISTS (SELECT 1 FROM sys.fn_listextendedproperty(N''MS_Description'', N''SCHEMA'', N''landing'', N''TABLE'', N''feed'', N''COLUMN'', N''age''))
  EXEC sys.sp_dropextendedproperty N''MS_Description'', N''SCHEMA'', N''landing'', N''TABLE'', N''feed'', N''COLUMN'', N''age''');
EXEC (N'EXEC sys.sp_addextendedproperty N''MS_Description'', N''In years'', N''SCHEMA'', N''landing'', N''TABLE'', N''feed'', N''COLUMN'', N''age''');

-- Fill the new technical columns of vault.info
EXEC (N'UPDATE vault.info
SET
  dv_load_end_date = CAST(N''9999-12-31 00:00:00'' AS DATETIME2(6))
WHERE 1 = 1');

-- End each version of vault.info where the next one begins
EXEC (N'UPDATE target
SET
  dv_load_end_date = source.xvw_next_date
FROM vault.info AS target
CROSS JOIN (
  SELECT
    hk_thing AS xvw_key,
    dv_load_date AS xvw_load_date,
    lead(dv_load_date) OVER (PARTITION BY hk_thing ORDER BY dv_load_date) AS xvw_next_date
  FROM vault.info
  GROUP BY hk_thing, dv_load_date
) AS source
WHERE target.hk_thing = source.xvw_key
  AND target.dv_load_date = source.xvw_load_date
  AND source.xvw_next_date IS NOT NULL');

-- Hash the stored versions of vault.info again
EXEC (N'UPDATE target
SET
  hd_info = source.xvw_new_hash
FROM vault.info AS target
CROSS JOIN (
  SELECT
    stored.hk_thing AS xvw_key,
    stored.dv_load_date AS xvw_load_date,
    CAST(min(LOWER(CONVERT(NVARCHAR(64), HASHBYTES(''MD5'', CAST(concat_ws(
      N''|'',
      coalesce(CAST(CAST(stored.age AS NVARCHAR(MAX)) AS NVARCHAR(MAX)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8, N''\N''),
      coalesce(replace(replace(CAST(stored.shade AS NVARCHAR(MAX)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8, N''\'', N''\\''), N''|'', N''\|''), N''\N'')
    ) + N'''' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8) AS NCHAR(32)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8 AS xvw_new_hash
  FROM vault.info AS stored
  WHERE stored.hk_thing NOT IN (N''00000000000000000000000000000000'', N''ffffffffffffffffffffffffffffffff'')
    AND stored.hd_info <> N''00000000000000000000000000000000''
  GROUP BY stored.hk_thing, stored.dv_load_date, stored.hd_info
) AS source
WHERE target.hk_thing = source.xvw_key
  AND target.dv_load_date = source.xvw_load_date');

-- Carry the new names into vault_meta.loads.table_name
EXEC (N'UPDATE vault_meta.loads
SET
  table_name = CASE
    WHEN table_name = N''vault.item'' THEN N''vault.thing''
  END
WHERE table_name IN (N''vault.item'')');

-- Carry the new names into vault_meta.rejects.table_name
EXEC (N'UPDATE vault_meta.rejects
SET
  table_name = CASE
    WHEN table_name = N''vault.item'' THEN N''vault.thing''
  END
WHERE table_name IN (N''vault.item'')');

-- What holds now
EXEC (N'CREATE OR ALTER VIEW vault.info_current AS
SELECT
  stored.hk_thing,
  stored.hd_info,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.dv_is_deleted,
  stored.shade,
  stored.age
FROM vault.info AS stored
WHERE stored.hk_thing NOT IN (N''00000000000000000000000000000000'', N''ffffffffffffffffffffffffffffffff'')
  AND stored.dv_load_end_date = CAST(N''9999-12-31 00:00:00'' AS DATETIME2(6))
  AND NOT (stored.dv_is_deleted = 1)');

-- Every version, valid from dv_valid_from up to but not including dv_valid_to
EXEC (N'CREATE OR ALTER VIEW vault.info_history AS
SELECT
  stored.hk_thing,
  stored.hd_info,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.dv_is_deleted,
  stored.shade,
  stored.age,
  stored.dv_load_date AS dv_valid_from,
  stored.dv_load_end_date AS dv_valid_to
FROM vault.info AS stored
WHERE stored.hk_thing NOT IN (N''00000000000000000000000000000000'', N''ffffffffffffffffffffffffffffffff'')');

-- Require vault.info.dv_load_end_date
EXEC (N'ALTER TABLE vault.info ALTER COLUMN dv_load_end_date DATETIME2(6) NOT NULL');

COMMIT TRANSACTION;
END TRY
BEGIN CATCH
  IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;
  THROW;
END CATCH;
