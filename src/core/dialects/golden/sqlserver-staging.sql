-- Lists the kept deliveries, even the empty ones
IF OBJECT_ID(N'persistent_stage.xvw_deliveries') IS NULL
BEGIN
  CREATE TABLE persistent_stage.xvw_deliveries (
    pipeline NVARCHAR(MAX) NOT NULL,
    load_date DATETIME2(6) NOT NULL,
    load_id BIGINT NOT NULL,
    previous_load_date DATETIME2(6)
  );
END;

-- Every delivery of feed, as it came
IF OBJECT_ID(N'persistent_stage.feed') IS NULL
BEGIN
  CREATE TABLE persistent_stage.feed (
    xvw_load_date DATETIME2(6) NOT NULL,
    xvw_load_id BIGINT NOT NULL,
    account NVARCHAR(10),
    amount NVARCHAR(10)
  );
END;

IF INDEXPROPERTY(OBJECT_ID(N'persistent_stage.feed'), N'xvw_feed_ix', 'IndexID') IS NULL
  CREATE INDEX xvw_feed_ix ON persistent_stage.feed (xvw_load_date);


-- Loads feed from landing.feed, for SQL Server. Written by Vaultwright.

SET XACT_ABORT, NOCOUNT, ANSI_WARNINGS, ANSI_NULLS, CONCAT_NULL_YIELDS_NULL ON;
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
DECLARE @lock INT;
BEGIN TRY
BEGIN TRANSACTION;

-- Wait for other loads of this stage and these histories, so that load dates stay in order
EXEC @lock = sys.sp_getapplock N'stage.feed_stage', 'Exclusive', 'Transaction', -1;
IF @lock < 0 THROW 50000, N'The load could not wait for another one. Run it again.', 1;
EXEC @lock = sys.sp_getapplock N'vault.tally', 'Exclusive', 'Transaction', -1;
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

-- Read the delivery once, so that what is loaded is what is kept
SELECT
  account,
  amount
INTO #xvw_received
FROM landing.feed AS xvw_source;

