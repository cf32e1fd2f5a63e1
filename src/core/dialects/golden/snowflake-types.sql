-- The vault for Snowflake, written by Vaultwright. It is safe to run again.

CREATE SCHEMA IF NOT EXISTS landing;
CREATE SCHEMA IF NOT EXISTS stage;
CREATE SCHEMA IF NOT EXISTS vault;
CREATE SCHEMA IF NOT EXISTS vault_meta;

-- Numbers the loads
CREATE SEQUENCE IF NOT EXISTS vault_meta.load_ids ORDER;

-- Fails a load with a message
CREATE OR REPLACE FUNCTION vault_meta.stop_load_if(is_stopped BOOLEAN, reason TEXT) RETURNS TEXT
LANGUAGE JAVASCRIPT RETURNS NULL ON NULL INPUT AS $$
  if (IS_STOPPED) throw REASON;
  return null;
$$;

-- A short text that gives the number back, without an exponent
CREATE OR REPLACE FUNCTION vault_meta.plain_number(x FLOAT) RETURNS TEXT
LANGUAGE JAVASCRIPT RETURNS NULL ON NULL INPUT AS $$
  if (X === 0 || !isFinite(X)) return String(X);
  const size = Math.abs(X);
  const rounded = [15, 16, 17].map((count) => {
    const up = size.toExponential(count - 1);
    const tie = new RegExp('^(.{' + count + '}[02468])50*(e.*)').exec(size.toExponential(100));
    return tie ? tie[1] + tie[2] : up;
  }).find((each) => Number(each) === size).split('e');
  const digits = rounded[0].replace('.', '').replace(/0+$/, '');
  const whole = Number(rounded[1]) + 1;
  const sign = X < 0 ? '-' : '';
  if (whole <= 0) return sign + '0.' + '0'.repeat(-whole) + digits;
  if (whole >= digits.length) return sign + digits.padEnd(whole, '0');
  return sign + digits.slice(0, whole) + '.' + digits.slice(whole);
$$;

CREATE TABLE IF NOT EXISTS vault_meta.loads (
  load_id BIGINT NOT NULL,
  pipeline TEXT NOT NULL,
  load_date TIMESTAMP_NTZ(6) NOT NULL,
  table_name TEXT NOT NULL,
  rows_read BIGINT NOT NULL,
  rows_inserted BIGINT NOT NULL,
  rows_rejected BIGINT NOT NULL
);
COMMENT ON TABLE vault_meta.loads IS 'One row for each load and table. Load dates are in UTC.';

CREATE TABLE IF NOT EXISTS vault_meta.rejects (
  load_id BIGINT NOT NULL,
  pipeline TEXT NOT NULL,
  table_name TEXT NOT NULL,
  reason TEXT NOT NULL,
  row_values TEXT NOT NULL
);
COMMENT ON TABLE vault_meta.rejects IS 'Each row that could not be loaded, with its values as JSON.';

CREATE TABLE IF NOT EXISTS vault_meta.table_layouts (
  migration BIGINT NOT NULL,
  table_name TEXT NOT NULL,
  layout TEXT NOT NULL
);
COMMENT ON TABLE vault_meta.table_layouts IS 'A fingerprint of the columns and keys of each table that a migration has touched.';

-- Each run. A row counts once for each table that stores or rejects it
CREATE OR REPLACE VIEW vault_meta.load_metrics COPY GRANTS AS
SELECT
  load_id,
  pipeline,
  load_date,
  max(rows_read) AS rows_read,
  sum(rows_inserted) AS rows_inserted,
  sum(rows_rejected) AS rows_rejected
FROM vault_meta.loads
GROUP BY load_id, pipeline, load_date;

-- The rejects by pipeline, table and reason
CREATE OR REPLACE VIEW vault_meta.reject_summary COPY GRANTS AS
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
GROUP BY rejected.pipeline, rejected.table_name, rejected.reason;

