-- Point-in-time table vault.pit
IF OBJECT_ID(N'vault.pit') IS NULL
BEGIN
  CREATE TABLE vault.pit (
    dv_snapshot DATETIME2(6) NOT NULL,
    hk_customer NCHAR(32) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    names_key NCHAR(32) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    names_load_date DATETIME2(6) NOT NULL,
    PRIMARY KEY NONCLUSTERED (dv_snapshot, hk_customer)
  );
  EXEC sys.sp_addextendedproperty N'MS_Description', N'The time of the snapshot, in UTC', N'SCHEMA', N'vault', N'TABLE', N'pit', N'COLUMN', N'dv_snapshot';
END;

-- The snapshots that pit has
IF OBJECT_ID(N'vault_meta.pit_snapshots_36836715') IS NULL
BEGIN
  CREATE TABLE vault_meta.pit_snapshots_36836715 (
    dv_snapshot DATETIME2(6) NOT NULL,
    loads_seen BIGINT NOT NULL,
    PRIMARY KEY NONCLUSTERED (dv_snapshot)
  );
END;

-- Bridge vault.bridge
IF OBJECT_ID(N'vault.bridge') IS NULL
BEGIN
  CREATE TABLE vault.bridge (
    dv_snapshot DATETIME2(6) NOT NULL,
    hk_bought NCHAR(32) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    hk_sale NCHAR(32) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    hk_customer NCHAR(32) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    hk_bought_2 NCHAR(32) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    hk_sale_2 NCHAR(32) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL
  );
  EXEC sys.sp_addextendedproperty N'MS_Description', N'The time of the snapshot, in UTC', N'SCHEMA', N'vault', N'TABLE', N'bridge', N'COLUMN', N'dv_snapshot';
END;

IF INDEXPROPERTY(OBJECT_ID(N'vault.bridge'), N'bridge_ix', 'IndexID') IS NULL
  CREATE INDEX bridge_ix ON vault.bridge (dv_snapshot);

-- The snapshots that bridge has
IF OBJECT_ID(N'vault_meta.bridge_snapshots_0c889f54') IS NULL
BEGIN
  CREATE TABLE vault_meta.bridge_snapshots_0c889f54 (
    dv_snapshot DATETIME2(6) NOT NULL,
    loads_seen BIGINT NOT NULL,
    PRIMARY KEY NONCLUSTERED (dv_snapshot)
  );
END;