-- Stage the delivery with its hashes
DROP TABLE IF EXISTS stage.feed_stage;
WITH xvw_delivery AS (
  SELECT
    account,
    amount
  FROM #xvw_received AS xvw_source
),
xvw_ruled AS (
  -- Hard rules
  SELECT
    *,
    CAST((concat('A-', account)) AS NVARCHAR(MAX)) AS xvw_rule_0_account
  FROM xvw_delivery
),
xvw_typed AS (
  -- Keys trimmed, and values in the types of their columns
  SELECT
    *,
    CAST(nullif(TRIM(CAST(xvw_rule_0_account AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), '') AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS account_key,
    CASE
      WHEN LEN(TRIM(CAST(nullif(TRIM(CAST(amount AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), '') AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)) <= 400
        AND TRIM(CAST(nullif(TRIM(CAST(amount AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), '') AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) LIKE '%[0-9]%'
        AND TRIM(CAST(nullif(TRIM(CAST(amount AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), '') AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) NOT LIKE N'%[^-+0-9.]%'
        AND TRIM(CAST(nullif(TRIM(CAST(amount AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), '') AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) NOT LIKE N'%.__%[1-9]%' THEN TRY_CAST(LEFT(TRIM(CAST(nullif(TRIM(CAST(amount AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), '') AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 400) AS DECIMAL(8,2))
    END AS amount_key,
    CASE
      WHEN LEN(TRIM(CAST(CAST(N'1' AS NVARCHAR(MAX)) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8)) <= 400
        AND TRIM(CAST(CAST(N'1' AS NVARCHAR(MAX)) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) LIKE '%[0-9]%'
        AND TRIM(CAST(CAST(N'1' AS NVARCHAR(MAX)) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) NOT LIKE N'%[^-+0-9.]%'
        AND TRIM(CAST(CAST(N'1' AS NVARCHAR(MAX)) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8) NOT LIKE N'%.%[1-9]%' THEN TRY_CAST(TRY_CAST(LEFT(TRIM(CAST(CAST(N'1' AS NVARCHAR(MAX)) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), 400) AS DECIMAL(20,0)) AS INTEGER)
    END AS counter_value
  FROM xvw_ruled
)
SELECT
  CAST(CASE
    WHEN DATALENGTH(account_key) / 2 > 10 THEN NULL
    WHEN account_key IS NULL THEN N'00000000000000000000000000000000'
    ELSE LOWER(CONVERT(NVARCHAR(64), HASHBYTES('MD5', CAST(coalesce(replace(replace(CAST(account_key AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N') + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2))
  END AS NCHAR(32)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS hk_account,
  CASE
    WHEN DATALENGTH(account_key) / 2 > 10 THEN N'account does not fit VARCHAR(10)'
  END AS account_misfit,
  CAST(CASE
    WHEN (amount_key IS NULL AND nullif(TRIM(CAST(amount AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), '') IS NOT NULL OR DATALENGTH(account_key) / 2 > 10) THEN NULL
    WHEN amount_key IS NULL AND account_key IS NULL THEN N'00000000000000000000000000000000'
    ELSE LOWER(CONVERT(NVARCHAR(64), HASHBYTES('MD5', CAST(concat_ws(
      N'|',
      coalesce(CAST(REPLACE(RTRIM(REPLACE(REPLACE(RTRIM(REPLACE(CONVERT(NVARCHAR(MAX), amount_key, 2), N'0', N' ')), N' ', N'0'), N'.', N' ')), N' ', N'.') AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\N'),
      coalesce(replace(replace(CAST(account_key AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N')
    ) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2))
  END AS NCHAR(32)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS hk_booking,
  CASE
    WHEN amount_key IS NULL AND nullif(TRIM(CAST(amount AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), '') IS NOT NULL THEN N'amount does not fit DECIMAL(8,2)'
    WHEN DATALENGTH(account_key) / 2 > 10 THEN N'account does not fit VARCHAR(10)'
  END AS booking_misfit,
  CASE
    WHEN amount_key IS NULL AND nullif(TRIM(CAST(amount AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), '') IS NOT NULL THEN N'amount does not fit DECIMAL(8,2)'
    WHEN DATALENGTH(account_key) / 2 > 10 THEN N'account does not fit VARCHAR(10)'
    WHEN counter_value IS NULL AND CAST(N'1' AS NVARCHAR(MAX)) IS NOT NULL THEN N'counter does not fit INTEGER'
  END AS tally_misfit,
  xvw_typed.*
INTO stage.feed_stage
FROM xvw_typed;

IF NOT EXISTS (
  SELECT 1
  FROM stage.feed_stage
)
  THROW 50000, N'The load of feed is stopped: the delivery is empty, and here absence means deletion. Nothing was changed.', 1;

-- tally: the keys whose number of rows has changed
WITH balance AS (
  SELECT
    xvw_key,
    sum(xvw_delivered) AS xvw_delivered,
    sum(xvw_booked) AS xvw_booked
  FROM (
    SELECT
      hk_booking AS xvw_key,
      1 AS xvw_delivered,
      0 AS xvw_booked
    FROM stage.feed_stage
    WHERE hk_booking <> N'00000000000000000000000000000000'
    UNION ALL
    SELECT
      stored.hk_booking AS xvw_key,
      0 AS xvw_delivered,
      stored.counter AS xvw_booked
    FROM vault.tally AS stored
    WHERE stored.hk_booking NOT IN (N'00000000000000000000000000000000', N'ffffffffffffffffffffffffffffffff')
  ) AS entries
  GROUP BY xvw_key
)
SELECT
  xvw_key,
  xvw_delivered - xvw_booked AS xvw_counter
INTO #xvw_tally_changes
FROM balance
WHERE xvw_delivered <> xvw_booked
  AND (xvw_delivered > 0 OR balance.xvw_key IN (
    SELECT tally.hk_booking AS xvw_key
    FROM vault.tally_current AS tally
    JOIN vault.booking AS booking
      ON booking.hk_booking = tally.hk_booking
    JOIN vault.account AS account
      ON account.hk_account = booking.hk_account
    WHERE coalesce(replace(replace(CAST(account.account AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N') + N'|' IN (
      SELECT coalesce(replace(replace(CAST(account_key AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N') + N'|'
      FROM stage.feed_stage
      WHERE CASE WHEN DATALENGTH(account_key) / 2 > 10 THEN 1 END IS NULL
    )
  ));

IF EXISTS (
  SELECT 1
  FROM vault.tally AS stored
  WHERE stored.hk_booking IN (SELECT xvw_key FROM #xvw_tally_changes)
    AND stored.dv_load_date >= (SELECT load_date FROM #xvw_run)
)
  THROW 50000, N'The load of feed is stopped: vault.tally has rows that are not older than its load date. Give a later one.', 1;

IF (SELECT coalesce(-sum(xvw_counter), 0) FROM #xvw_tally_changes WHERE xvw_counter < 0)
  > 0.9 * (
    SELECT coalesce(sum(stored.counter), 0)
    FROM vault.tally AS stored
    WHERE stored.hk_booking NOT IN (N'00000000000000000000000000000000', N'ffffffffffffffffffffffffffffffff')
  )
  THROW 50000, N'The load of feed is stopped: it would delete more than 90%% of vault.tally. Check that the delivery is complete, or raise xvw_max_deleted_share.', 1;

-- Wait for other loads of these hubs and links
EXEC @lock = sys.sp_getapplock N'vault.account', 'Exclusive', 'Transaction', -1;
IF @lock < 0 THROW 50000, N'The load could not wait for another one. Run it again.', 1;
EXEC @lock = sys.sp_getapplock N'vault.booking', 'Exclusive', 'Transaction', -1;
IF @lock < 0 THROW 50000, N'The load could not wait for another one. Run it again.', 1;

-- account: the unseen keys
WITH delivered AS (
  SELECT
    hk_account AS hk_account,
    account_key AS account
  FROM stage.feed_stage
  WHERE hk_account <> N'00000000000000000000000000000000'
),
ranked AS (
  SELECT
    *,
    row_number() OVER (PARTITION BY hk_account ORDER BY hk_account) AS xvw_rank
  FROM delivered
  WHERE NOT EXISTS (
    SELECT 1
    FROM vault.account AS stored
    WHERE stored.hk_account = delivered.hk_account
  )
)
SELECT *
INTO #xvw_account_new
FROM ranked
WHERE xvw_rank = 1;

-- booking: the unseen keys
WITH delivered AS (
  SELECT
    hk_booking AS hk_booking,
    hk_account AS hk_account,
    amount_key AS amount
  FROM stage.feed_stage
  WHERE hk_booking <> N'00000000000000000000000000000000'
),
ranked AS (
  SELECT
    *,
    row_number() OVER (PARTITION BY hk_booking ORDER BY hk_booking) AS xvw_rank
  FROM delivered
  WHERE NOT EXISTS (
    SELECT 1
    FROM vault.booking AS stored
    WHERE stored.hk_booking = delivered.hk_booking
  )
)
SELECT *
INTO #xvw_booking_new
FROM ranked
WHERE xvw_rank = 1;

-- Keep the delivery as it came
INSERT INTO persistent_stage.feed (
  xvw_load_date,
  xvw_load_id,
  account,
  amount
)
SELECT
  (SELECT load_date FROM #xvw_run),
  (SELECT load_id FROM #xvw_run),
  account,
  amount
FROM #xvw_received;

INSERT INTO persistent_stage.xvw_deliveries (
  pipeline,
  load_date,
  load_id,
  previous_load_date
)
SELECT
  N'feed',
  (SELECT load_date FROM #xvw_run),
  (SELECT load_id FROM #xvw_run),
  (
    SELECT max(load_date)
    FROM vault_meta.loads
    WHERE pipeline = N'feed'
  );

-- account: insert the unseen keys
INSERT INTO vault.account (
  hk_account,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  account
)
SELECT
  new_keys.hk_account,
  (SELECT load_date FROM #xvw_run),
  (SELECT load_id FROM #xvw_run),
  N'feed',
  new_keys.account
FROM #xvw_account_new AS new_keys;

-- booking: insert the unseen keys
INSERT INTO vault.booking (
  hk_booking,
  hk_account,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  amount
)
SELECT
  new_keys.hk_booking,
  new_keys.hk_account,
  (SELECT load_date FROM #xvw_run),
  (SELECT load_id FROM #xvw_run),
  N'feed',
  new_keys.amount
FROM #xvw_booking_new AS new_keys;

-- tally: insert the counter records
INSERT INTO vault.tally (
  hk_booking,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  counter
)
SELECT
  change.xvw_key,
  (SELECT load_date FROM #xvw_run),
  (SELECT load_id FROM #xvw_run),
  N'feed',
  CAST(change.xvw_counter AS INTEGER)
FROM #xvw_tally_changes AS change;

-- Keep each row that could not be loaded
WITH xvw_judged AS (
  SELECT
    N'vault.account' AS xvw_table,
    account_misfit AS xvw_reason,
    xvw_staged.*
  FROM stage.feed_stage AS xvw_staged
  UNION ALL
  SELECT
    N'vault.booking' AS xvw_table,
    booking_misfit AS xvw_reason,
    xvw_staged.*
  FROM stage.feed_stage AS xvw_staged
  UNION ALL
  SELECT
    N'vault.tally' AS xvw_table,
    tally_misfit AS xvw_reason,
    xvw_staged.*
  FROM stage.feed_stage AS xvw_staged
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
    N'"account": ' + coalesce(N'"' + STRING_ESCAPE(CAST(account AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null'),
    N'"amount": ' + coalesce(N'"' + STRING_ESCAPE(CAST(amount AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null')
  ) + N'}'
FROM xvw_judged
WHERE xvw_reason IS NOT NULL;

-- Record the run
WITH counts AS (
  SELECT
    N'vault.account' AS table_name,
    CAST((SELECT count(*) FROM #xvw_account_new) AS BIGINT) AS rows_inserted
  UNION ALL
  SELECT
    N'vault.booking' AS table_name,
    CAST((SELECT count(*) FROM #xvw_booking_new) AS BIGINT) AS rows_inserted
  UNION ALL
  SELECT
    N'vault.tally' AS table_name,
    CAST((SELECT count(*) FROM #xvw_tally_changes) AS BIGINT) AS rows_inserted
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
DROP TABLE #xvw_received;
DROP TABLE #xvw_tally_changes;
DROP TABLE #xvw_account_new;
DROP TABLE #xvw_booking_new;
DROP TABLE stage.feed_stage;

COMMIT TRANSACTION;
END TRY
BEGIN CATCH
  IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;
  THROW;
END CATCH;

-- Run the source query
WITH sums AS (
  SELECT *
  FROM (SELECT hk_booking, sum(counter) AS n FROM vault.tally GROUP BY hk_booking) AS xvw_rows
)
SELECT *
INTO #xvw_queried
FROM (
  SELECT b.hk_account, CASE WHEN sum(n) > 1 THEN 'many' ELSE 'one' END AS loud
  FROM sums JOIN vault.booking AS b ON b.hk_booking = sums.hk_booking
  WHERE n > 0 GROUP BY b.hk_account
) AS xvw_query;


-- The kept deliveries that this vault lacks, in the order in which to replay them. Written by Vaultwright.

SELECT
  kept.pipeline,
  CAST(CONVERT(NVARCHAR(MAX), CAST(kept.load_date AS DATETIME2(6)), 121) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS load_time,
  CAST(CONVERT(NVARCHAR(MAX), CAST(max(CASE WHEN earlier.load_date IS NULL THEN kept.previous_load_date END) AS DATETIME2(6)), 121) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS unkept_load
FROM persistent_stage.xvw_deliveries AS kept
LEFT JOIN persistent_stage.xvw_deliveries AS earlier
  ON earlier.pipeline = kept.pipeline
    AND earlier.load_date = kept.previous_load_date
WHERE NOT EXISTS (
  SELECT 1
  FROM vault_meta.loads AS done
  WHERE done.pipeline = kept.pipeline
    AND done.load_date = kept.load_date
)
GROUP BY kept.pipeline, kept.load_date
ORDER BY 2, max(kept.load_id), 1;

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

IF NOT EXISTS (
  SELECT 1
  FROM persistent_stage.xvw_deliveries AS kept
  WHERE kept.pipeline = N'feed'
    AND kept.load_date = (SELECT load_date FROM #xvw_run)
)
  THROW 50000, N'The load of feed is stopped: the persistent stage has no delivery of this load date. Set that of a kept one.', 1;

-- Take the delivery of this load date from the persistent stage
SELECT
  account,
  amount
INTO #xvw_received
FROM persistent_stage.feed
WHERE xvw_load_date = (SELECT load_date FROM #xvw_run)
  AND xvw_load_id = (
    SELECT max(kept.load_id)
    FROM persistent_stage.xvw_deliveries AS kept
    WHERE kept.pipeline = N'feed'
      AND kept.load_date = (SELECT load_date FROM #xvw_run)
  );