-- Where a delivery of feed lands
CREATE TABLE IF NOT EXISTS landing.feed (
  id VARCHAR(10),
  v0 TEXT,
  v1 TEXT,
  v2 TEXT,
  v3 TEXT,
  v4 TEXT,
  v5 TEXT,
  v6 TEXT,
  v7 TEXT,
  v8 TEXT,
  v9 TEXT,
  v10 TEXT
);

-- Hub vault.item
CREATE TABLE IF NOT EXISTS vault.item (
  hk_item CHAR(32) NOT NULL,
  dv_load_date TIMESTAMP_NTZ(6) NOT NULL,
  dv_load_id BIGINT NOT NULL,
  dv_record_source VARCHAR(255) NOT NULL,
  id VARCHAR(10),
  PRIMARY KEY (hk_item)
);

-- The ghost row for NULL keys
INSERT INTO vault.item (
  hk_item,
  dv_load_date,
  dv_load_id,
  dv_record_source
)
SELECT
  '00000000000000000000000000000000',
  CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)),
  0,
  'SYSTEM'
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.item
  WHERE hk_item = '00000000000000000000000000000000'
);

-- The ghost row for unknown keys
INSERT INTO vault.item (
  hk_item,
  dv_load_date,
  dv_load_id,
  dv_record_source
)
SELECT
  'ffffffffffffffffffffffffffffffff',
  CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)),
  0,
  'SYSTEM'
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.item
  WHERE hk_item = 'ffffffffffffffffffffffffffffffff'
);

-- Satellite vault.info
CREATE TABLE IF NOT EXISTS vault.info (
  hk_item CHAR(32) NOT NULL,
  hd_info CHAR(32) NOT NULL,
  dv_load_date TIMESTAMP_NTZ(6) NOT NULL,
  dv_load_id BIGINT NOT NULL,
  dv_record_source VARCHAR(255) NOT NULL,
  dv_is_deleted BOOLEAN NOT NULL,
  v0 VARCHAR(3),
  v1 BIGINT,
  v2 DECIMAL(4,2),
  v3 DOUBLE PRECISION,
  v4 DATE,
  v5 TIME(6),
  v6 TIMESTAMP_NTZ(0),
  v7 TIMESTAMP_TZ(6),
  v8 BOOLEAN,
  v9 TEXT,
  v10 VARBINARY(2),
  PRIMARY KEY (hk_item, dv_load_date)
);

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
  '00000000000000000000000000000000',
  '00000000000000000000000000000000',
  CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)),
  0,
  'SYSTEM',
  FALSE
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.info
  WHERE hk_item = '00000000000000000000000000000000'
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
  'ffffffffffffffffffffffffffffffff',
  '00000000000000000000000000000000',
  CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)),
  0,
  'SYSTEM',
  FALSE
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.info
  WHERE hk_item = 'ffffffffffffffffffffffffffffffff'
);

-- What holds now
CREATE OR REPLACE VIEW vault.info_current COPY GRANTS AS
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
WHERE stored.hk_item NOT IN ('00000000000000000000000000000000', 'ffffffffffffffffffffffffffffffff')
  AND NOT EXISTS (
    SELECT 1
    FROM vault.info AS later
    WHERE later.hk_item = stored.hk_item
      AND later.dv_load_date > stored.dv_load_date
  )
  AND NOT (stored.dv_is_deleted = TRUE);

-- Every version, valid from dv_valid_from up to but not including dv_valid_to
CREATE OR REPLACE VIEW vault.info_history COPY GRANTS AS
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
    CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6))
  ) AS dv_valid_to
FROM vault.info AS stored
WHERE stored.hk_item NOT IN ('00000000000000000000000000000000', 'ffffffffffffffffffffffffffffffff');

CREATE OR REPLACE TEMPORARY TABLE vault_meta.vaultwright_load_date AS SELECT CAST('2024-01-31 06:00:00' AS TIMESTAMP_NTZ(6)) AS load_date;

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

