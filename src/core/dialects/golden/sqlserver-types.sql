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

-- The text with the fewest digits, from @kept, that gives the number back
EXEC (N'CREATE OR ALTER FUNCTION vault_meta.plain_number(@x FLOAT, @kept INT)
RETURNS NVARCHAR(400) WITH RETURNS NULL ON NULL INPUT AS
BEGIN
  IF @x = 0 RETURN ''0'';
  DECLARE @size FLOAT = ABS(@x), @two FLOAT = 2, @is_real BIT = IIF(@kept < 15, 1, 0);
  DECLARE @e INT = FLOOR(LOG(@size, 2)) - 53;
  DECLARE @digits VARCHAR(1000) = CAST(@size * POWER(@two, -(@e / 2)) * POWER(@two, @e / 2 - @e) AS BIGINT);
  DECLARE @steps INT = ABS(@e), @factor BIGINT, @carry BIGINT, @product VARCHAR(1000);
  WHILE @steps > 0
  BEGIN
    SELECT @factor = POWER(IIF(@e < 0, 5, 2), IIF(@steps > 12, 12, @steps)), @carry = 0, @product = '''';
    WHILE @digits <> '''' OR @carry > 0
    BEGIN
      SET @carry += CAST(''0'' + RIGHT(@digits, 9) AS BIGINT) * @factor;
      SET @product = RIGHT(''00000000'' + CAST(@carry % 1000000000 AS VARCHAR(9)), 9) + @product;
      SET @carry /= 1000000000;
      SET @digits = LEFT(@digits, IIF(LEN(@digits) > 9, LEN(@digits) - 9, 0));
    END;
    SET @digits = SUBSTRING(@product, PATINDEX(''%[1-9]%'', @product), 1000);
    SET @steps -= 12;
  END;
  DECLARE @head BIGINT, @rest VARCHAR(1000), @shift INT, @rounded VARCHAR(30);
  WHILE 1 = 1
  BEGIN
    SET @head = LEFT(@digits + ''00'', @kept);
    SET @rest = SUBSTRING(@digits, @kept + 1, 1000);
    IF @rest LIKE ''[6-9]%'' OR @rest LIKE ''5%[1-9]%'' OR @rest LIKE ''5%'' AND @head % 2 = 1 SET @head += 1;
    SET @shift = LEN(@digits) + IIF(@e < 0, @e, 0) - @kept;
    SET @rounded = CONCAT(@head, ''e'', @shift);
    IF @kept = 17 OR @size = IIF(@is_real = 1, TRY_CAST(@rounded AS REAL), TRY_CAST(@rounded AS FLOAT)) BREAK;
    SET @kept += 1;
  END;
  DECLARE @whole INT = LEN(CONCAT(@head, '''')) + @shift;
  SET @digits = TRIM(''0'' FROM CONCAT(@head, ''''));
  RETURN IIF(@x < 0, ''-'', '''') + CASE
    WHEN @whole <= 0 THEN ''0.'' + REPLICATE(''0'', -@whole) + @digits
    WHEN @whole >= LEN(@digits) THEN @digits + REPLICATE(''0'', @whole - LEN(@digits))
    ELSE STUFF(@digits, @whole + 1, 0, ''.'')
  END;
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
    v0 NVARCHAR(MAX),
    v1 NVARCHAR(MAX),
    v2 NVARCHAR(MAX),
    v3 NVARCHAR(MAX),
    v4 NVARCHAR(MAX),
    v5 NVARCHAR(MAX),
    v6 NVARCHAR(MAX),
    v7 NVARCHAR(MAX),
    v8 NVARCHAR(MAX),
    v9 NVARCHAR(MAX),
    v10 NVARCHAR(MAX)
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
    v0 NVARCHAR(3),
    v1 SMALLINT,
    v2 DECIMAL(4,2),
    v3 DOUBLE PRECISION,
    v4 DATE,
    v5 TIME(6),
    v6 DATETIME2(0),
    v7 DATETIMEOFFSET(6),
    v8 BIT,
    v9 UNIQUEIDENTIFIER,
    v10 VARBINARY(2),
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
  dv_is_deleted
)
SELECT
  N'00000000000000000000000000000000',
  N'00000000000000000000000000000000',
  CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)),
  0,
  N'SYSTEM',
  0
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
  dv_is_deleted
)
SELECT
  N'ffffffffffffffffffffffffffffffff',
  N'00000000000000000000000000000000',
  CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)),
  0,
  N'SYSTEM',
  0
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
  stored.v0,
  stored.v1,
  stored.v2,
  stored.v3,
  stored.v4,
  stored.v5,
  stored.v6,
  stored.v7,
  stored.v8,
  stored.v9,
  stored.v10
FROM vault.info AS stored
WHERE stored.hk_item NOT IN (N''00000000000000000000000000000000'', N''ffffffffffffffffffffffffffffffff'')
  AND NOT EXISTS (
    SELECT 1
    FROM vault.info AS later
    WHERE later.hk_item = stored.hk_item
      AND later.dv_load_date > stored.dv_load_date
  )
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
  stored.v0,
  stored.v1,
  stored.v2,
  stored.v3,
  stored.v4,
  stored.v5,
  stored.v6,
  stored.v7,
  stored.v8,
  stored.v9,
  stored.v10,
  stored.dv_load_date AS dv_valid_from,
  coalesce(
    lead(stored.dv_load_date) OVER (PARTITION BY stored.hk_item ORDER BY stored.dv_load_date),
    CAST(N''9999-12-31 00:00:00'' AS DATETIME2(6))
  ) AS dv_valid_to
FROM vault.info AS stored
WHERE stored.hk_item NOT IN (N''00000000000000000000000000000000'', N''ffffffffffffffffffffffffffffffff'')');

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
    v0,
    v1,
    v2,
    v3,
    v4,
    v5,
    v6,
    v7,
    v8,
    v9,
    v10
  FROM landing.feed AS xvw_source
),
xvw_typed AS (
  -- Keys trimmed, and values in the types of their columns
  SELECT
    *,
    CAST(nullif(TRIM(CAST(id AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), '') AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS id_key,
    CAST(v0 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS v0_value,
    CASE
      WHEN LEN(TRIM(CAST(v1 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)) <= 400
        AND TRIM(CAST(v1 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) LIKE '%[0-9]%'
        AND TRIM(CAST(v1 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) NOT LIKE N'%[^-+0-9.]%'
        AND TRIM(CAST(v1 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) NOT LIKE N'%.%[1-9]%' THEN TRY_CAST(TRY_CAST(LEFT(TRIM(CAST(v1 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 400) AS DECIMAL(20,0)) AS SMALLINT)
    END AS v1_value,
    CASE
      WHEN TRIM(CAST(v10 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) NOT LIKE '%[^0-9A-Fa-f]%'
        AND LEN(TRIM(CAST(v10 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)) <= 4 THEN TRY_CONVERT(VARBINARY(MAX), TRIM(CAST(v10 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 2)
    END AS v10_value,
    CASE
      WHEN LEN(TRIM(CAST(v2 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)) <= 400
        AND TRIM(CAST(v2 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) LIKE '%[0-9]%'
        AND TRIM(CAST(v2 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) NOT LIKE N'%[^-+0-9.]%'
        AND TRIM(CAST(v2 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) NOT LIKE N'%.__%[1-9]%' THEN TRY_CAST(LEFT(TRIM(CAST(v2 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 400) AS DECIMAL(4,2))
    END AS v2_value,
    CASE
      WHEN LEN(TRIM(CAST(v3 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)) <= 400
        AND TRIM(CAST(v3 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) LIKE '%[0-9]%'
        AND TRIM(CAST(v3 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) NOT LIKE N'%[^-+0-9.eE]%'
        AND TRIM('0' FROM REPLACE(TRANSLATE(LEFT(TRIM(CAST(v3 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), PATINDEX('%[eE]%', TRIM(CAST(v3 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) + 'e') - 1), '+-', '..'), '.', '')) = TRIM('0' FROM REPLACE(TRANSLATE(LEFT(CAST(vault_meta.plain_number(TRY_CAST(LEFT(TRIM(CAST(v3 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 400) AS DOUBLE PRECISION), 15) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, PATINDEX('%[eE]%', CAST(vault_meta.plain_number(TRY_CAST(LEFT(TRIM(CAST(v3 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 400) AS DOUBLE PRECISION), 15) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 + 'e') - 1), '+-', '..'), '.', '')) THEN TRY_CAST(LEFT(TRIM(CAST(v3 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 400) AS DOUBLE PRECISION)
    END AS v3_value,
    CASE
      WHEN DATEPART(TZOFFSET, vault_meta.read_timestamp(TRIM(CAST(v4 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 0)) = 0
        AND CAST(vault_meta.read_timestamp(TRIM(CAST(v4 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 0) AS TIME) = '00:00' THEN CAST(vault_meta.read_timestamp(TRIM(CAST(v4 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 0) AS DATE)
    END AS v4_value,
    vault_meta.read_time(TRIM(CAST(v5 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 6) AS v5_value,
    CASE
      WHEN DATEPART(TZOFFSET, vault_meta.read_timestamp(TRIM(CAST(v6 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 0)) = 0 THEN CAST(vault_meta.read_timestamp(TRIM(CAST(v6 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 0) AS DATETIME2(0))
    END AS v6_value,
    vault_meta.read_timestamp(TRIM(CAST(v7 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 6) AS v7_value,
    CAST(CASE
      WHEN LOWER(TRIM(CAST(v8 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)) IN (N'true', N't', N'yes', N'y', N'1') THEN 1
      WHEN LOWER(TRIM(CAST(v8 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)) IN (N'false', N'f', N'no', N'n', N'0') THEN 0
    END AS BIT) AS v8_value,
    CASE
      WHEN LEN(TRIM(CAST(v9 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)) = 36 THEN TRY_CAST(LEFT(TRIM(CAST(v9 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 400) AS UNIQUEIDENTIFIER)
    END AS v9_value
  FROM xvw_delivery
)
SELECT
  CAST(CASE
    WHEN id_key IS NULL THEN N'00000000000000000000000000000000'
    ELSE LOWER(CONVERT(NVARCHAR(64), HASHBYTES('MD5', CAST(coalesce(replace(replace(CAST(id_key AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N') + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2))
  END AS NCHAR(32)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS hk_item,
  LOWER(CONVERT(NVARCHAR(64), HASHBYTES('MD5', CAST(concat_ws(
    N'|',
    coalesce(replace(replace(CAST(v0_value AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N'),
    coalesce(CAST(CAST(v1_value AS NVARCHAR(MAX)) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\N'),
    coalesce(CAST(LOWER(CONVERT(NVARCHAR(MAX), v10_value, 2)) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\N'),
    coalesce(CAST(REPLACE(RTRIM(REPLACE(REPLACE(RTRIM(REPLACE(CONVERT(NVARCHAR(MAX), v2_value, 2), N'0', N' ')), N' ', N'0'), N'.', N' ')), N' ', N'.') AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\N'),
    coalesce(CAST(vault_meta.plain_number(v3_value, 15) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\N'),
    coalesce(CAST(CONVERT(NVARCHAR(MAX), v4_value, 23) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\N'),
    coalesce(CAST(CONVERT(NVARCHAR(MAX), CAST(v5_value AS TIME(6)), 121) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\N'),
    coalesce(CAST(CONVERT(NVARCHAR(MAX), CAST(v6_value AS DATETIME2(6)), 121) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\N'),
    coalesce(CAST(CONVERT(NVARCHAR(MAX), CAST(CAST(SWITCHOFFSET(v7_value, '+00:00') AS DATETIME2(6)) AS DATETIME2(6)), 121) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\N'),
    coalesce(CAST(CASE v8_value WHEN 1 THEN N'true' WHEN 0 THEN N'false' END AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\N'),
    coalesce(CAST(LOWER(CAST(v9_value AS NVARCHAR(MAX))) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\N')
  ) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS hd_info,
  CASE
    WHEN DATALENGTH(v0_value) / 2 > 3 THEN N'v0 does not fit VARCHAR(3)'
    WHEN v1_value IS NULL AND v1 IS NOT NULL THEN N'v1 does not fit SMALLINT'
    WHEN v2_value IS NULL AND v2 IS NOT NULL THEN N'v2 does not fit DECIMAL(4,2)'
    WHEN v3_value IS NULL AND v3 IS NOT NULL THEN N'v3 does not fit DOUBLE PRECISION'
    WHEN v4_value IS NULL AND v4 IS NOT NULL THEN N'v4 does not fit DATE'
    WHEN v5_value IS NULL AND v5 IS NOT NULL THEN N'v5 does not fit TIME'
    WHEN v6_value IS NULL AND v6 IS NOT NULL THEN N'v6 does not fit TIMESTAMP(0)'
    WHEN v7_value IS NULL AND v7 IS NOT NULL THEN N'v7 does not fit TIMESTAMPTZ'
    WHEN v8_value IS NULL AND v8 IS NOT NULL THEN N'v8 does not fit BOOLEAN'
    WHEN v9_value IS NULL AND v9 IS NOT NULL THEN N'v9 does not fit UUID'
    WHEN v10_value IS NULL AND v10 IS NOT NULL THEN N'v10 does not fit VARBINARY(2)'
  END AS info_misfit,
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
      SELECT hk_item AS xvw_key
      FROM stage.feed_stage
      WHERE hk_item <> N'00000000000000000000000000000000'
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

-- info: the keys whose rows differ from the latest
SELECT delivered.xvw_key
INTO #xvw_info_changed
FROM (
  SELECT
    hk_item AS xvw_key,
    hd_info AS xvw_hash,
    CASE WHEN info_misfit IS NOT NULL THEN 1 ELSE 0 END AS xvw_is_misfit,
    0 AS xvw_is_deleted
  FROM stage.feed_stage
  WHERE hk_item <> N'00000000000000000000000000000000'
) AS delivered
LEFT JOIN #xvw_info_latest AS latest
  ON latest.xvw_key = delivered.xvw_key
WHERE latest.xvw_key IS NULL
  OR latest.xvw_hash <> CAST(delivered.xvw_hash AS NCHAR(32)) + N'' COLLATE Latin1_General_100_BIN2_UTF8
  OR latest.xvw_is_deleted + delivered.xvw_is_deleted + delivered.xvw_is_misfit > 0;

-- info: what to store and what to reject
WITH versions AS (
  -- The delivered versions
  SELECT
    xvw_key,
    CAST(min(xvw_hash) AS NCHAR(32)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS xvw_hash,
    max(xvw_is_deleted) AS xvw_is_deleted,
    1 AS xvw_rows,
    CASE
      WHEN max(xvw_is_misfit) = 1 THEN N'Another row of this key does not fit'
      WHEN min(xvw_hash) <> max(xvw_hash) THEN N'Rows with this key have different content'
    END AS xvw_reason
  FROM (
    SELECT
      hk_item AS xvw_key,
      hd_info AS xvw_hash,
      CASE WHEN info_misfit IS NOT NULL THEN 1 ELSE 0 END AS xvw_is_misfit,
      0 AS xvw_is_deleted
    FROM stage.feed_stage
    WHERE hk_item <> N'00000000000000000000000000000000'
  ) AS delivered
  WHERE xvw_key IN (SELECT xvw_key FROM #xvw_info_changed)
  GROUP BY xvw_key
),
event AS (
  SELECT
    xvw_key,
    xvw_hash,
    xvw_is_deleted,
    xvw_rows,
    xvw_reason,
    1 AS xvw_is_delivered
  FROM versions
),
judged AS (
  SELECT
    event.xvw_key,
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
      WHEN xvw_is_deleted = 1 THEN CASE WHEN coalesce(xvw_latest_is_deleted, 0) = 0 THEN 1 ELSE 0 END
      WHEN coalesce(xvw_latest_is_deleted, 1) = 1 THEN 1
      WHEN xvw_hash <> xvw_latest_hash THEN 1
      ELSE 0
    END AS xvw_is_change
  FROM judged
)
SELECT *
INTO #xvw_info_changes
FROM compared
WHERE xvw_is_change = 1 OR xvw_reason IS NOT NULL;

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
    id_key AS id
  FROM stage.feed_stage
  WHERE hk_item <> N'00000000000000000000000000000000'
),
ranked AS (
  SELECT
    *,
    row_number() OVER (PARTITION BY hk_item ORDER BY hk_item) AS xvw_rank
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

-- item: insert the unseen keys
INSERT INTO vault.item (
  hk_item,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  id
)
SELECT
  new_keys.hk_item,
  (SELECT load_date FROM #xvw_run),
  (SELECT load_id FROM #xvw_run),
  N'feed',
  new_keys.id
FROM #xvw_item_new AS new_keys;

-- info: insert the new versions
WITH delivered AS (
  SELECT
    change.*,
    delivered.v0,
    delivered.v1,
    delivered.v2,
    delivered.v3,
    delivered.v4,
    delivered.v5,
    delivered.v6,
    delivered.v7,
    delivered.v8,
    delivered.v9,
    delivered.v10
  FROM (
    SELECT
      hk_item AS xvw_key,
      v0_value AS v0,
      v1_value AS v1,
      v2_value AS v2,
      v3_value AS v3,
      v4_value AS v4,
      v5_value AS v5,
      v6_value AS v6,
      v7_value AS v7,
      v8_value AS v8,
      v9_value AS v9,
      v10_value AS v10
    FROM stage.feed_stage
    WHERE hk_item <> N'00000000000000000000000000000000'
  ) AS delivered
  JOIN #xvw_info_changes AS change
    ON change.xvw_key = delivered.xvw_key
  WHERE change.xvw_is_change = 1
    AND change.xvw_is_delivered = 1
),
ranked AS (
  SELECT
    *,
    row_number() OVER (PARTITION BY xvw_key ORDER BY xvw_key) AS xvw_rank
  FROM delivered
)
INSERT INTO vault.info (
  hk_item,
  hd_info,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  dv_is_deleted,
  v0,
  v1,
  v2,
  v3,
  v4,
  v5,
  v6,
  v7,
  v8,
  v9,
  v10
)
SELECT
  change.xvw_key,
  change.xvw_hash,
  (SELECT load_date FROM #xvw_run),
  (SELECT load_id FROM #xvw_run),
  N'feed',
  0,
  change.v0,
  change.v1,
  change.v2,
  change.v3,
  change.v4,
  change.v5,
  change.v6,
  change.v7,
  change.v8,
  change.v9,
  change.v10
FROM (
  SELECT *
  FROM ranked
  WHERE xvw_rank = 1
) AS change;

-- Keep each row that could not be loaded
WITH xvw_judged AS (
  SELECT
    N'vault.info' AS xvw_table,
    CASE
      WHEN info_misfit IS NOT NULL THEN info_misfit
      WHEN hk_item = N'00000000000000000000000000000000' THEN CASE WHEN (v0_value IS NOT NULL OR v1_value IS NOT NULL OR v2_value IS NOT NULL OR v3_value IS NOT NULL OR v4_value IS NOT NULL OR v5_value IS NOT NULL OR v6_value IS NOT NULL OR v7_value IS NOT NULL OR v8_value IS NOT NULL OR v9_value IS NOT NULL OR v10_value IS NOT NULL) THEN N'The key is missing' END
      ELSE xvw_change_1.xvw_reason
    END AS xvw_reason,
    xvw_staged.*
  FROM stage.feed_stage AS xvw_staged
  LEFT JOIN #xvw_info_changes AS xvw_change_1
    ON xvw_change_1.xvw_key = hk_item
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
    N'"v0": ' + coalesce(N'"' + STRING_ESCAPE(CAST(v0 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null'),
    N'"v1": ' + coalesce(N'"' + STRING_ESCAPE(CAST(v1 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null'),
    N'"v2": ' + coalesce(N'"' + STRING_ESCAPE(CAST(v2 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null'),
    N'"v3": ' + coalesce(N'"' + STRING_ESCAPE(CAST(v3 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null'),
    N'"v4": ' + coalesce(N'"' + STRING_ESCAPE(CAST(v4 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null'),
    N'"v5": ' + coalesce(N'"' + STRING_ESCAPE(CAST(v5 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null'),
    N'"v6": ' + coalesce(N'"' + STRING_ESCAPE(CAST(v6 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null'),
    N'"v7": ' + coalesce(N'"' + STRING_ESCAPE(CAST(v7 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null'),
    N'"v8": ' + coalesce(N'"' + STRING_ESCAPE(CAST(v8 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null'),
    N'"v9": ' + coalesce(N'"' + STRING_ESCAPE(CAST(v9 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null'),
    N'"v10": ' + coalesce(N'"' + STRING_ESCAPE(CAST(v10 AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null')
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
DROP TABLE #xvw_info_changed;
DROP TABLE #xvw_info_changes;
DROP TABLE #xvw_item_new;
DROP TABLE stage.feed_stage;

COMMIT TRANSACTION;
END TRY
BEGIN CATCH
  IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;
  THROW;
END CATCH;
