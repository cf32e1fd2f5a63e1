-- The vault for SQL Server, written by Vaultwright. It is safe to run again.

IF SCHEMA_ID(N'landing') IS NULL EXEC (N'CREATE SCHEMA landing');
IF SCHEMA_ID(N'stage') IS NULL EXEC (N'CREATE SCHEMA stage');
IF SCHEMA_ID(N'vault') IS NULL EXEC (N'CREATE SCHEMA vault');
IF SCHEMA_ID(N'vault_meta') IS NULL EXEC (N'CREATE SCHEMA vault_meta');

-- Numbers the loads
IF OBJECT_ID(N'vault_meta.load_ids') IS NULL CREATE SEQUENCE vault_meta.load_ids AS BIGINT START WITH 1;

-- The time that a text spells with at most so many decimals, or NULL
EXEC (N'CREATE OR ALTER FUNCTION vault_meta.read_time(@x NVARCHAR(MAX), @digits INT)
RETURNS TIME(6) WITH RETURNS NULL ON NULL INPUT AS
BEGIN
  IF @x COLLATE Latin1_General_100_BIN2_UTF8 LIKE ''%[^0-9:.]%'' RETURN NULL;
  IF @x LIKE ''[0-9][0-9]:[0-9][0-9]'' OR @x LIKE ''[0-9][0-9]:[0-9][0-9]:[0-9][0-9]''
    OR @x LIKE ''[0-9][0-9]:[0-9][0-9]:[0-9][0-9].[0-9]%''
      AND SUBSTRING(@x, 10 + @digits, LEN(@x)) NOT LIKE ''%[^0]%''
    RETURN TRY_CAST(LEFT(@x, 15) AS TIME(6));
  RETURN NULL;
END');

-- The same for a timestamp, which is in UTC unless it has an offset
EXEC (N'CREATE OR ALTER FUNCTION vault_meta.read_timestamp(@x NVARCHAR(MAX), @digits INT)
RETURNS DATETIMEOFFSET(6) WITH RETURNS NULL ON NULL INPUT AS
BEGIN
  IF LEN(@x) = 10 SET @x += '' 00:00'';
  IF @x COLLATE Latin1_General_100_BIN2_UTF8 NOT LIKE ''[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9][ T]%'' RETURN NULL;
  DECLARE @rest NVARCHAR(MAX) = SUBSTRING(@x, 12, LEN(@x));
  DECLARE @cut BIGINT = PATINDEX(''%[-+Z]%'', @rest COLLATE Latin1_General_100_BIN2_UTF8 + ''Z'');
  DECLARE @time TIME(6) = vault_meta.read_time(LEFT(@rest, @cut - 1), @digits);
  DECLARE @zone NVARCHAR(7) = SUBSTRING(@rest, @cut, 7);
  SET @zone = CASE
    WHEN @zone COLLATE Latin1_General_100_BIN2_UTF8 IN ('''', ''Z'') THEN ''+00:00''
    WHEN @zone LIKE ''[-+][0-9][0-9]'' THEN @zone + '':00''
    WHEN @zone LIKE ''[-+][0-9][0-9][0-9][0-9]'' THEN STUFF(@zone, 4, 0, '':'')
    WHEN @zone LIKE ''[-+][0-9][0-9]:[0-9][0-9]'' THEN @zone
  END;
  IF @time IS NULL OR @zone IS NULL RETURN NULL;
  RETURN TRY_CAST(LEFT(@x, 10) + ''T'' + CONVERT(NVARCHAR(15), @time, 121) + @zone AS DATETIMEOFFSET(6));
END');

IF OBJECT_ID(N'vault_meta.loads') IS NULL
BEGIN
  CREATE TABLE vault_meta.loads (
    load_id BIGINT NOT NULL,
    pipeline NVARCHAR(MAX) NOT NULL,
    load_date DATETIME2(6) NOT NULL,
    table_name NVARCHAR(MAX) NOT NULL,
    rows_read BIGINT NOT NULL,
    rows_inserted BIGINT NOT NULL,
    rows_rejected BIGINT NOT NULL
  );
  EXEC sys.sp_addextendedproperty N'MS_Description', N'One row for each load and table. Load dates are in UTC.', N'SCHEMA', N'vault_meta', N'TABLE', N'loads', NULL, NULL;
END;

IF OBJECT_ID(N'vault_meta.rejects') IS NULL
BEGIN
  CREATE TABLE vault_meta.rejects (
    load_id BIGINT NOT NULL,
    pipeline NVARCHAR(MAX) NOT NULL,
    table_name NVARCHAR(MAX) NOT NULL,
    reason NVARCHAR(MAX) NOT NULL,
    row_values NVARCHAR(MAX) NOT NULL
  );
  EXEC sys.sp_addextendedproperty N'MS_Description', N'Each row that could not be loaded, with its values as JSON.', N'SCHEMA', N'vault_meta', N'TABLE', N'rejects', NULL, NULL;
END;

IF INDEXPROPERTY(OBJECT_ID(N'vault_meta.rejects'), N'rejects_ix', 'IndexID') IS NULL
  CREATE INDEX rejects_ix ON vault_meta.rejects (load_id);

IF OBJECT_ID(N'vault_meta.table_layouts') IS NULL
BEGIN
  CREATE TABLE vault_meta.table_layouts (
    migration BIGINT NOT NULL,
    table_name NVARCHAR(MAX) NOT NULL,
    layout NVARCHAR(MAX) NOT NULL
  );
  EXEC sys.sp_addextendedproperty N'MS_Description', N'A fingerprint of the columns and keys of each table that a migration has touched.', N'SCHEMA', N'vault_meta', N'TABLE', N'table_layouts', NULL, NULL;
END;

-- Each run. A row counts once for each table that stores or rejects it
EXEC (N'CREATE OR ALTER VIEW vault_meta.load_metrics AS
SELECT
  load_id,
  pipeline,
  load_date,
  max(rows_read) AS rows_read,
  sum(rows_inserted) AS rows_inserted,
  sum(rows_rejected) AS rows_rejected
FROM vault_meta.loads
GROUP BY load_id, pipeline, load_date');

-- The rejects by pipeline, table and reason
EXEC (N'CREATE OR ALTER VIEW vault_meta.reject_summary AS
SELECT
  rejected.pipeline,
  rejected.table_name,
  rejected.reason,
  count(*) AS rows_rejected,
  count(DISTINCT rejected.load_id) AS load_count,
  min(run.load_date) AS first_seen,
  max(run.load_date) AS last_seen
FROM vault_meta.rejects AS rejected
LEFT JOIN vault_meta.load_metrics AS run
  ON run.load_id = rejected.load_id
    AND run.pipeline = rejected.pipeline
GROUP BY rejected.pipeline, rejected.table_name, rejected.reason');

-- Where a delivery of feed lands
IF OBJECT_ID(N'landing.feed') IS NULL
BEGIN
  CREATE TABLE landing.feed (
    code NVARCHAR(MAX),
    label NVARCHAR(MAX)
  );
END;

-- Reference table vault.kept
IF OBJECT_ID(N'vault.kept') IS NULL
BEGIN
  CREATE TABLE vault.kept (
    rh_kept NCHAR(32) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    dv_load_date DATETIME2(6) NOT NULL,
    dv_load_id BIGINT NOT NULL,
    dv_record_source NVARCHAR(255) NOT NULL,
    dv_load_end_date DATETIME2(6) NOT NULL,
    code NVARCHAR(MAX),
    label NVARCHAR(MAX)
  );
END;

-- What holds now
EXEC (N'CREATE OR ALTER VIEW vault.kept_current AS
SELECT
  stored.rh_kept,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.code,
  stored.label
FROM vault.kept AS stored
WHERE stored.dv_load_end_date = CAST(N''9999-12-31 00:00:00'' AS DATETIME2(6))');

-- Every version, valid from dv_valid_from up to but not including dv_valid_to
EXEC (N'CREATE OR ALTER VIEW vault.kept_history AS
SELECT
  stored.rh_kept,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.code,
  stored.label,
  stored.dv_load_date AS dv_valid_from,
  stored.dv_load_end_date AS dv_valid_to
FROM vault.kept AS stored');

-- Reference table vault.plain
IF OBJECT_ID(N'vault.plain') IS NULL
BEGIN
  CREATE TABLE vault.plain (
    dv_load_date DATETIME2(6) NOT NULL,
    dv_load_id BIGINT NOT NULL,
    dv_record_source NVARCHAR(255) NOT NULL,
    code NVARCHAR(MAX),
    label NVARCHAR(MAX)
  );
END;

EXEC sys.sp_set_session_context N'vaultwright_load_date', N'2024-01-31 06:00:00';

-- Loads feed from landing.feed, for SQL Server. Written by Vaultwright.

SET XACT_ABORT, NOCOUNT, ANSI_WARNINGS, ANSI_NULLS, CONCAT_NULL_YIELDS_NULL ON;
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
DECLARE @lock INT;
BEGIN TRY
BEGIN TRANSACTION;

-- Wait for other loads of this stage and these histories, so that load dates stay in order
EXEC @lock = sys.sp_getapplock N'stage.feed_stage', 'Exclusive', 'Transaction', -1;
IF @lock < 0 THROW 50000, N'The load could not wait for another one. Run it again.', 1;
EXEC @lock = sys.sp_getapplock N'vault.kept', 'Exclusive', 'Transaction', -1;
IF @lock < 0 THROW 50000, N'The load could not wait for another one. Run it again.', 1;
EXEC @lock = sys.sp_getapplock N'vault.plain', 'Exclusive', 'Transaction', -1;
IF @lock < 0 THROW 50000, N'The load could not wait for another one. Run it again.', 1;

-- Take the load date once
SELECT
  NEXT VALUE FOR vault_meta.load_ids AS load_id,
  coalesce(
    CAST(CAST(SESSION_CONTEXT(N'vaultwright_load_date') AS NVARCHAR(40)) AS DATETIME2(6)),
    CAST(SYSUTCDATETIME() AS DATETIME2(6))
  ) AS load_date
INTO #xvw_run;

IF EXISTS (
  SELECT 1
  FROM vault_meta.loads AS earlier
  WHERE earlier.pipeline = N'feed'
    AND earlier.load_date >= (SELECT load_date FROM #xvw_run)
)
  THROW 50000, N'The load of feed is stopped: its load date is not after the last one. Give a later one.', 1;

-- Stage the delivery with its hashes
DROP TABLE IF EXISTS stage.feed_stage;
WITH xvw_delivery AS (
  SELECT
    code,
    label
  FROM landing.feed AS xvw_source
),
xvw_typed AS (
  -- Keys trimmed, and values in the types of their columns
  SELECT
    *,
    CAST(code AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS code_value,
    CAST(label AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS label_value
  FROM xvw_delivery
)
SELECT
  LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA2_256', CAST(concat_ws(
    N'|',
    coalesce(replace(replace(CAST(code_value AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N'),
    coalesce(replace(replace(CAST(label_value AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N')
  ) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS plain_content,
  LOWER(CONVERT(NVARCHAR(64), HASHBYTES('MD5', CAST(concat_ws(
    N'|',
    coalesce(replace(replace(CAST(code_value AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N'),
    coalesce(replace(replace(CAST(label_value AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N')
  ) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS rh_kept,
  xvw_typed.*
INTO stage.feed_stage
FROM xvw_typed;

IF NOT EXISTS (
  SELECT 1
  FROM stage.feed_stage
)
  THROW 50000, N'The load of feed is stopped: the delivery is empty, and here absence means deletion. Nothing was changed.', 1;

-- plain: the distinct rows of the delivery
WITH delivered AS (
  SELECT
    plain_content AS xvw_identity,
    code_value AS code,
    label_value AS label
  FROM stage.feed_stage
),
ranked AS (
  SELECT
    *,
    row_number() OVER (PARTITION BY xvw_identity ORDER BY xvw_identity) AS xvw_rank
  FROM delivered
)
SELECT *
INTO #xvw_plain_rows
FROM ranked
WHERE xvw_rank = 1;

-- plain: those that are new
SELECT *
INTO #xvw_plain_new
FROM #xvw_plain_rows AS delivered
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.plain AS target
  WHERE LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA2_256', CAST(concat_ws(
    N'|',
    coalesce(replace(replace(CAST(target.code AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N'),
    coalesce(replace(replace(CAST(target.label AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N')
  ) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 = delivered.xvw_identity
);

-- plain: the stored rows that the delivery lacks
SELECT DISTINCT LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA2_256', CAST(concat_ws(
  N'|',
  coalesce(replace(replace(CAST(target.code AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N'),
  coalesce(replace(replace(CAST(target.label AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N')
) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS xvw_identity
INTO #xvw_plain_missing
FROM vault.plain AS target
WHERE NOT EXISTS (
  SELECT 1
  FROM #xvw_plain_rows AS delivered
  WHERE LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA2_256', CAST(concat_ws(
    N'|',
    coalesce(replace(replace(CAST(target.code AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N'),
    coalesce(replace(replace(CAST(target.label AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N')
  ) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 = delivered.xvw_identity
);

-- kept: the distinct rows of the delivery
WITH delivered AS (
  SELECT
    plain_content AS xvw_identity,
    rh_kept AS xvw_hash,
    code_value AS code,
    label_value AS label
  FROM stage.feed_stage
),
ranked AS (
  SELECT
    *,
    row_number() OVER (PARTITION BY xvw_identity ORDER BY xvw_identity) AS xvw_rank
  FROM delivered
)
SELECT *
INTO #xvw_kept_rows
FROM ranked
WHERE xvw_rank = 1;

-- kept: those that are new
SELECT *
INTO #xvw_kept_new
FROM #xvw_kept_rows AS delivered
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.kept AS target
  WHERE target.dv_load_end_date = CAST(N'9999-12-31 00:00:00' AS DATETIME2(6))
    AND LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA2_256', CAST(concat_ws(
      N'|',
      coalesce(replace(replace(CAST(target.code AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N'),
      coalesce(replace(replace(CAST(target.label AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N')
    ) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 = delivered.xvw_identity
);

-- kept: the stored rows that the delivery lacks
SELECT DISTINCT LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA2_256', CAST(concat_ws(
  N'|',
  coalesce(replace(replace(CAST(target.code AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N'),
  coalesce(replace(replace(CAST(target.label AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N')
) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS xvw_identity
INTO #xvw_kept_missing
FROM vault.kept AS target
WHERE target.dv_load_end_date = CAST(N'9999-12-31 00:00:00' AS DATETIME2(6))
  AND NOT EXISTS (
    SELECT 1
    FROM #xvw_kept_rows AS delivered
    WHERE LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA2_256', CAST(concat_ws(
      N'|',
      coalesce(replace(replace(CAST(target.code AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N'),
      coalesce(replace(replace(CAST(target.label AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N')
    ) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 = delivered.xvw_identity
  );

IF EXISTS (
  SELECT 1
  FROM vault.kept AS target
  WHERE target.dv_load_end_date = CAST(N'9999-12-31 00:00:00' AS DATETIME2(6))
    AND EXISTS (
      SELECT 1
      FROM #xvw_kept_missing AS missing
      WHERE LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA2_256', CAST(concat_ws(
        N'|',
        coalesce(replace(replace(CAST(target.code AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N'),
        coalesce(replace(replace(CAST(target.label AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N')
      ) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 = missing.xvw_identity
    )
    AND target.dv_load_date >= (SELECT load_date FROM #xvw_run)
)
  THROW 50000, N'The load of feed is stopped: vault.kept has rows that are not older than its load date. Give a later one.', 1;

-- plain: remove the missing rows
DELETE target
FROM vault.plain AS target
WHERE EXISTS (
  SELECT 1
  FROM #xvw_plain_missing AS missing
  WHERE LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA2_256', CAST(concat_ws(
    N'|',
    coalesce(replace(replace(CAST(target.code AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N'),
    coalesce(replace(replace(CAST(target.label AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N')
  ) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 = missing.xvw_identity
);

-- plain: insert the new rows
INSERT INTO vault.plain (
  dv_load_date,
  dv_load_id,
  dv_record_source,
  code,
  label
)
SELECT
  (SELECT load_date FROM #xvw_run),
  (SELECT load_id FROM #xvw_run),
  N'feed',
  added.code,
  added.label
FROM #xvw_plain_new AS added;

-- kept: end the missing rows
UPDATE target
SET
  dv_load_end_date = source.xvw_end
FROM vault.kept AS target
CROSS JOIN (
  SELECT
    *,
    (SELECT load_date FROM #xvw_run) AS xvw_end
  FROM #xvw_kept_missing
) AS source
WHERE target.dv_load_end_date = CAST(N'9999-12-31 00:00:00' AS DATETIME2(6))
  AND LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA2_256', CAST(concat_ws(
    N'|',
    coalesce(replace(replace(CAST(target.code AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N'),
    coalesce(replace(replace(CAST(target.label AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N')
  ) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 = source.xvw_identity;

-- kept: insert the new rows
INSERT INTO vault.kept (
  rh_kept,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  dv_load_end_date,
  code,
  label
)
SELECT
  CAST(added.xvw_hash AS NCHAR(32)) + N'' COLLATE Latin1_General_100_BIN2_UTF8,
  (SELECT load_date FROM #xvw_run),
  (SELECT load_id FROM #xvw_run),
  N'feed',
  CAST(N'9999-12-31 00:00:00' AS DATETIME2(6)),
  added.code,
  added.label
FROM #xvw_kept_new AS added;

-- Record the run
WITH counts AS (
  SELECT
    N'vault.plain' AS table_name,
    CAST((SELECT count(*) FROM #xvw_plain_new) AS BIGINT) AS rows_inserted
  UNION ALL
  SELECT
    N'vault.kept' AS table_name,
    CAST((SELECT count(*) FROM #xvw_kept_new) AS BIGINT) AS rows_inserted
),
rejected AS (
  SELECT
    table_name,
    count(*) AS rows_rejected
  FROM vault_meta.rejects
  WHERE load_id = (SELECT load_id FROM #xvw_run)
    AND pipeline = N'feed'
  GROUP BY table_name
)
INSERT INTO vault_meta.loads (
  load_id,
  pipeline,
  load_date,
  table_name,
  rows_read,
  rows_inserted,
  rows_rejected
)
SELECT
  run.load_id,
  N'feed',
  run.load_date,
  counts.table_name,
  (SELECT count(*) FROM stage.feed_stage),
  counts.rows_inserted,
  coalesce(rejected.rows_rejected, 0)
FROM counts
CROSS JOIN #xvw_run AS run
LEFT JOIN rejected
  ON rejected.table_name = counts.table_name;

DROP TABLE #xvw_run;
DROP TABLE #xvw_plain_rows;
DROP TABLE #xvw_plain_new;
DROP TABLE #xvw_plain_missing;
DROP TABLE #xvw_kept_rows;
DROP TABLE #xvw_kept_new;
DROP TABLE #xvw_kept_missing;
DROP TABLE stage.feed_stage;

COMMIT TRANSACTION;
END TRY
BEGIN CATCH
  IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;
  THROW;
END CATCH;
