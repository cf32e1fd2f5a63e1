-- Erases the personal values of one key of vault.item, for SQL Server. Written by Vaultwright.
-- It is one transaction.
-- The business key stays, as do the rows, their dates and their other columns.
-- Erase the person in the sources too, or the next delivery brings the values back.

SET XACT_ABORT, NOCOUNT, ANSI_WARNINGS, ANSI_NULLS, CONCAT_NULL_YIELDS_NULL ON;
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
DECLARE @lock INT;
BEGIN TRY
BEGIN TRANSACTION;

-- Wait for the loads that may hold the person
EXEC @lock = sys.sp_getapplock N'stage.feed_stage', 'Exclusive', 'Transaction', -1;
IF @lock < 0 THROW 50000, N'The load could not wait for another one. Run it again.', 1;

-- These are copies of the last delivery and its hashes, which each load makes anew
DROP TABLE IF EXISTS stage.feed_stage;

-- item: the keys of the person’s rows
SELECT found.xvw_key
INTO #xvw_item_erased
FROM (
  SELECT CAST(LOWER(CONVERT(NVARCHAR(64), HASHBYTES('MD5', CAST(coalesce(replace(replace(CAST(nullif(TRIM(CAST(N'it''s' AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), '') AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N') + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) AS NCHAR(32)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS xvw_key
) AS found
WHERE found.xvw_key NOT IN (N'00000000000000000000000000000000', N'ffffffffffffffffffffffffffffffff');

-- landing.feed: erase the values
UPDATE landing.feed
SET
  name = NULL
WHERE CAST(LOWER(CONVERT(NVARCHAR(64), HASHBYTES('MD5', CAST(coalesce(replace(replace(CAST(nullif(TRIM(CAST(id AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), '') AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N') + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) AS NCHAR(32)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 IN (SELECT xvw_key FROM #xvw_item_erased);

-- feed: the same in its rejects, whichever table rejected the row
UPDATE target
SET
  row_values = N'{' + concat_ws(
    N', ',
    N'"id": ' + coalesce(N'"' + STRING_ESCAPE((SELECT xvw_value FROM OPENJSON(target.row_values) WITH (xvw_value NVARCHAR(MAX) N'$."id"')), 'json') + N'"', N'null'),
    N'"name": ' + coalesce(N'"' + STRING_ESCAPE(CAST(NULL AS NVARCHAR(MAX)), 'json') + N'"', N'null')
  ) + N'}'
FROM vault_meta.rejects AS target
CROSS JOIN (
  SELECT DISTINCT xvw_row_values
  FROM (
    SELECT
      row_values + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS xvw_row_values,
      CAST((SELECT xvw_value FROM OPENJSON(row_values) WITH (xvw_value NVARCHAR(MAX) N'$."id"')) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS id
    FROM vault_meta.rejects
    WHERE pipeline = N'feed'
  ) AS xvw_rejected
  WHERE CAST(LOWER(CONVERT(NVARCHAR(64), HASHBYTES('MD5', CAST(coalesce(replace(replace(CAST(nullif(TRIM(CAST(id AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), '') AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N') + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) AS NCHAR(32)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 IN (SELECT xvw_key FROM #xvw_item_erased)
) AS source
WHERE target.pipeline = N'feed'
  AND target.row_values + N'' COLLATE Latin1_General_100_BIN2_UTF8 = source.xvw_row_values;

-- info: hash each version as it will be, since a hash can be matched with a guess
UPDATE target
SET
  hd_info = source.xvw_new_hash
FROM vault.info AS target
CROSS JOIN (
  SELECT
    stored.hk_item AS xvw_key,
    stored.dv_load_date AS xvw_load_date,
    stored.hd_info AS xvw_old_hash,
    CAST(min(LOWER(CONVERT(NVARCHAR(64), HASHBYTES('MD5', CAST(coalesce(replace(replace(CAST(CAST(NULL AS NVARCHAR(MAX)) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N') + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) AS NCHAR(32)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS xvw_new_hash
  FROM vault.info AS stored
  WHERE stored.hk_item IN (SELECT xvw_key FROM #xvw_item_erased)
  GROUP BY stored.hk_item, stored.dv_load_date, stored.hd_info
) AS source
WHERE target.hk_item = source.xvw_key
  AND target.dv_load_date = source.xvw_load_date
  AND source.xvw_old_hash <> N'00000000000000000000000000000000';

-- info: erase the values
UPDATE vault.info
SET
  name = NULL
WHERE hk_item IN (SELECT xvw_key FROM #xvw_item_erased);

DROP TABLE #xvw_item_erased;

COMMIT TRANSACTION;
END TRY
BEGIN CATCH
  IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;
  THROW;
END CATCH;

-- Any row here names a column that may hold the person, and is NOT erased
SELECT
  c.TABLE_SCHEMA AS kept_schema,
  c.TABLE_NAME AS kept_table,
  c.COLUMN_NAME AS not_erased
FROM INFORMATION_SCHEMA.COLUMNS AS c
JOIN INFORMATION_SCHEMA.TABLES AS t
  ON t.TABLE_SCHEMA = c.TABLE_SCHEMA
    AND t.TABLE_NAME = c.TABLE_NAME
WHERE lower(c.TABLE_SCHEMA) = N'vault'
  AND t.TABLE_TYPE <> 'VIEW'
  AND (lower(c.COLUMN_NAME) IN (N'name') OR (lower(c.TABLE_NAME) IN (N'info') AND left(lower(c.COLUMN_NAME), 4) <> N'xvw_'))
  AND lower(c.TABLE_NAME) + N'.' + lower(c.COLUMN_NAME) NOT IN (N'info.hk_item', N'info.hd_info', N'info.dv_load_date', N'info.dv_load_id', N'info.dv_record_source', N'info.dv_is_deleted', N'info.name')
UNION ALL
SELECT
  c.TABLE_SCHEMA AS kept_schema,
  c.TABLE_NAME AS kept_table,
  c.COLUMN_NAME AS not_erased
FROM INFORMATION_SCHEMA.COLUMNS AS c
JOIN INFORMATION_SCHEMA.TABLES AS t
  ON t.TABLE_SCHEMA = c.TABLE_SCHEMA
    AND t.TABLE_NAME = c.TABLE_NAME
WHERE lower(c.TABLE_SCHEMA) = N'landing'
  AND t.TABLE_TYPE <> 'VIEW'
  AND lower(c.COLUMN_NAME) IN (N'name')
  AND lower(c.TABLE_NAME) + N'.' + lower(c.COLUMN_NAME) NOT IN (N'feed.name')
UNION ALL
SELECT
  c.TABLE_SCHEMA AS kept_schema,
  c.TABLE_NAME AS kept_table,
  c.COLUMN_NAME AS not_erased
FROM INFORMATION_SCHEMA.COLUMNS AS c
JOIN INFORMATION_SCHEMA.TABLES AS t
  ON t.TABLE_SCHEMA = c.TABLE_SCHEMA
    AND t.TABLE_NAME = c.TABLE_NAME
WHERE lower(c.TABLE_SCHEMA) = N'stage'
  AND t.TABLE_TYPE <> 'VIEW'
  AND lower(c.COLUMN_NAME) IN (N'name')
  AND lower(c.TABLE_NAME) NOT IN (N'feed_stage');

IF EXISTS (
  SELECT
    c.TABLE_SCHEMA AS kept_schema,
    c.TABLE_NAME AS kept_table,
    c.COLUMN_NAME AS not_erased
  FROM INFORMATION_SCHEMA.COLUMNS AS c
  JOIN INFORMATION_SCHEMA.TABLES AS t
    ON t.TABLE_SCHEMA = c.TABLE_SCHEMA
      AND t.TABLE_NAME = c.TABLE_NAME
  WHERE lower(c.TABLE_SCHEMA) = N'vault'
    AND t.TABLE_TYPE <> 'VIEW'
    AND (lower(c.COLUMN_NAME) IN (N'name') OR (lower(c.TABLE_NAME) IN (N'info') AND left(lower(c.COLUMN_NAME), 4) <> N'xvw_'))
    AND lower(c.TABLE_NAME) + N'.' + lower(c.COLUMN_NAME) NOT IN (N'info.hk_item', N'info.hd_info', N'info.dv_load_date', N'info.dv_load_id', N'info.dv_record_source', N'info.dv_is_deleted', N'info.name')
  UNION ALL
  SELECT
    c.TABLE_SCHEMA AS kept_schema,
    c.TABLE_NAME AS kept_table,
    c.COLUMN_NAME AS not_erased
  FROM INFORMATION_SCHEMA.COLUMNS AS c
  JOIN INFORMATION_SCHEMA.TABLES AS t
    ON t.TABLE_SCHEMA = c.TABLE_SCHEMA
      AND t.TABLE_NAME = c.TABLE_NAME
  WHERE lower(c.TABLE_SCHEMA) = N'landing'
    AND t.TABLE_TYPE <> 'VIEW'
    AND lower(c.COLUMN_NAME) IN (N'name')
    AND lower(c.TABLE_NAME) + N'.' + lower(c.COLUMN_NAME) NOT IN (N'feed.name')
  UNION ALL
  SELECT
    c.TABLE_SCHEMA AS kept_schema,
    c.TABLE_NAME AS kept_table,
    c.COLUMN_NAME AS not_erased
  FROM INFORMATION_SCHEMA.COLUMNS AS c
  JOIN INFORMATION_SCHEMA.TABLES AS t
    ON t.TABLE_SCHEMA = c.TABLE_SCHEMA
      AND t.TABLE_NAME = c.TABLE_NAME
  WHERE lower(c.TABLE_SCHEMA) = N'stage'
    AND t.TABLE_TYPE <> 'VIEW'
    AND lower(c.COLUMN_NAME) IN (N'name')
    AND lower(c.TABLE_NAME) NOT IN (N'feed_stage')
)
  THROW 50000, N'The erasure is committed but NOT complete: the columns that the query before this one lists may hold the person. Drop them, or run vaultwright migrate again for the migration that left them, with their fields marked as personal.', 1;