-- Type 1 dimension vault.dim1
EXEC (N'CREATE OR ALTER VIEW vault.dim1 AS
SELECT
  source.hk_sale AS dim1_key,
  source.hk_sale AS hk_sale,
  source.sale AS sale,
  0 AS dv_is_deleted
FROM vault.sale AS source');

-- Type 2 dimension vault.dim2
EXEC (N'CREATE OR ALTER VIEW vault.dim2 AS
WITH events AS (
  -- The timelines of the satellites
  SELECT
    stored.hk_customer AS xvw_key,
    stored.dv_load_date AS xvw_time,
    CASE WHEN stored.dv_is_deleted = 1 THEN 0 ELSE 1 END AS xvw_is_live,
    1 AS xvw_satellite
  FROM vault.names AS stored
  UNION ALL
  SELECT
    stored.hk_customer AS xvw_key,
    stored.dv_load_date AS xvw_time,
    CASE WHEN stored.dv_is_deleted = 1 THEN 0 ELSE 1 END AS xvw_is_live,
    2 AS xvw_satellite
  FROM vault.sizes AS stored
),
points AS (
  -- For each key and time: the last event of each satellite, and its last row with content
  SELECT
    xvw_key,
    xvw_time,
    max(max(CASE WHEN xvw_satellite = 1 THEN xvw_time END)) OVER (PARTITION BY xvw_key ORDER BY xvw_time) AS xvw_seen_1,
    max(max(CASE WHEN xvw_satellite = 1 AND xvw_is_live = 1 THEN xvw_time END)) OVER (PARTITION BY xvw_key ORDER BY xvw_time) AS xvw_live_1,
    max(max(CASE WHEN xvw_satellite = 2 THEN xvw_time END)) OVER (PARTITION BY xvw_key ORDER BY xvw_time) AS xvw_seen_2,
    max(max(CASE WHEN xvw_satellite = 2 AND xvw_is_live = 1 THEN xvw_time END)) OVER (PARTITION BY xvw_key ORDER BY xvw_time) AS xvw_live_2
  FROM events
  GROUP BY xvw_key, xvw_time
),
amount_list AS (
  SELECT
    stored.hk_customer,
    stored.dv_load_date,
    (STRING_AGG(CAST(CAST(CAST(REPLACE(RTRIM(REPLACE(REPLACE(RTRIM(REPLACE(CONVERT(NVARCHAR(MAX), stored.amount, 2), N''0'', N'' '')), N'' '', N''0''), N''.'', N'' '')), N'' '', N''.'') AS NVARCHAR(MAX)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8 AS NVARCHAR(MAX)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8 AS NVARCHAR(MAX)), N'', '') WITHIN GROUP (ORDER BY CAST(CAST(REPLACE(RTRIM(REPLACE(REPLACE(RTRIM(REPLACE(CONVERT(NVARCHAR(MAX), stored.amount, 2), N''0'', N'' '')), N'' '', N''0''), N''.'', N'' '')), N'' '', N''.'') AS NVARCHAR(MAX)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8 AS NVARCHAR(MAX)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8)) AS xvw_list
  FROM vault.sizes AS stored
  WHERE stored.amount IS NOT NULL
  GROUP BY stored.hk_customer, stored.dv_load_date
),
states AS (
  -- The chosen columns at each of those times
  SELECT
    source.hk_customer AS xvw_key,
    coalesce(points.xvw_time, source.dv_load_date) AS xvw_time,
    source.hk_customer AS hk_customer,
    source.customer AS customer,
    names.name AS name,
    amount_list.xvw_list AS amount,
    CASE WHEN (points.xvw_key IS NULL OR points.xvw_live_1 = points.xvw_seen_1 OR points.xvw_live_2 = points.xvw_seen_2) THEN 0 ELSE 1 END AS dv_is_deleted,
    LOWER(CONVERT(NVARCHAR(64), HASHBYTES(''SHA2_256'', CAST(concat_ws(
      N''|'',
      coalesce(CAST(CAST(CASE WHEN (points.xvw_key IS NULL OR points.xvw_live_1 = points.xvw_seen_1 OR points.xvw_live_2 = points.xvw_seen_2) THEN 0 ELSE 1 END AS NVARCHAR(MAX)) AS NVARCHAR(MAX)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8, N''\N''),
      coalesce(replace(replace(CAST(names.name AS NVARCHAR(MAX)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8, N''\'', N''\\''), N''|'', N''\|''), N''\N''),
      coalesce(replace(replace(CAST(amount_list.xvw_list AS NVARCHAR(MAX)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8, N''\'', N''\\''), N''|'', N''\|''), N''\N'')
    ) + N'''' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) AS xvw_digest
  FROM vault.customer AS source
  LEFT JOIN points
    ON points.xvw_key = source.hk_customer
  LEFT JOIN vault.names AS names
    ON names.hk_customer = points.xvw_key
      AND names.dv_load_date = points.xvw_live_1
      AND (points.xvw_live_1 = points.xvw_seen_1 OR CASE WHEN (points.xvw_key IS NULL OR points.xvw_live_1 = points.xvw_seen_1 OR points.xvw_live_2 = points.xvw_seen_2) THEN 0 ELSE 1 END = 1)
  LEFT JOIN amount_list
    ON amount_list.hk_customer = points.xvw_key
      AND amount_list.dv_load_date = points.xvw_live_2
      AND (points.xvw_live_2 = points.xvw_seen_2 OR CASE WHEN (points.xvw_key IS NULL OR points.xvw_live_1 = points.xvw_seen_1 OR points.xvw_live_2 = points.xvw_seen_2) THEN 0 ELSE 1 END = 1)
),
compared AS (
  SELECT
    *,
    lag(xvw_digest) OVER (PARTITION BY xvw_key ORDER BY xvw_time) AS xvw_before
  FROM states
),
versions AS (
  -- A version starts where they change
  SELECT
    *,
    row_number() OVER (PARTITION BY xvw_key ORDER BY xvw_time) AS xvw_version,
    lead(xvw_time) OVER (PARTITION BY xvw_key ORDER BY xvw_time) AS xvw_next
  FROM compared
  WHERE (xvw_before IS NULL OR xvw_before <> xvw_digest)
)
SELECT
  CAST(LOWER(CONVERT(NVARCHAR(64), HASHBYTES(''MD5'', CAST(concat_ws(
    N''|'',
    coalesce(replace(replace(RTRIM(CAST(xvw_key AS NVARCHAR(MAX)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8), N''\'', N''\\''), N''|'', N''\|''), N''\N''),
    coalesce(CAST(CAST(xvw_version AS NVARCHAR(MAX)) AS NVARCHAR(MAX)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8, N''\N'')
  ) + N'''' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) AS NCHAR(32)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8 AS dim2_key,
  hk_customer,
  customer,
  name,
  amount,
  CAST(xvw_version AS BIGINT) AS dv_version,
  xvw_time AS dv_valid_from,
  coalesce(xvw_next, CAST(N''9999-12-31 00:00:00'' AS DATETIME2(6))) AS dv_valid_to,
  CASE WHEN xvw_next IS NULL THEN 1 ELSE 0 END AS dv_is_current,
  dv_is_deleted
FROM versions');

-- Fact vault.fact
EXEC (N'CREATE OR ALTER VIEW vault.fact AS
WITH amounts_events AS (
  SELECT
    stored.hk_bought AS xvw_key,
    stored.dv_load_date AS xvw_time,
    CASE WHEN stored.dv_is_deleted = 1 THEN 0 ELSE 1 END AS xvw_is_live
  FROM vault.amounts AS stored
),
amounts_spans AS (
  -- What amounts says of a key holds until it says something else
  SELECT
    xvw_key,
    xvw_time AS xvw_from,
    lead(xvw_time) OVER (PARTITION BY xvw_key ORDER BY xvw_time) AS xvw_to,
    xvw_is_live
  FROM amounts_events
)
SELECT
  source.dv_snapshot,
  source.hk_bought,
  source.hk_sale,
  source.hk_customer,
  source.hk_bought_2,
  source.hk_sale_2,
  coalesce(dim1.hk_sale, N''ffffffffffffffffffffffffffffffff'') AS dim1_key_hk_sale,
  coalesce(dim1_2.hk_sale, N''ffffffffffffffffffffffffffffffff'') AS dim1_key_hk_sale_2,
  coalesce(
    dim2.dim2_key,
    CAST(LOWER(CONVERT(NVARCHAR(64), HASHBYTES(''MD5'', CAST(concat_ws(
      N''|'',
      coalesce(replace(replace(RTRIM(CAST(N''ffffffffffffffffffffffffffffffff'' AS NVARCHAR(MAX)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8), N''\'', N''\\''), N''|'', N''\|''), N''\N''),
      coalesce(CAST(CAST(1 AS NVARCHAR(MAX)) AS NVARCHAR(MAX)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8, N''\N'')
    ) + N'''' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) AS NCHAR(32)) + N'''' COLLATE Latin1_General_100_BIN2_UTF8
  ) AS dim2_key,
  amounts.amount AS amount
FROM vault.bridge AS source
LEFT JOIN amounts_spans AS amounts_span
  ON amounts_span.xvw_key = source.hk_bought
    AND amounts_span.xvw_from <= source.dv_snapshot
    AND (amounts_span.xvw_to IS NULL OR amounts_span.xvw_to > source.dv_snapshot)
LEFT JOIN vault.amounts AS amounts
  ON amounts.hk_bought = amounts_span.xvw_key
    AND amounts.dv_load_date = amounts_span.xvw_from
    AND amounts_span.xvw_is_live = 1
LEFT JOIN vault.sale AS dim1
  ON dim1.hk_sale = source.hk_sale
LEFT JOIN vault.sale AS dim1_2
  ON dim1_2.hk_sale = source.hk_sale_2
LEFT JOIN vault.dim2 AS dim2
  ON dim2.hk_customer = source.hk_customer
    AND (dim2.dv_valid_from <= source.dv_snapshot OR dim2.dv_version = 1)
    AND dim2.dv_valid_to > source.dv_snapshot');

-- Refreshes vault.pit, for SQL Server. Written by Vaultwright.

SET XACT_ABORT, NOCOUNT, ANSI_WARNINGS, ANSI_NULLS, CONCAT_NULL_YIELDS_NULL ON;
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
DECLARE @lock INT;
BEGIN TRY
BEGIN TRANSACTION;
EXEC @lock = sys.sp_getapplock N'vault.pit', 'Exclusive', 'Transaction', -1;
IF @lock < 0 THROW 50000, N'The load could not wait for another one. Run it again.', 1;

-- The snapshots that are new, or that a load has been dated into since they were taken
WITH reach AS (
  -- The date of the latest load
  SELECT max(load_date) AS xvw_time
  FROM vault_meta.loads
),
digits AS (
  SELECT 0 AS n
  UNION ALL
  SELECT 1 AS n
  UNION ALL
  SELECT 2 AS n
  UNION ALL
  SELECT 3 AS n
  UNION ALL
  SELECT 4 AS n
  UNION ALL
  SELECT 5 AS n
  UNION ALL
  SELECT 6 AS n
  UNION ALL
  SELECT 7 AS n
  UNION ALL
  SELECT 8 AS n
  UNION ALL
  SELECT 9 AS n
),
thousand AS (
  SELECT 100 * a.n + 10 * b.n + c.n AS n
  FROM digits AS a
  CROSS JOIN digits AS b
  CROSS JOIN digits AS c
),
numbers AS (
  SELECT
    CASE WHEN (a.n = 0 OR 1000 * a.n <= 12 * (CAST((SUBSTRING(CAST(CONVERT(NVARCHAR(MAX), CAST(reach.xvw_time AS DATETIME2(6)), 121) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 1, 4)) AS BIGINT) - 2022)) THEN 1000 * a.n + b.n END AS n,
    reach.xvw_time
  FROM reach
  CROSS JOIN thousand AS a
  CROSS JOIN thousand AS b
  WHERE reach.xvw_time IS NOT NULL
    AND (a.n = 0 OR 1000 * a.n <= 12 * (CAST((SUBSTRING(CAST(CONVERT(NVARCHAR(MAX), CAST(reach.xvw_time AS DATETIME2(6)), 121) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 1, 4)) AS BIGINT) - 2022))
),
schedule AS (
  -- Every month, up to the first snapshot that holds that load
  SELECT DATEADD(MONTH, n, CAST(N'2023-12-31 00:00:00' AS DATETIME2(6))) AS xvw_snapshot
  FROM numbers
  WHERE (n = 0 OR DATEADD(MONTH, (n - 1), CAST(N'2023-12-31 00:00:00' AS DATETIME2(6))) < xvw_time)
),
moments AS (
  SELECT
    xvw_snapshot AS xvw_time,
    0 AS xvw_is_load
  FROM schedule
  UNION ALL
  SELECT
    load_date,
    1
  FROM vault_meta.loads
  WHERE table_name IN (N'vault.customer', N'vault.names')
),
counted AS (
  -- The loads up to each snapshot
  SELECT
    xvw_time,
    xvw_is_load,
    sum(xvw_is_load) OVER (ORDER BY xvw_time) AS xvw_loads
  FROM moments
)
SELECT
  counted.xvw_time AS dv_snapshot,
  CAST(counted.xvw_loads AS BIGINT) AS loads_seen
INTO #xvw_snapshots
FROM counted
LEFT JOIN vault_meta.pit_snapshots_36836715 AS taken
  ON taken.dv_snapshot = counted.xvw_time
WHERE counted.xvw_is_load = 0
  AND (taken.dv_snapshot IS NULL OR taken.loads_seen <> counted.xvw_loads OR NOT EXISTS (
    SELECT 1
    FROM vault.pit
  ));

-- Clear them
DELETE target
FROM vault_meta.pit_snapshots_36836715 AS target
WHERE target.dv_snapshot IN (SELECT dv_snapshot FROM #xvw_snapshots);

DELETE target
FROM vault.pit AS target
WHERE target.dv_snapshot IN (SELECT dv_snapshot FROM #xvw_snapshots);

-- Take them
WITH names_events AS (
  SELECT
    stored.hk_customer AS xvw_key,
    stored.dv_load_date AS xvw_time,
    CASE WHEN stored.dv_is_deleted = 1 THEN 0 ELSE 1 END AS xvw_is_live
  FROM vault.names AS stored
),
names_spans AS (
  -- What names says of a key holds until it says something else
  SELECT
    xvw_key,
    xvw_time AS xvw_from,
    lead(xvw_time) OVER (PARTITION BY xvw_key ORDER BY xvw_time) AS xvw_to,
    xvw_is_live
  FROM names_events
)
INSERT INTO vault.pit (
  dv_snapshot,
  hk_customer,
  names_key,
  names_load_date
)
SELECT
  snapshots.dv_snapshot,
  source.hk_customer,
  coalesce(names_span.xvw_key, N'00000000000000000000000000000000'),
  coalesce(names_span.xvw_from, CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)))
FROM vault.customer AS source
CROSS JOIN #xvw_snapshots AS snapshots
LEFT JOIN names_spans AS names_span
  ON names_span.xvw_key = source.hk_customer
    AND names_span.xvw_from <= snapshots.dv_snapshot
    AND (names_span.xvw_to IS NULL OR names_span.xvw_to > snapshots.dv_snapshot)
WHERE (source.dv_load_date <= snapshots.dv_snapshot OR names_span.xvw_key IS NOT NULL);

-- Record them
INSERT INTO vault_meta.pit_snapshots_36836715 (
  dv_snapshot,
  loads_seen
)
SELECT
  dv_snapshot,
  loads_seen
FROM #xvw_snapshots;

DROP TABLE #xvw_snapshots;
COMMIT TRANSACTION;
END TRY
BEGIN CATCH
  IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;
  THROW;
END CATCH;

-- Refreshes vault.bridge, for SQL Server. Written by Vaultwright.

SET XACT_ABORT, NOCOUNT, ANSI_WARNINGS, ANSI_NULLS, CONCAT_NULL_YIELDS_NULL ON;
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
DECLARE @lock INT;
BEGIN TRY
BEGIN TRANSACTION;
EXEC @lock = sys.sp_getapplock N'vault.bridge', 'Exclusive', 'Transaction', -1;
IF @lock < 0 THROW 50000, N'The load could not wait for another one. Run it again.', 1;

-- The snapshots that are new, or that a load has been dated into since they were taken
WITH reach AS (
  -- The date of the latest load
  SELECT max(load_date) AS xvw_time
  FROM vault_meta.loads
),
digits AS (
  SELECT 0 AS n
  UNION ALL
  SELECT 1 AS n
  UNION ALL
  SELECT 2 AS n
  UNION ALL
  SELECT 3 AS n
  UNION ALL
  SELECT 4 AS n
  UNION ALL
  SELECT 5 AS n
  UNION ALL
  SELECT 6 AS n
  UNION ALL
  SELECT 7 AS n
  UNION ALL
  SELECT 8 AS n
  UNION ALL
  SELECT 9 AS n
),
thousand AS (
  SELECT 100 * a.n + 10 * b.n + c.n AS n
  FROM digits AS a
  CROSS JOIN digits AS b
  CROSS JOIN digits AS c
),
numbers AS (
  SELECT
    CASE WHEN (a.n = 0 OR 1000 * a.n <= 12 * (CAST((SUBSTRING(CAST(CONVERT(NVARCHAR(MAX), CAST(reach.xvw_time AS DATETIME2(6)), 121) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 1, 4)) AS BIGINT) - 2022)) THEN 1000 * a.n + b.n END AS n,
    reach.xvw_time
  FROM reach
  CROSS JOIN thousand AS a
  CROSS JOIN thousand AS b
  WHERE reach.xvw_time IS NOT NULL
    AND (a.n = 0 OR 1000 * a.n <= 12 * (CAST((SUBSTRING(CAST(CONVERT(NVARCHAR(MAX), CAST(reach.xvw_time AS DATETIME2(6)), 121) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 1, 4)) AS BIGINT) - 2022))
),
schedule AS (
  -- Every month, up to the first snapshot that holds that load
  SELECT DATEADD(MONTH, n, CAST(N'2023-12-31 00:00:00' AS DATETIME2(6))) AS xvw_snapshot
  FROM numbers
  WHERE (n = 0 OR DATEADD(MONTH, (n - 1), CAST(N'2023-12-31 00:00:00' AS DATETIME2(6))) < xvw_time)
),
moments AS (
  SELECT
    xvw_snapshot AS xvw_time,
    0 AS xvw_is_load
  FROM schedule
  UNION ALL
  SELECT
    load_date,
    1
  FROM vault_meta.loads
  WHERE table_name IN (N'vault.bought', N'vault.active')
),
counted AS (
  -- The loads up to each snapshot
  SELECT
    xvw_time,
    xvw_is_load,
    sum(xvw_is_load) OVER (ORDER BY xvw_time) AS xvw_loads
  FROM moments
)
SELECT
  counted.xvw_time AS dv_snapshot,
  CAST(counted.xvw_loads AS BIGINT) AS loads_seen
INTO #xvw_snapshots
FROM counted
LEFT JOIN vault_meta.bridge_snapshots_0c889f54 AS taken
  ON taken.dv_snapshot = counted.xvw_time
WHERE counted.xvw_is_load = 0
  AND (taken.dv_snapshot IS NULL OR taken.loads_seen <> counted.xvw_loads OR NOT EXISTS (
    SELECT 1
    FROM vault.bridge
  ));

-- Clear them
DELETE target
FROM vault_meta.bridge_snapshots_0c889f54 AS target
WHERE target.dv_snapshot IN (SELECT dv_snapshot FROM #xvw_snapshots);

DELETE target
FROM vault.bridge AS target
WHERE target.dv_snapshot IN (SELECT dv_snapshot FROM #xvw_snapshots);

-- Take them
WITH active_events AS (
  SELECT
    stored.hk_bought AS xvw_key,
    stored.dv_load_date AS xvw_time,
    CASE WHEN stored.dv_is_deleted = 1 THEN 0 ELSE 1 END AS xvw_is_live
  FROM vault.active AS stored
),
active_spans AS (
  -- What active says of a key holds until it says something else
  SELECT
    xvw_key,
    xvw_time AS xvw_from,
    lead(xvw_time) OVER (PARTITION BY xvw_key ORDER BY xvw_time) AS xvw_to,
    xvw_is_live
  FROM active_events
),
step_1 AS (
  -- The relations of bought that hold at each snapshot
  SELECT
    snapshots.dv_snapshot AS xvw_time,
    source.hk_bought,
    source.hk_sale,
    source.hk_customer
  FROM vault.bought AS source
  CROSS JOIN #xvw_snapshots AS snapshots
  LEFT JOIN active_spans AS active_span
    ON active_span.xvw_key = source.hk_bought
      AND active_span.xvw_from <= snapshots.dv_snapshot
      AND (active_span.xvw_to IS NULL OR active_span.xvw_to > snapshots.dv_snapshot)
  WHERE source.hk_bought NOT IN (N'00000000000000000000000000000000', N'ffffffffffffffffffffffffffffffff')
    AND active_span.xvw_is_live = 1
),
step_2 AS (
  -- The relations of bought that hold at each snapshot
  SELECT
    snapshots.dv_snapshot AS xvw_time,
    source.hk_bought,
    source.hk_sale,
    source.hk_customer
  FROM vault.bought AS source
  CROSS JOIN #xvw_snapshots AS snapshots
  LEFT JOIN active_spans AS active_span_2
    ON active_span_2.xvw_key = source.hk_bought
      AND active_span_2.xvw_from <= snapshots.dv_snapshot
      AND (active_span_2.xvw_to IS NULL OR active_span_2.xvw_to > snapshots.dv_snapshot)
  WHERE source.hk_customer NOT IN (N'00000000000000000000000000000000', N'ffffffffffffffffffffffffffffffff')
    AND active_span_2.xvw_is_live = 1
)
INSERT INTO vault.bridge (
  dv_snapshot,
  hk_bought,
  hk_sale,
  hk_customer,
  hk_bought_2,
  hk_sale_2
)
SELECT
  step_1.xvw_time,
  step_1.hk_bought,
  step_1.hk_sale,
  step_1.hk_customer,
  coalesce(step_2.hk_bought, N'00000000000000000000000000000000'),
  coalesce(step_2.hk_sale, N'00000000000000000000000000000000')
FROM step_1
LEFT JOIN step_2
  ON step_2.hk_customer = step_1.hk_customer
    AND step_2.xvw_time = step_1.xvw_time;

-- Record them
INSERT INTO vault_meta.bridge_snapshots_0c889f54 (
  dv_snapshot,
  loads_seen
)
SELECT
  dv_snapshot,
  loads_seen
FROM #xvw_snapshots;

DROP TABLE #xvw_snapshots;
COMMIT TRANSACTION;
END TRY
BEGIN CATCH
  IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;
  THROW;
END CATCH;