-- Stage the delivery with its hashes
CREATE OR REPLACE TRANSIENT TABLE stage.feed_stage AS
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
    nullif(trim(id, ' '), '') AS id_key,
    CASE
      WHEN regexp_like(trim(v1, ' '), '^([+-]?0*[0-9]{1,5}([.]0*)?)$') THEN CASE
        WHEN TRY_CAST(trim(v1, ' ') AS DECIMAL(20,0)) BETWEEN -32768 AND 32767 THEN CAST(TRY_CAST(trim(v1, ' ') AS DECIMAL(20,0)) AS BIGINT)
      END
    END AS v1_value,
    CASE
      WHEN regexp_like(trim(v10, ' '), '^(([0-9a-fA-F]{2})*)$') THEN CASE
        WHEN length(trim(v10, ' ')) <= 4 THEN try_to_binary(trim(v10, ' '), 'HEX')
      END
    END AS v10_value,
    CASE
      WHEN regexp_like(trim(v2, ' '), '^([+-]?((0+[0-9]{0,2}|[1-9][0-9]{0,1})([.][0-9]{0,2}0*)?|[.][0-9][0-9]{0,1}0*))$') THEN TRY_CAST(trim(v2, ' ') AS DECIMAL(4,2))
    END AS v2_value,
    CASE
      WHEN regexp_like(trim(v3, ' '), '^([+-]?((0+[0-9]{0,99}|[1-9][0-9]{0,98})([.][0-9]{0,99}0*)?|[.][0-9][0-9]{0,98}0*)([eE][+-]?0?[0-9]{1,2})?)$') THEN CASE
        WHEN regexp_replace(regexp_replace(trim(v3, ' '), '[eE].*|[^0-9]', ''), '^0+|0+$', '') = regexp_replace(regexp_replace(vault_meta.plain_number(TRY_CAST(trim(v3, ' ') AS DOUBLE PRECISION)), '[eE].*|[^0-9]', ''), '^0+|0+$', '') THEN TRY_CAST(trim(v3, ' ') AS DOUBLE PRECISION)
      END
    END AS v3_value,
    CASE
      WHEN regexp_like(trim(v4, ' '), '^([0-9]{4}-[0-9]{2}-[0-9]{2}([ T]00:00(:00([.]0+)?)?(Z|[+]00(:?00)?)?)?)$') THEN CASE
        WHEN try_to_date(left(trim(v4, ' '), 10), 'YYYY-MM-DD') >= DATE '0001-01-01' THEN TRY_CAST(left(trim(v4, ' '), 10) AS DATE)
      END
    END AS v4_value,
    CASE
      WHEN regexp_like(trim(v5, ' '), '^(([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,6}0*)?)?)$') THEN TRY_CAST(left(trim(v5, ' ') || substr('00:00:00.000000', length(trim(v5, ' ')) + 1), 15) AS TIME(6))
    END AS v5_value,
    CASE
      WHEN regexp_like(trim(v6, ' '), '^([0-9]{4}-[0-9]{2}-[0-9]{2}([ T]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.]0+)?)?(Z|[+]00(:?00)?)?)?)$') THEN CASE
        WHEN try_to_date(left(trim(v6, ' '), 10), 'YYYY-MM-DD') >= DATE '0001-01-01' THEN TRY_CAST(left(trim(v6, ' '), 10) || ' ' || left(regexp_replace(substr(trim(v6, ' '), 12), '[Z+-].*', '') || substr('00:00:00.000000', length(regexp_replace(substr(trim(v6, ' '), 12), '[Z+-].*', '')) + 1), 15) AS TIMESTAMP_NTZ(6))
      END
    END AS v6_value,
    CASE
      WHEN regexp_like(trim(v7, ' '), '^([0-9]{4}-[0-9]{2}-[0-9]{2}([ T]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,6}0*)?)?(Z|[+-](0[0-9]|1[0-4])(:?[0-5][0-9])?)?)?)$') THEN CASE
        WHEN try_to_date(left(trim(v7, ' '), 10), 'YYYY-MM-DD') >= DATE '0001-01-01' THEN TRY_CAST(left(trim(v7, ' '), 10) || ' ' || left(regexp_replace(substr(trim(v7, ' '), 12), '[Z+-].*', '') || substr('00:00:00.000000', length(regexp_replace(substr(trim(v7, ' '), 12), '[Z+-].*', '')) + 1), 15) || left(left(regexp_replace(substr(trim(v7, ' '), 12), '^[^+-]+|:', '') || substr('+0000', length(regexp_replace(substr(trim(v7, ' '), 12), '^[^+-]+|:', '')) + 1), 5), 3) || ':' || right(left(regexp_replace(substr(trim(v7, ' '), 12), '^[^+-]+|:', '') || substr('+0000', length(regexp_replace(substr(trim(v7, ' '), 12), '^[^+-]+|:', '')) + 1), 5), 2) AS TIMESTAMP_TZ(6))
      END
    END AS v7_value,
    CASE
      WHEN regexp_like(lower(trim(v8, ' ')), '^(true|t|yes|y|1|false|f|no|n|0)$') THEN lower(trim(v8, ' ')) IN ('true', 't', 'yes', 'y', '1')
    END AS v8_value,
    CASE
      WHEN regexp_like(trim(v9, ' '), '^([0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})$') THEN lower(trim(v9, ' '))
    END AS v9_value
  FROM xvw_delivery
)
SELECT
  CAST(CASE
    WHEN id_key IS NULL THEN '00000000000000000000000000000000'
    ELSE md5(coalesce(replace(replace(id_key, '\\', '\\\\'), '|', '\\|'), '\\N'))
  END AS CHAR(32)) AS hk_item,
  md5(concat_ws(
    '|',
    coalesce(replace(replace(v0, '\\', '\\\\'), '|', '\\|'), '\\N'),
    coalesce(CAST(v1_value AS TEXT), '\\N'),
    coalesce(hex_encode(v10_value, 0), '\\N'),
    coalesce(iff(contains(CAST(v2_value AS TEXT), '.'), rtrim(rtrim(CAST(v2_value AS TEXT), '0'), '.'), CAST(v2_value AS TEXT)), '\\N'),
    coalesce(vault_meta.plain_number(v3_value), '\\N'),
    coalesce(to_char(v4_value, 'YYYY-MM-DD'), '\\N'),
    coalesce(to_char(v5_value, 'HH24:MI:SS.FF6'), '\\N'),
    coalesce(to_char(v6_value, 'YYYY-MM-DD HH24:MI:SS.FF6'), '\\N'),
    coalesce(to_char(CAST(convert_timezone('UTC', v7_value) AS TIMESTAMP_NTZ(6)), 'YYYY-MM-DD HH24:MI:SS.FF6'), '\\N'),
    coalesce(CAST(v8_value AS TEXT), '\\N'),
    coalesce(v9_value, '\\N')
  )) AS hd_info,
  CASE
    WHEN length(v0) > 3 THEN 'v0 does not fit VARCHAR(3)'
    WHEN v1_value IS NULL AND v1 IS NOT NULL THEN 'v1 does not fit SMALLINT'
    WHEN v2_value IS NULL AND v2 IS NOT NULL THEN 'v2 does not fit DECIMAL(4,2)'
    WHEN v3_value IS NULL AND v3 IS NOT NULL THEN 'v3 does not fit DOUBLE PRECISION'
    WHEN v4_value IS NULL AND v4 IS NOT NULL THEN 'v4 does not fit DATE'
    WHEN v5_value IS NULL AND v5 IS NOT NULL THEN 'v5 does not fit TIME'
    WHEN v6_value IS NULL AND v6 IS NOT NULL THEN 'v6 does not fit TIMESTAMP(0)'
    WHEN (v7_value IS NULL AND v7 IS NOT NULL OR CAST(convert_timezone('UTC', v7_value) AS TIMESTAMP_NTZ(6)) NOT BETWEEN CAST('0001-01-01' AS TIMESTAMP_NTZ(6)) AND CAST('9999-12-31 23:59:59.999999' AS TIMESTAMP_NTZ(6))) THEN 'v7 does not fit TIMESTAMPTZ'
    WHEN v8_value IS NULL AND v8 IS NOT NULL THEN 'v8 does not fit BOOLEAN'
    WHEN v9_value IS NULL AND v9 IS NOT NULL THEN 'v9 does not fit UUID'
    WHEN v10_value IS NULL AND v10 IS NOT NULL THEN 'v10 does not fit VARBINARY(2)'
  END AS info_misfit,
  xvw_typed.*
