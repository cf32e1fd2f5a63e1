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
  code TEXT,
  label TEXT
);

-- Reference table vault.kept
CREATE TABLE IF NOT EXISTS vault.kept (
  rh_kept CHAR(32) NOT NULL,
  dv_load_date TIMESTAMP_NTZ(6) NOT NULL,
  dv_load_id BIGINT NOT NULL,
  dv_record_source VARCHAR(255) NOT NULL,
  dv_load_end_date TIMESTAMP_NTZ(6) NOT NULL,
  code TEXT,
  label TEXT
);

-- What holds now
CREATE OR REPLACE VIEW vault.kept_current COPY GRANTS AS
SELECT
  stored.rh_kept,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.code,
  stored.label
FROM vault.kept AS stored
WHERE stored.dv_load_end_date = CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6));

-- Every version, valid from dv_valid_from up to but not including dv_valid_to
CREATE OR REPLACE VIEW vault.kept_history COPY GRANTS AS
SELECT
  stored.rh_kept,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.code,
  stored.label,
  stored.dv_load_date AS dv_valid_from,
  stored.dv_load_end_date AS dv_valid_to
FROM vault.kept AS stored;

-- Reference table vault.plain
CREATE TABLE IF NOT EXISTS vault.plain (
  dv_load_date TIMESTAMP_NTZ(6) NOT NULL,
  dv_load_id BIGINT NOT NULL,
  dv_record_source VARCHAR(255) NOT NULL,
  code TEXT,
  label TEXT
);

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
    code,
    label
  FROM landing.feed AS xvw_source
),
xvw_typed AS (
  -- Keys trimmed, and values in the types of their columns
  SELECT *
  FROM xvw_delivery
)
SELECT
  sha2(concat_ws(
    '|',
    coalesce(replace(replace(code, '\\', '\\\\'), '|', '\\|'), '\\N'),
    coalesce(replace(replace(label, '\\', '\\\\'), '|', '\\|'), '\\N')
  ), 256) AS plain_content,
  md5(concat_ws(
    '|',
    coalesce(replace(replace(code, '\\', '\\\\'), '|', '\\|'), '\\N'),
    coalesce(replace(replace(label, '\\', '\\\\'), '|', '\\|'), '\\N')
  )) AS rh_kept,
  xvw_typed.*
FROM xvw_typed;

SELECT vault_meta.stop_load_if(count(*) > 0, 'The load of feed is stopped: the delivery is empty, and here absence means deletion. Nothing was changed.')
FROM (SELECT 1)
WHERE NOT EXISTS (
  SELECT 1
  FROM stage.feed_stage
);

-- plain: the distinct rows of the delivery
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_plain_rows AS
WITH delivered AS (
  SELECT
    plain_content AS xvw_identity,
    code AS code,
    label AS label
  FROM stage.feed_stage
),
ranked AS (
  SELECT
    *,
    row_number() OVER (PARTITION BY xvw_identity ORDER BY xvw_identity) AS xvw_rank
  FROM delivered
)
SELECT *
FROM ranked
WHERE xvw_rank = 1;

-- plain: those that are new
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_plain_new AS
SELECT *
FROM vault_meta.xvw_plain_rows AS delivered
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.plain AS target
  WHERE sha2(concat_ws(
    '|',
    coalesce(replace(replace(target.code, '\\', '\\\\'), '|', '\\|'), '\\N'),
    coalesce(replace(replace(target.label, '\\', '\\\\'), '|', '\\|'), '\\N')
  ), 256) = delivered.xvw_identity
);

-- plain: the stored rows that the delivery lacks
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_plain_missing AS
SELECT DISTINCT sha2(concat_ws(
  '|',
  coalesce(replace(replace(target.code, '\\', '\\\\'), '|', '\\|'), '\\N'),
  coalesce(replace(replace(target.label, '\\', '\\\\'), '|', '\\|'), '\\N')
), 256) AS xvw_identity
FROM vault.plain AS target
WHERE NOT EXISTS (
  SELECT 1
  FROM vault_meta.xvw_plain_rows AS delivered
  WHERE sha2(concat_ws(
    '|',
    coalesce(replace(replace(target.code, '\\', '\\\\'), '|', '\\|'), '\\N'),
    coalesce(replace(replace(target.label, '\\', '\\\\'), '|', '\\|'), '\\N')
  ), 256) = delivered.xvw_identity
);

