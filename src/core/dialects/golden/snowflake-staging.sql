-- Lists the kept deliveries, even the empty ones
CREATE TABLE IF NOT EXISTS persistent_stage.xvw_deliveries (
  pipeline TEXT NOT NULL,
  load_date TIMESTAMP_NTZ(6) NOT NULL,
  load_id BIGINT NOT NULL,
  previous_load_date TIMESTAMP_NTZ(6)
);

-- Every delivery of feed, as it came
CREATE TABLE IF NOT EXISTS persistent_stage.feed (
  xvw_load_date TIMESTAMP_NTZ(6) NOT NULL,
  xvw_load_id BIGINT NOT NULL,
  "ACCOUNT" VARCHAR(10),
  amount VARCHAR(10)
);


-- Loads feed from landing.feed, for Snowflake. Written by Vaultwright.

EXECUTE IMMEDIATE $$
BEGIN
CREATE TEMPORARY TABLE IF NOT EXISTS vault_meta.vaultwright_load_date (load_date TIMESTAMP_NTZ);

-- Take the load date once
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_run AS
SELECT
  vault_meta.load_ids.nextval AS load_id,
  CAST(coalesce((SELECT load_date FROM vault_meta.vaultwright_load_date), sysdate()) AS TIMESTAMP_NTZ(6)) AS load_date;

SELECT vault_meta.stop_load_if(count(*) > 0, 'The load of feed is stopped: its load date is not after the last one. Give a later one.')
FROM (SELECT 1)
WHERE EXISTS (
  SELECT 1
  FROM vault_meta.loads AS earlier
  WHERE earlier.pipeline = 'feed'
    AND earlier.load_date >= (SELECT load_date FROM vault_meta.xvw_run)
);

-- Read the delivery once, so that what is loaded is what is kept
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_received AS
SELECT
  "ACCOUNT",
  amount
FROM landing.feed AS xvw_source;

-- Stage the delivery with its hashes
CREATE OR REPLACE TRANSIENT TABLE stage.feed_stage AS
WITH xvw_delivery AS (
  SELECT
    "ACCOUNT",
    amount
  FROM vault_meta.xvw_received AS xvw_source
),
xvw_ruled AS (
  -- Hard rules
  SELECT
    *,
    CAST((concat('A-', account)) AS TEXT) AS xvw_rule_0_account
  FROM xvw_delivery
),
xvw_typed AS (
  -- Keys trimmed, and values in the types of their columns
  SELECT
    *,
    nullif(trim(xvw_rule_0_account, ' '), '') AS account_key,
    CASE
      WHEN regexp_like(trim(nullif(trim(amount, ' '), ''), ' '), '^([+-]?((0+[0-9]{0,6}|[1-9][0-9]{0,5})([.][0-9]{0,2}0*)?|[.][0-9][0-9]{0,1}0*))$') THEN TRY_CAST(trim(nullif(trim(amount, ' '), ''), ' ') AS DECIMAL(8,2))
    END AS amount_key,
    CASE
      WHEN regexp_like(trim(CAST('1' AS TEXT), ' '), '^([+-]?0*[0-9]{1,10}([.]0*)?)$') THEN CASE
        WHEN TRY_CAST(trim(CAST('1' AS TEXT), ' ') AS DECIMAL(20,0)) BETWEEN -2147483648 AND 2147483647 THEN CAST(TRY_CAST(trim(CAST('1' AS TEXT), ' ') AS DECIMAL(20,0)) AS BIGINT)
      END
    END AS counter_value
  FROM xvw_ruled
)
SELECT
  CAST(CASE
    WHEN length(account_key) > 10 THEN NULL
    WHEN account_key IS NULL THEN '00000000000000000000000000000000'
    ELSE md5(coalesce(replace(replace(account_key, '\\', '\\\\'), '|', '\\|'), '\\N'))
  END AS CHAR(32)) AS hk_account,
  CASE
    WHEN length(account_key) > 10 THEN 'account does not fit VARCHAR(10)'
  END AS account_misfit,
  CAST(CASE
    WHEN (amount_key IS NULL AND nullif(trim(amount, ' '), '') IS NOT NULL OR length(account_key) > 10) THEN NULL
    WHEN amount_key IS NULL AND account_key IS NULL THEN '00000000000000000000000000000000'
    ELSE md5(concat_ws(
      '|',
      coalesce(iff(contains(CAST(amount_key AS TEXT), '.'), rtrim(rtrim(CAST(amount_key AS TEXT), '0'), '.'), CAST(amount_key AS TEXT)), '\\N'),
      coalesce(replace(replace(account_key, '\\', '\\\\'), '|', '\\|'), '\\N')
    ))
  END AS CHAR(32)) AS hk_booking,
  CASE
    WHEN amount_key IS NULL AND nullif(trim(amount, ' '), '') IS NOT NULL THEN 'amount does not fit DECIMAL(8,2)'
    WHEN length(account_key) > 10 THEN 'account does not fit VARCHAR(10)'
  END AS booking_misfit,
  CASE
    WHEN amount_key IS NULL AND nullif(trim(amount, ' '), '') IS NOT NULL THEN 'amount does not fit DECIMAL(8,2)'
    WHEN length(account_key) > 10 THEN 'account does not fit VARCHAR(10)'
    WHEN counter_value IS NULL AND CAST('1' AS TEXT) IS NOT NULL THEN 'counter does not fit INTEGER'
  END AS tally_misfit,
  xvw_typed.*