FROM xvw_typed;

-- info: the latest stored version of each key concerned
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_info_latest AS
WITH stored AS (
  SELECT
    stored.hk_item AS xvw_key,
    stored.dv_load_date AS xvw_load_date,
    CASE WHEN stored.dv_is_deleted = TRUE THEN 1 ELSE 0 END AS xvw_is_deleted,
    stored.hd_info,
    max(stored.dv_load_date) OVER (PARTITION BY stored.hk_item) AS xvw_latest_date
  FROM vault.info AS stored
  WHERE stored.hk_item IN (
    SELECT xvw_key
    FROM (
      SELECT hk_item AS xvw_key
      FROM stage.feed_stage
      WHERE hk_item <> '00000000000000000000000000000000'
    ) AS delivered
  )
)
SELECT
  stored.xvw_key,
  stored.xvw_load_date,
  stored.xvw_is_deleted,
  stored.hd_info AS xvw_hash
FROM stored
WHERE stored.xvw_load_date = stored.xvw_latest_date;

-- info: the keys whose rows differ from the latest
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_info_changed AS
SELECT delivered.xvw_key
FROM (
  SELECT
    hk_item AS xvw_key,
    hd_info AS xvw_hash,
    CASE WHEN info_misfit IS NOT NULL THEN 1 ELSE 0 END AS xvw_is_misfit,
    0 AS xvw_is_deleted
  FROM stage.feed_stage
  WHERE hk_item <> '00000000000000000000000000000000'
) AS delivered
LEFT JOIN vault_meta.xvw_info_latest AS latest
  ON latest.xvw_key = delivered.xvw_key