-- kept: the distinct rows of the delivery
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_kept_rows AS
WITH delivered AS (
  SELECT
    plain_content AS xvw_identity,
    rh_kept AS xvw_hash,
    code AS code,
    label AS label
  FROM stage.feed_stage
),
ranked AS (
  SELECT
    *,
    row_number() OVER (PARTITION BY xvw_identity ORDER BY xvw_identity) AS xvw_rank
  FROM delivered
)
SELECT *
FROM ranked
WHERE xvw_rank = 1;

-- kept: those that are new
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_kept_new AS
SELECT *
FROM vault_meta.xvw_kept_rows AS delivered
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.kept AS target
  WHERE target.dv_load_end_date = CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6))
    AND sha2(concat_ws(
      '|',
      coalesce(replace(replace(target.code, '\\', '\\\\'), '|', '\\|'), '\\N'),
      coalesce(replace(replace(target.label, '\\', '\\\\'), '|', '\\|'), '\\N')
    ), 256) = delivered.xvw_identity
);

-- kept: the stored rows that the delivery lacks
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_kept_missing AS
SELECT DISTINCT sha2(concat_ws(
  '|',
  coalesce(replace(replace(target.code, '\\', '\\\\'), '|', '\\|'), '\\N'),
  coalesce(replace(replace(target.label, '\\', '\\\\'), '|', '\\|'), '\\N')
), 256) AS xvw_identity
FROM vault.kept AS target
WHERE target.dv_load_end_date = CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6))
  AND NOT EXISTS (
    SELECT 1
    FROM vault_meta.xvw_kept_rows AS delivered
    WHERE sha2(concat_ws(
      '|',
      coalesce(replace(replace(target.code, '\\', '\\\\'), '|', '\\|'), '\\N'),
      coalesce(replace(replace(target.label, '\\', '\\\\'), '|', '\\|'), '\\N')
    ), 256) = delivered.xvw_identity
  );

SELECT vault_meta.stop_load_if(count(*) > 0, 'The load of feed is stopped: vault.kept has rows that are not older than its load date. Give a later one.')
FROM (SELECT 1)
WHERE EXISTS (
  SELECT 1
  FROM vault.kept AS target
  WHERE target.dv_load_end_date = CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6))
    AND EXISTS (
      SELECT 1
      FROM vault_meta.xvw_kept_missing AS missing
      WHERE sha2(concat_ws(
        '|',
        coalesce(replace(replace(target.code, '\\', '\\\\'), '|', '\\|'), '\\N'),
        coalesce(replace(replace(target.label, '\\', '\\\\'), '|', '\\|'), '\\N')
      ), 256) = missing.xvw_identity
    )
    AND target.dv_load_date >= (SELECT load_date FROM vault_meta.xvw_run)
);

BEGIN TRANSACTION;

-- plain: remove the missing rows
DELETE FROM vault.plain AS target
WHERE EXISTS (
  SELECT 1
  FROM vault_meta.xvw_plain_missing AS missing
  WHERE sha2(concat_ws(
    '|',
    coalesce(replace(replace(target.code, '\\', '\\\\'), '|', '\\|'), '\\N'),
    coalesce(replace(replace(target.label, '\\', '\\\\'), '|', '\\|'), '\\N')
  ), 256) = missing.xvw_identity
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
  (SELECT load_date FROM vault_meta.xvw_run),
  (SELECT load_id FROM vault_meta.xvw_run),
  'feed',
  added.code,
  added.label
FROM vault_meta.xvw_plain_new AS added;

-- kept: end the missing rows
UPDATE vault.kept AS target
SET
  dv_load_end_date = source.xvw_end
FROM (
  SELECT
    *,
    (SELECT load_date FROM vault_meta.xvw_run) AS xvw_end
  FROM vault_meta.xvw_kept_missing
) AS source
WHERE target.dv_load_end_date = CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6))
  AND sha2(concat_ws(
    '|',
    coalesce(replace(replace(target.code, '\\', '\\\\'), '|', '\\|'), '\\N'),
    coalesce(replace(replace(target.label, '\\', '\\\\'), '|', '\\|'), '\\N')
  ), 256) = source.xvw_identity;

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
  CAST(added.xvw_hash AS CHAR(32)),
  (SELECT load_date FROM vault_meta.xvw_run),
  (SELECT load_id FROM vault_meta.xvw_run),
  'feed',
  CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6)),
  added.code,
  added.label
FROM vault_meta.xvw_kept_new AS added;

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
    'vault.plain' AS table_name,
    CAST((SELECT count(*) FROM vault_meta.xvw_plain_new) AS BIGINT) AS rows_inserted
  UNION ALL
  SELECT
    'vault.kept' AS table_name,
    CAST((SELECT count(*) FROM vault_meta.xvw_kept_new) AS BIGINT) AS rows_inserted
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