FROM xvw_typed;

SELECT vault_meta.stop_load_if(count(*) > 0, 'The load of feed is stopped: the delivery is empty, and here absence means deletion. Nothing was changed.')
FROM (SELECT 1)
WHERE NOT EXISTS (
  SELECT 1
  FROM stage.feed_stage
);

-- tally: the keys whose number of rows has changed
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_tally_changes AS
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
    WHERE hk_booking <> '00000000000000000000000000000000'
    UNION ALL
    SELECT
      stored.hk_booking AS xvw_key,
      0 AS xvw_delivered,
      stored.counter AS xvw_booked
    FROM vault.tally AS stored
    WHERE stored.hk_booking NOT IN ('00000000000000000000000000000000', 'ffffffffffffffffffffffffffffffff')
  ) AS entries
  GROUP BY xvw_key
)
SELECT
  xvw_key,
  xvw_delivered - xvw_booked AS xvw_counter
FROM balance
WHERE xvw_delivered <> xvw_booked
  AND (xvw_delivered > 0 OR balance.xvw_key IN (
    SELECT tally.hk_booking AS xvw_key
    FROM vault.tally_current AS tally
    JOIN vault.booking AS booking
      ON booking.hk_booking = tally.hk_booking
    JOIN vault."ACCOUNT" AS "ACCOUNT"
      ON "ACCOUNT".hk_account = booking.hk_account
    WHERE coalesce(replace(replace("ACCOUNT"."ACCOUNT", '\\', '\\\\'), '|', '\\|'), '\\N') || '|' IN (
      SELECT coalesce(replace(replace(account_key, '\\', '\\\\'), '|', '\\|'), '\\N') || '|'
      FROM stage.feed_stage
      WHERE CASE WHEN length(account_key) > 10 THEN 1 END IS NULL
    )
  ));

SELECT vault_meta.stop_load_if(count(*) > 0, 'The load of feed is stopped: vault.tally has rows that are not older than its load date. Give a later one.')
FROM (SELECT 1)
WHERE EXISTS (
  SELECT 1
  FROM vault.tally AS stored
  WHERE stored.hk_booking IN (SELECT xvw_key FROM vault_meta.xvw_tally_changes)
    AND stored.dv_load_date >= (SELECT load_date FROM vault_meta.xvw_run)
);

SELECT vault_meta.stop_load_if(count(*) > 0, 'The load of feed is stopped: it would delete more than 90% of vault.tally. Check that the delivery is complete, or raise xvw_max_deleted_share.')
FROM (SELECT 1)
WHERE (SELECT coalesce(-sum(xvw_counter), 0) FROM vault_meta.xvw_tally_changes WHERE xvw_counter < 0)
  > 0.9 * (
    SELECT coalesce(sum(stored.counter), 0)
    FROM vault.tally AS stored
    WHERE stored.hk_booking NOT IN ('00000000000000000000000000000000', 'ffffffffffffffffffffffffffffffff')
  );