WHERE latest.xvw_key IS NULL
  OR latest.xvw_hash <> CAST(delivered.xvw_hash AS CHAR(32))
  OR latest.xvw_is_deleted + delivered.xvw_is_deleted + delivered.xvw_is_misfit > 0;

-- info: what to store and what to reject
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_info_changes AS
WITH versions AS (
  -- The delivered versions
  SELECT
    xvw_key,
    CAST(min(xvw_hash) AS CHAR(32)) AS xvw_hash,
    max(xvw_is_deleted) AS xvw_is_deleted,
    1 AS xvw_rows,
    CASE
      WHEN max(xvw_is_misfit) = 1 THEN 'Another row of this key does not fit'
      WHEN min(xvw_hash) <> max(xvw_hash) THEN 'Rows with this key have different content'
    END AS xvw_reason
  FROM (
    SELECT
      hk_item AS xvw_key,
      hd_info AS xvw_hash,
      CASE WHEN info_misfit IS NOT NULL THEN 1 ELSE 0 END AS xvw_is_misfit,
      0 AS xvw_is_deleted
    FROM stage.feed_stage
    WHERE hk_item <> '00000000000000000000000000000000'
  ) AS delivered
  WHERE xvw_key IN (SELECT xvw_key FROM vault_meta.xvw_info_changed)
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
  LEFT JOIN vault_meta.xvw_info_latest AS latest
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
FROM compared
WHERE xvw_is_change = 1 OR xvw_reason IS NOT NULL;

SELECT vault_meta.stop_load_if(count(*) > 0, 'The load of feed is stopped: vault.info has rows that are not older than its load date. Give a later one.')
FROM (SELECT 1)
WHERE EXISTS (
  SELECT 1
  FROM vault_meta.xvw_info_changes AS change
  WHERE change.xvw_is_change = 1
    AND change.xvw_latest_date >= (SELECT load_date FROM vault_meta.xvw_run)
);

-- item: the unseen keys
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_item_new AS
WITH delivered AS (
  SELECT
    hk_item AS hk_item,
    id_key AS id
  FROM stage.feed_stage
  WHERE hk_item <> '00000000000000000000000000000000'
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
FROM ranked
WHERE xvw_rank = 1;

BEGIN TRANSACTION;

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
  (SELECT load_date FROM vault_meta.xvw_run),
  (SELECT load_id FROM vault_meta.xvw_run),
  'feed',
  new_keys.id
FROM vault_meta.xvw_item_new AS new_keys;

-- info: insert the new versions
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
  (SELECT load_date FROM vault_meta.xvw_run),
  (SELECT load_id FROM vault_meta.xvw_run),
  'feed',
  FALSE,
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
        v0 AS v0,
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
      WHERE hk_item <> '00000000000000000000000000000000'
    ) AS delivered
    JOIN vault_meta.xvw_info_changes AS change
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
  SELECT *
  FROM ranked
  WHERE xvw_rank = 1
) AS change;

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
    'vault.info' AS xvw_table,
    CASE
      WHEN info_misfit IS NOT NULL THEN info_misfit
      WHEN hk_item = '00000000000000000000000000000000' THEN CASE WHEN (v0 IS NOT NULL OR v1_value IS NOT NULL OR v2_value IS NOT NULL OR v3_value IS NOT NULL OR v4_value IS NOT NULL OR v5_value IS NOT NULL OR v6_value IS NOT NULL OR v7_value IS NOT NULL OR v8_value IS NOT NULL OR v9_value IS NOT NULL OR v10_value IS NOT NULL) THEN 'The key is missing' END
      ELSE xvw_change_1.xvw_reason
    END AS xvw_reason,
    xvw_staged.*
  FROM stage.feed_stage AS xvw_staged
  LEFT JOIN vault_meta.xvw_info_changes AS xvw_change_1
    ON xvw_change_1.xvw_key = hk_item
      AND xvw_change_1.xvw_reason IS NOT NULL
)
SELECT
  (SELECT load_id FROM vault_meta.xvw_run),
  'feed',
  xvw_table,
  xvw_reason,
  '{' || concat_ws(
    ', ',
    '"id": ' || coalesce(to_json(to_variant(id)), 'null'),
    '"v0": ' || coalesce(to_json(to_variant(v0)), 'null'),
    '"v1": ' || coalesce(to_json(to_variant(v1)), 'null'),
    '"v2": ' || coalesce(to_json(to_variant(v2)), 'null'),
    '"v3": ' || coalesce(to_json(to_variant(v3)), 'null'),
    '"v4": ' || coalesce(to_json(to_variant(v4)), 'null'),
    '"v5": ' || coalesce(to_json(to_variant(v5)), 'null'),
    '"v6": ' || coalesce(to_json(to_variant(v6)), 'null'),
    '"v7": ' || coalesce(to_json(to_variant(v7)), 'null'),
    '"v8": ' || coalesce(to_json(to_variant(v8)), 'null'),
    '"v9": ' || coalesce(to_json(to_variant(v9)), 'null'),
    '"v10": ' || coalesce(to_json(to_variant(v10)), 'null')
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
    'vault.item' AS table_name,
    CAST((SELECT count(*) FROM vault_meta.xvw_item_new) AS BIGINT) AS rows_inserted
  UNION ALL
  SELECT
    'vault.info' AS table_name,
    CAST((SELECT coalesce(sum(xvw_rows), 0) FROM vault_meta.xvw_info_changes WHERE xvw_is_change = 1) AS BIGINT) AS rows_inserted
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
