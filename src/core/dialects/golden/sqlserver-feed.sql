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
    id NVARCHAR(10),
    colour NVARCHAR(10),
    seq INTEGER,
    op NCHAR(1)
  );
END;

-- Hub vault.item
IF OBJECT_ID(N'vault.item') IS NULL
BEGIN
  CREATE TABLE vault.item (
    hk_item NCHAR(32) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    dv_load_date DATETIME2(6) NOT NULL,
    dv_load_id BIGINT NOT NULL,
    dv_record_source NVARCHAR(255) NOT NULL,
    id NVARCHAR(10),
    seq INTEGER,
    PRIMARY KEY NONCLUSTERED (hk_item)
  );
END;

-- The ghost row for NULL keys
INSERT INTO vault.item (
  hk_item,
  dv_load_date,
  dv_load_id,
  dv_record_source
)
SELECT
  N'00000000000000000000000000000000',
  CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)),
  0,
  N'SYSTEM'
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.item
  WHERE hk_item = N'00000000000000000000000000000000'
);

-- The ghost row for unknown keys
INSERT INTO vault.item (
  hk_item,
  dv_load_date,
  dv_load_id,
  dv_record_source
)
SELECT
  N'ffffffffffffffffffffffffffffffff',
  CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)),
  0,
  N'SYSTEM'
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.item
  WHERE hk_item = N'ffffffffffffffffffffffffffffffff'
);

-- Satellite vault.info
IF OBJECT_ID(N'vault.info') IS NULL
BEGIN
  CREATE TABLE vault.info (
    hk_item NCHAR(32) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    hd_info NCHAR(32) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    dv_load_date DATETIME2(6) NOT NULL,
    dv_load_id BIGINT NOT NULL,
    dv_record_source NVARCHAR(255) NOT NULL,
    dv_is_deleted BIT NOT NULL,
    dv_load_end_date DATETIME2(6) NOT NULL,
    colour NVARCHAR(10),
    seq INTEGER,
    PRIMARY KEY NONCLUSTERED (hk_item, dv_load_date)
  );
END;

-- The ghost row for NULL keys
INSERT INTO vault.info (
  hk_item,
  hd_info,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  dv_is_deleted,
  dv_load_end_date
)
SELECT
  N'00000000000000000000000000000000',
  N'00000000000000000000000000000000',
  CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)),
  0,
  N'SYSTEM',
  0,
  CAST(N'9999-12-31 00:00:00' AS DATETIME2(6))
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.info
  WHERE hk_item = N'00000000000000000000000000000000'
);

-- The ghost row for unknown keys
INSERT INTO vault.info (
  hk_item,
  hd_info,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  dv_is_deleted,
  dv_load_end_date
)
SELECT
  N'ffffffffffffffffffffffffffffffff',
  N'00000000000000000000000000000000',
  CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)),
  0,
  N'SYSTEM',
  0,
  CAST(N'9999-12-31 00:00:00' AS DATETIME2(6))
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.info
  WHERE hk_item = N'ffffffffffffffffffffffffffffffff'
);