-- account: the unseen keys
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_account_new AS
WITH delivered AS (
  SELECT
    hk_account AS hk_account,
    account_key AS "ACCOUNT"
  FROM stage.feed_stage
  WHERE hk_account <> '00000000000000000000000000000000'
),
ranked AS (
  SELECT
    *,
    row_number() OVER (PARTITION BY hk_account ORDER BY hk_account) AS xvw_rank
  FROM delivered
  WHERE NOT EXISTS (
    SELECT 1
    FROM vault."ACCOUNT" AS stored
    WHERE stored.hk_account = delivered.hk_account
  )
)
SELECT *
FROM ranked
WHERE xvw_rank = 1;

-- booking: the unseen keys
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_booking_new AS
WITH delivered AS (
  SELECT
    hk_booking AS hk_booking,
    hk_account AS hk_account,
    amount_key AS amount
  FROM stage.feed_stage
  WHERE hk_booking <> '00000000000000000000000000000000'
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
FROM ranked
WHERE xvw_rank = 1;

BEGIN TRANSACTION;

-- Keep the delivery as it came
INSERT INTO persistent_stage.feed (
  xvw_load_date,
  xvw_load_id,
  "ACCOUNT",
  amount
)
SELECT
  (SELECT load_date FROM vault_meta.xvw_run),
  (SELECT load_id FROM vault_meta.xvw_run),
  "ACCOUNT",
  amount
FROM vault_meta.xvw_received;

INSERT INTO persistent_stage.xvw_deliveries (
  pipeline,
  load_date,
  load_id,
  previous_load_date
)
SELECT
  'feed',
  (SELECT load_date FROM vault_meta.xvw_run),
  (SELECT load_id FROM vault_meta.xvw_run),
  (
    SELECT max(load_date)
    FROM vault_meta.loads
    WHERE pipeline = 'feed'
  );

-- account: insert the unseen keys
INSERT INTO vault."ACCOUNT" (
  hk_account,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  "ACCOUNT"
)
SELECT
  new_keys.hk_account,
  (SELECT load_date FROM vault_meta.xvw_run),
  (SELECT load_id FROM vault_meta.xvw_run),
  'feed',
  new_keys."ACCOUNT"
FROM vault_meta.xvw_account_new AS new_keys;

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
  (SELECT load_date FROM vault_meta.xvw_run),
  (SELECT load_id FROM vault_meta.xvw_run),
  'feed',
  new_keys.amount
FROM vault_meta.xvw_booking_new AS new_keys;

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
  (SELECT load_date FROM vault_meta.xvw_run),
  (SELECT load_id FROM vault_meta.xvw_run),
  'feed',
  CAST(change.xvw_counter AS BIGINT)
FROM vault_meta.xvw_tally_changes AS change;

-- Keep each row that could not be loaded
INSERT INTO vault_meta.rejects (
  load_id,
  pipeline,
  table_name,
  reason,
  row_values
)
WITH xvw_judged AS (
  SELECT
    'vault.account' AS xvw_table,
    account_misfit AS xvw_reason,
    xvw_staged.*
  FROM stage.feed_stage AS xvw_staged
  UNION ALL
  SELECT
    'vault.booking' AS xvw_table,
    booking_misfit AS xvw_reason,
    xvw_staged.*
  FROM stage.feed_stage AS xvw_staged
  UNION ALL
  SELECT
    'vault.tally' AS xvw_table,
    tally_misfit AS xvw_reason,
    xvw_staged.*
  FROM stage.feed_stage AS xvw_staged
)
SELECT
  (SELECT load_id FROM vault_meta.xvw_run),
  'feed',
  xvw_table,
  xvw_reason,
  '{' || concat_ws(
    ', ',
    '"account": ' || coalesce(to_json(to_variant("ACCOUNT")), 'null'),
    '"amount": ' || coalesce(to_json(to_variant(amount)), 'null')
  ) || '}'
FROM xvw_judged
WHERE xvw_reason IS NOT NULL;

-- Record the run
INSERT INTO vault_meta.loads (
  load_id,
  pipeline,
  load_date,
  table_name,
  rows_read,
  rows_inserted,
  rows_rejected
)
WITH counts AS (
  SELECT
    'vault.account' AS table_name,
    CAST((SELECT count(*) FROM vault_meta.xvw_account_new) AS BIGINT) AS rows_inserted
  UNION ALL
  SELECT
    'vault.booking' AS table_name,
    CAST((SELECT count(*) FROM vault_meta.xvw_booking_new) AS BIGINT) AS rows_inserted
  UNION ALL
  SELECT
    'vault.tally' AS table_name,
    CAST((SELECT count(*) FROM vault_meta.xvw_tally_changes) AS BIGINT) AS rows_inserted
),
rejected AS (
  SELECT
    table_name,
    count(*) AS rows_rejected
  FROM vault_meta.rejects
  WHERE load_id = (SELECT load_id FROM vault_meta.xvw_run)
    AND pipeline = 'feed'
  GROUP BY table_name
)
SELECT
  run.load_id,
  'feed',
  run.load_date,
  counts.table_name,
  (SELECT count(*) FROM stage.feed_stage),
  counts.rows_inserted,
  coalesce(rejected.rows_rejected, 0)
FROM counts
CROSS JOIN vault_meta.xvw_run AS run
LEFT JOIN rejected
  ON rejected.table_name = counts.table_name;

COMMIT;
EXCEPTION WHEN OTHER THEN
  ROLLBACK;
  RAISE;
END;
$$;

-- Run the source query
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_queried AS
SELECT *
FROM (
  WITH sums AS (SELECT hk_booking, sum(counter) AS n FROM vault.tally GROUP BY hk_booking)
  SELECT b.hk_account, CASE WHEN sum(n) > 1 THEN 'many' ELSE 'one' END AS loud
  FROM sums JOIN vault.booking AS b ON b.hk_booking = sums.hk_booking
  WHERE n > 0 GROUP BY b.hk_account
) AS xvw_query;


-- The kept deliveries that this vault lacks, in the order in which to replay them. Written by Vaultwright.

SELECT
  kept.pipeline,
  to_char(kept.load_date, 'YYYY-MM-DD HH24:MI:SS.FF6') AS load_time,
  to_char(max(CASE WHEN earlier.load_date IS NULL THEN kept.previous_load_date END), 'YYYY-MM-DD HH24:MI:SS.FF6') AS unkept_load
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
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_run AS
SELECT
  vault_meta.load_ids.nextval AS load_id,
  CAST(coalesce((SELECT load_date FROM vault_meta.vaultwright_load_date), sysdate()) AS TIMESTAMP_NTZ(6)) AS load_date;

SELECT vault_meta.stop_load_if(count(*) > 0, 'The load of feed is stopped: its load date is not after the last one. Give a later one.')
FROM (SELECT 1)
WHERE EXISTS (
  SELECT 1
  FROM vault_meta.loads AS earlier
  WHERE earlier.pipeline = 'feed'
    AND earlier.load_date >= (SELECT load_date FROM vault_meta.xvw_run)
);

SELECT vault_meta.stop_load_if(count(*) > 0, 'The load of feed is stopped: the persistent stage has no delivery of this load date. Set that of a kept one.')
FROM (SELECT 1)
WHERE NOT EXISTS (
  SELECT 1
  FROM persistent_stage.xvw_deliveries AS kept
  WHERE kept.pipeline = 'feed'
    AND kept.load_date = (SELECT load_date FROM vault_meta.xvw_run)
);

-- Take the delivery of this load date from the persistent stage
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_received AS
SELECT
  "ACCOUNT",
  amount
FROM persistent_stage.feed
WHERE xvw_load_date = (SELECT load_date FROM vault_meta.xvw_run)
  AND xvw_load_id = (
    SELECT max(kept.load_id)
    FROM persistent_stage.xvw_deliveries AS kept
    WHERE kept.pipeline = 'feed'
      AND kept.load_date = (SELECT load_date FROM vault_meta.xvw_run)
  );