-- What holds now
EXEC (N'CREATE OR ALTER VIEW vault.info_current AS
SELECT
  stored.hk_item,
  stored.hd_info,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.dv_is_deleted,
  stored.colour,
  stored.seq
FROM vault.info AS stored
WHERE stored.hk_item NOT IN (N''00000000000000000000000000000000'', N''ffffffffffffffffffffffffffffffff'')
  AND stored.dv_load_end_date = CAST(N''9999-12-31 00:00:00'' AS DATETIME2(6))
  AND NOT (stored.dv_is_deleted = 1)');

-- Every version, valid from dv_valid_from up to but not including dv_valid_to
EXEC (N'CREATE OR ALTER VIEW vault.info_history AS
SELECT
  stored.hk_item,
  stored.hd_info,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.dv_is_deleted,
  stored.colour,
  stored.seq,
  stored.dv_load_date AS dv_valid_from,
  stored.dv_load_end_date AS dv_valid_to
FROM vault.info AS stored
WHERE stored.hk_item NOT IN (N''00000000000000000000000000000000'', N''ffffffffffffffffffffffffffffffff'')');

-- How far feed has come for each key of vault.info
IF OBJECT_ID(N'vault_meta.info_sequence_a40c5de9') IS NULL
BEGIN
  CREATE TABLE vault_meta.info_sequence_a40c5de9 (
    xvw_key NCHAR(32) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    xvw_sequence INTEGER NOT NULL,
    xvw_hash NCHAR(32) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    xvw_is_deleted SMALLINT NOT NULL
  );
END;

IF INDEXPROPERTY(OBJECT_ID(N'vault_meta.info_sequence_a40c5de9'), N'info_sequence_a40c5de9_ix', 'IndexID') IS NULL
  CREATE INDEX info_sequence_a40c5de9_ix ON vault_meta.info_sequence_a40c5de9 (xvw_key);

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
EXEC @lock = sys.sp_getapplock N'vault.info', 'Exclusive', 'Transaction', -1;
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
    id,
    colour,
    seq,
    op
  FROM landing.feed AS xvw_source
),
xvw_typed AS (
  -- Keys trimmed, and values in the types of their columns
  SELECT
    *,
    CAST(nullif(TRIM(CAST(id AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), '') AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS id_key,
    CAST(colour AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS colour_value
  FROM xvw_delivery
)
SELECT
  coalesce(min(CASE WHEN NOT upper(coalesce(TRIM(RTRIM(CAST(op AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)), '')) IN (upper(N'B')) THEN seq END) OVER (PARTITION BY CASE WHEN seq IS NULL THEN 1 ELSE 0 END ORDER BY seq DESC), seq) AS sequence,
  CAST(CASE
    WHEN id_key IS NULL THEN N'00000000000000000000000000000000'
    ELSE LOWER(CONVERT(NVARCHAR(64), HASHBYTES('MD5', CAST(coalesce(replace(replace(CAST(id_key AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N') + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2))
  END AS NCHAR(32)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS hk_item,
  LOWER(CONVERT(NVARCHAR(64), HASHBYTES('MD5', CAST(coalesce(replace(replace(CAST(colour_value AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N') + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS hd_info,
  xvw_typed.*
INTO stage.feed_stage
FROM xvw_typed;

-- info: the latest stored version of each key concerned
WITH stored AS (
  SELECT
    stored.hk_item AS xvw_key,
    stored.dv_load_date AS xvw_load_date,
    CASE WHEN stored.dv_is_deleted = 1 THEN 1 ELSE 0 END AS xvw_is_deleted,
    stored.hd_info,
    max(stored.dv_load_date) OVER (PARTITION BY stored.hk_item) AS xvw_latest_date
  FROM vault.info AS stored
  WHERE stored.hk_item IN (
    SELECT xvw_key
    FROM (
      SELECT
        hk_item AS xvw_key,
        sequence AS xvw_sequence
      FROM stage.feed_stage
      WHERE hk_item <> N'00000000000000000000000000000000'
        AND NOT upper(coalesce(TRIM(RTRIM(CAST(op AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)), '')) IN (upper(N'B'))
    ) AS delivered
  )
)
SELECT
  stored.xvw_key,
  stored.xvw_load_date,
  stored.xvw_is_deleted,
  stored.hd_info AS xvw_hash
INTO #xvw_info_latest
FROM stored
WHERE stored.xvw_load_date = stored.xvw_latest_date;

-- info: the delivered versions
SELECT
  xvw_key,
  xvw_sequence,
  CAST(min(xvw_hash) AS NCHAR(32)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS xvw_hash,
  max(xvw_is_deleted) AS xvw_is_deleted,
  1 AS xvw_rows,
  CASE
    WHEN max(xvw_is_misfit) = 1 THEN N'Another row of this key does not fit'
    WHEN min(xvw_hash) <> max(xvw_hash) THEN N'Rows with this key have different content'
    WHEN min(xvw_is_deleted) <> max(xvw_is_deleted) THEN N'Rows with this key have different content'
  END AS xvw_reason
INTO #xvw_info_versions
FROM (
  SELECT
    hk_item AS xvw_key,
    sequence AS xvw_sequence,
    hd_info AS xvw_hash,
    0 AS xvw_is_misfit,
    CASE WHEN upper(coalesce(TRIM(RTRIM(CAST(op AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)), '')) IN (upper(N'D')) THEN 1 ELSE 0 END AS xvw_is_deleted
  FROM stage.feed_stage
  WHERE hk_item <> N'00000000000000000000000000000000'
    AND NOT upper(coalesce(TRIM(RTRIM(CAST(op AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)), '')) IN (upper(N'B'))
) AS delivered
WHERE xvw_sequence IS NOT NULL
GROUP BY xvw_key, xvw_sequence;

-- info: those that are new or late
WITH seen AS (
  SELECT *
  FROM vault_meta.info_sequence_a40c5de9
  WHERE xvw_key IN (SELECT xvw_key FROM #xvw_info_versions)
),
timeline AS (
  SELECT
    xvw_key,
    xvw_sequence,
    1 AS xvw_is_seen
  FROM seen
  UNION ALL
  SELECT
    xvw_key,
    xvw_sequence,
    0
  FROM #xvw_info_versions
),
place AS (
  -- For each version, the one that was in force then and the highest one seen
  SELECT
    *,
    max(CASE WHEN xvw_is_seen = 1 THEN xvw_sequence END) OVER (PARTITION BY xvw_key ORDER BY xvw_sequence) AS xvw_in_force,
    max(CASE WHEN xvw_is_seen = 1 THEN xvw_sequence END) OVER (PARTITION BY xvw_key) AS xvw_highest
  FROM timeline
)
SELECT
  version.xvw_key,
  version.xvw_sequence,
  version.xvw_hash,
  version.xvw_is_deleted,
  version.xvw_rows,
  CASE WHEN version.xvw_sequence <= place.xvw_highest THEN 0 ELSE 1 END AS xvw_is_new,
  CASE
    WHEN version.xvw_reason IS NOT NULL THEN version.xvw_reason
    WHEN version.xvw_sequence <= place.xvw_highest AND NOT CASE WHEN version.xvw_sequence <= place.xvw_highest AND seen.xvw_is_deleted = version.xvw_is_deleted
      AND (seen.xvw_is_deleted = 1 OR seen.xvw_hash = version.xvw_hash) THEN 1 ELSE 0 END = 1 THEN N'Late: the key has a later or equal sequence value with other content'
  END AS xvw_reason
INTO #xvw_info_unseen
FROM #xvw_info_versions AS version
JOIN place
  ON place.xvw_key = version.xvw_key
    AND place.xvw_sequence = version.xvw_sequence
    AND place.xvw_is_seen = 0
LEFT JOIN seen
  ON seen.xvw_key = version.xvw_key
    AND seen.xvw_sequence = place.xvw_in_force
WHERE (version.xvw_reason IS NOT NULL OR NOT CASE WHEN version.xvw_sequence <= place.xvw_highest AND seen.xvw_is_deleted = version.xvw_is_deleted
  AND (seen.xvw_is_deleted = 1 OR seen.xvw_hash = version.xvw_hash) THEN 1 ELSE 0 END = 1);

-- info: what to store and what to reject
WITH event AS (
  SELECT
    xvw_key,
    xvw_sequence,
    xvw_is_new,
    xvw_hash,
    xvw_is_deleted,
    xvw_rows,
    xvw_reason,
    1 AS xvw_is_delivered
  FROM #xvw_info_unseen
),
judged AS (
  SELECT
    event.xvw_key,
    event.xvw_sequence,
    event.xvw_is_new,
    event.xvw_hash,
    event.xvw_is_deleted,
    event.xvw_rows,
    event.xvw_is_delivered,
    event.xvw_reason,
    latest.xvw_load_date AS xvw_latest_date,
    latest.xvw_hash AS xvw_latest_hash,
    latest.xvw_is_deleted AS xvw_latest_is_deleted
  FROM event
  LEFT JOIN #xvw_info_latest AS latest
    ON latest.xvw_key = event.xvw_key
),
compared AS (
  SELECT
    *,
    CASE
      WHEN xvw_reason IS NOT NULL THEN 0
      WHEN xvw_is_deleted = 1 THEN CASE WHEN coalesce(coalesce(lag(xvw_is_deleted) OVER (PARTITION BY xvw_key, CASE WHEN xvw_reason IS NOT NULL THEN 1 ELSE 0 END ORDER BY xvw_sequence), xvw_latest_is_deleted), 0) = 0 THEN 1 ELSE 0 END
      WHEN coalesce(coalesce(lag(xvw_is_deleted) OVER (PARTITION BY xvw_key, CASE WHEN xvw_reason IS NOT NULL THEN 1 ELSE 0 END ORDER BY xvw_sequence), xvw_latest_is_deleted), 1) = 1 THEN 1
      WHEN xvw_hash <> coalesce(lag(xvw_hash) OVER (PARTITION BY xvw_key, CASE WHEN xvw_reason IS NOT NULL THEN 1 ELSE 0 END ORDER BY xvw_sequence), xvw_latest_hash) THEN 1
      ELSE 0
    END AS xvw_is_change
  FROM judged
),
stepped AS (
  -- The changes of one delivery are a microsecond apart
  SELECT
    *,
    dense_rank() OVER (PARTITION BY xvw_key, xvw_is_change ORDER BY xvw_sequence) - 1 AS xvw_step
  FROM compared
)
SELECT
  *,
  lead(xvw_step) OVER (PARTITION BY xvw_key, xvw_is_change ORDER BY xvw_step) AS xvw_next_step
INTO #xvw_info_changes
FROM stepped;

IF EXISTS (
  SELECT 1
  FROM #xvw_info_changes AS change
  WHERE change.xvw_is_change = 1
    AND change.xvw_latest_date >= (SELECT load_date FROM #xvw_run)
)
  THROW 50000, N'The load of feed is stopped: vault.info has rows that are not older than its load date. Give a later one.', 1;

-- Wait for other loads of these hubs and links
EXEC @lock = sys.sp_getapplock N'vault.item', 'Exclusive', 'Transaction', -1;
IF @lock < 0 THROW 50000, N'The load could not wait for another one. Run it again.', 1;

-- item: the unseen keys
WITH delivered AS (
  SELECT
    hk_item AS hk_item,
    id_key AS id,
    seq AS seq,
    0 AS xvw_is_misfit,
    sequence AS xvw_sequence
  FROM stage.feed_stage
  WHERE hk_item <> N'00000000000000000000000000000000'
),
ranked AS (
  SELECT
    *,
    row_number() OVER (PARTITION BY hk_item ORDER BY xvw_is_misfit, CASE WHEN xvw_sequence IS NULL THEN 1 ELSE 0 END, xvw_sequence DESC, CASE WHEN delivered.seq IS NULL THEN 1 ELSE 0 END, delivered.seq DESC) AS xvw_rank
  FROM delivered
  WHERE NOT EXISTS (
    SELECT 1
    FROM vault.item AS stored
    WHERE stored.hk_item = delivered.hk_item
  )
)
SELECT *
INTO #xvw_item_new
FROM ranked
WHERE xvw_rank = 1;

-- item: refresh the columns that every load updates
WITH delivered AS (
  SELECT
    hk_item AS hk_item,
    id_key AS id,
    seq AS seq,
    0 AS xvw_is_misfit,
    sequence AS xvw_sequence
  FROM stage.feed_stage
  WHERE hk_item <> N'00000000000000000000000000000000'
),
ranked AS (
  SELECT
    *,
    row_number() OVER (PARTITION BY hk_item ORDER BY xvw_is_misfit, CASE WHEN xvw_sequence IS NULL THEN 1 ELSE 0 END, xvw_sequence DESC, CASE WHEN delivered.seq IS NULL THEN 1 ELSE 0 END, delivered.seq DESC) AS xvw_rank
  FROM delivered
  WHERE xvw_is_misfit = 0
)
UPDATE target
SET
  seq = source.seq
FROM vault.item AS target
CROSS JOIN (
  SELECT *
  FROM ranked
  WHERE xvw_rank = 1
) AS source
WHERE target.hk_item = source.hk_item;

-- item: insert the unseen keys
INSERT INTO vault.item (
  hk_item,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  id,
  seq
)
SELECT
  new_keys.hk_item,
  (SELECT load_date FROM #xvw_run),
  (SELECT load_id FROM #xvw_run),
  N'feed',
  new_keys.id,
  new_keys.seq
FROM #xvw_item_new AS new_keys;

-- info: end the rows that are replaced
UPDATE target
SET
  dv_load_end_date = source.xvw_end
FROM vault.info AS target
CROSS JOIN (
  SELECT
    xvw_key,
    xvw_latest_date,
    DATEADD(MICROSECOND, min(xvw_step), (SELECT load_date FROM #xvw_run)) AS xvw_end
  FROM #xvw_info_changes AS change
  WHERE change.xvw_is_change = 1
  GROUP BY xvw_key, xvw_latest_date
) AS source
WHERE target.hk_item = source.xvw_key
  AND target.dv_load_date = source.xvw_latest_date
  AND target.dv_load_end_date = CAST(N'9999-12-31 00:00:00' AS DATETIME2(6));

-- info: insert the new versions
WITH delivered AS (
  SELECT
    change.*,
    delivered.colour,
    delivered.seq
  FROM (
    SELECT
      hk_item AS xvw_key,
      sequence AS xvw_sequence,
      colour_value AS colour,
      seq AS seq
    FROM stage.feed_stage
    WHERE hk_item <> N'00000000000000000000000000000000'
      AND NOT upper(coalesce(TRIM(RTRIM(CAST(op AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)), '')) IN (upper(N'B'))
  ) AS delivered
  JOIN #xvw_info_changes AS change
    ON change.xvw_key = delivered.xvw_key
      AND change.xvw_sequence = delivered.xvw_sequence
  WHERE change.xvw_is_change = 1
    AND change.xvw_is_delivered = 1
),
ranked AS (
  SELECT
    *,
    row_number() OVER (PARTITION BY xvw_key, xvw_sequence ORDER BY CASE WHEN delivered.seq IS NULL THEN 1 ELSE 0 END, delivered.seq DESC) AS xvw_rank
  FROM delivered
)
INSERT INTO vault.info (
  hk_item,
  hd_info,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  dv_is_deleted,
  dv_load_end_date,
  colour,
  seq
)
SELECT
  change.xvw_key,
  change.xvw_hash,
  DATEADD(MICROSECOND, change.xvw_step, (SELECT load_date FROM #xvw_run)),
  (SELECT load_id FROM #xvw_run),
  N'feed',
  CASE WHEN change.xvw_is_deleted = 1 THEN 1 ELSE 0 END,
  coalesce(DATEADD(MICROSECOND, change.xvw_next_step, (SELECT load_date FROM #xvw_run)), CAST(N'9999-12-31 00:00:00' AS DATETIME2(6))),
  change.colour,
  change.seq
FROM (
  SELECT *
  FROM ranked
  WHERE xvw_rank = 1
) AS change;

-- info: refresh the columns that every load updates, in each key's current row
WITH delivered AS (
  SELECT
    hk_item AS xvw_key,
    sequence AS xvw_sequence,
    hd_info AS xvw_hash,
    CASE WHEN upper(coalesce(TRIM(RTRIM(CAST(op AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)), '')) IN (upper(N'D')) THEN 1 ELSE 0 END AS xvw_is_deleted,
    seq AS seq
  FROM stage.feed_stage
  WHERE hk_item <> N'00000000000000000000000000000000'
    AND NOT upper(coalesce(TRIM(RTRIM(CAST(op AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)), '')) IN (upper(N'B'))
),
ranked AS (
  SELECT
    *,
    row_number() OVER (PARTITION BY xvw_key ORDER BY xvw_sequence DESC, CASE WHEN delivered.seq IS NULL THEN 1 ELSE 0 END, delivered.seq DESC) AS xvw_rank
  FROM delivered
  WHERE xvw_is_deleted = 0
    AND EXISTS (
      SELECT 1
      FROM #xvw_info_changes AS change
      WHERE change.xvw_key = delivered.xvw_key
        AND change.xvw_sequence = delivered.xvw_sequence
        AND change.xvw_reason IS NULL
    )
),
chosen AS (
  SELECT *
  FROM ranked
  WHERE xvw_rank = 1
),
latest AS (
  SELECT
    stored.hk_item AS xvw_key,
    max(stored.dv_load_date) AS xvw_date
  FROM vault.info AS stored
  WHERE stored.hk_item IN (SELECT xvw_key FROM chosen)
  GROUP BY stored.hk_item
)
UPDATE target
SET
  seq = source.seq
FROM vault.info AS target
CROSS JOIN (
  SELECT
    chosen.*,
    latest.xvw_date
  FROM chosen
  JOIN latest
    ON latest.xvw_key = chosen.xvw_key
) AS source
WHERE target.hk_item = source.xvw_key
  AND NOT (target.dv_is_deleted = 1)
  AND target.dv_load_date = source.xvw_date;

-- info: remember how far each key has come
INSERT INTO vault_meta.info_sequence_a40c5de9 (
  xvw_key,
  xvw_sequence,
  xvw_hash,
  xvw_is_deleted
)
SELECT
  xvw_key,
  xvw_sequence,
  xvw_hash,
  xvw_is_deleted
FROM #xvw_info_changes
WHERE xvw_is_new = 1
  AND xvw_reason IS NULL;

-- Keep each row that could not be loaded
WITH xvw_judged AS (
  SELECT
    N'vault.info' AS xvw_table,
    CASE
      WHEN upper(coalesce(TRIM(RTRIM(CAST(op AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)), '')) IN (upper(N'B')) THEN NULL
      WHEN hk_item = N'00000000000000000000000000000000' THEN CASE WHEN (colour_value IS NOT NULL OR seq IS NOT NULL) THEN N'The key is missing' END
      WHEN sequence IS NULL THEN N'The sequence value is missing'
      ELSE xvw_change_1.xvw_reason
    END AS xvw_reason,
    xvw_staged.*
  FROM stage.feed_stage AS xvw_staged
  LEFT JOIN #xvw_info_changes AS xvw_change_1
    ON xvw_change_1.xvw_key = hk_item
      AND xvw_change_1.xvw_sequence = sequence
      AND xvw_change_1.xvw_reason IS NOT NULL
)
INSERT INTO vault_meta.rejects (
  load_id,
  pipeline,
  table_name,
  reason,
  row_values
)
SELECT
  (SELECT load_id FROM #xvw_run),
  N'feed',
  xvw_table,
  xvw_reason,
  N'{' + concat_ws(
    N', ',
    N'"id": ' + coalesce(N'"' + STRING_ESCAPE(CAST(id AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null'),
    N'"colour": ' + coalesce(N'"' + STRING_ESCAPE(CAST(colour AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null'),
    N'"seq": ' + coalesce(N'"' + STRING_ESCAPE(CAST(CAST(seq AS NVARCHAR(MAX)) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null'),
    N'"op": ' + coalesce(N'"' + STRING_ESCAPE(RTRIM(CAST(op AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 'json') + N'"', N'null')
  ) + N'}'
FROM xvw_judged
WHERE xvw_reason IS NOT NULL;

-- Record the run
WITH counts AS (
  SELECT
    N'vault.item' AS table_name,
    CAST((SELECT count(*) FROM #xvw_item_new) AS BIGINT) AS rows_inserted
  UNION ALL
  SELECT
    N'vault.info' AS table_name,
    CAST((SELECT coalesce(sum(xvw_rows), 0) FROM #xvw_info_changes WHERE xvw_is_change = 1) AS BIGINT) AS rows_inserted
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
DROP TABLE #xvw_info_latest;
DROP TABLE #xvw_info_versions;
DROP TABLE #xvw_info_unseen;
DROP TABLE #xvw_info_changes;
DROP TABLE #xvw_item_new;
DROP TABLE stage.feed_stage;

COMMIT TRANSACTION;
END TRY
BEGIN CATCH
  IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;
  THROW;
END CATCH;
