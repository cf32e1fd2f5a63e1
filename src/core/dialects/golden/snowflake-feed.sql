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
  id VARCHAR(10),
  colour VARCHAR(10),
  seq BIGINT,
  op CHAR(1)
);

-- Hub vault.item
CREATE TABLE IF NOT EXISTS vault.item (
  hk_item CHAR(32) NOT NULL,
  dv_load_date TIMESTAMP_NTZ(6) NOT NULL,
  dv_load_id BIGINT NOT NULL,
  dv_record_source VARCHAR(255) NOT NULL,
  id VARCHAR(10),
  seq BIGINT,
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
  dv_load_end_date TIMESTAMP_NTZ(6) NOT NULL,
  colour VARCHAR(10),
  seq BIGINT,
  PRIMARY KEY (hk_item, dv_load_date)
);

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
  '00000000000000000000000000000000',
  '00000000000000000000000000000000',
  CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)),
  0,
  'SYSTEM',
  FALSE,
  CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6))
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
  dv_is_deleted,
  dv_load_end_date
)
SELECT
  'ffffffffffffffffffffffffffffffff',
  '00000000000000000000000000000000',
  CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)),
  0,
  'SYSTEM',
  FALSE,
  CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6))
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
  stored.colour,
  stored.seq
FROM vault.info AS stored
WHERE stored.hk_item NOT IN ('00000000000000000000000000000000', 'ffffffffffffffffffffffffffffffff')
  AND stored.dv_load_end_date = CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6))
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
  stored.colour,
  stored.seq,
  stored.dv_load_date AS dv_valid_from,
  stored.dv_load_end_date AS dv_valid_to
FROM vault.info AS stored
WHERE stored.hk_item NOT IN ('00000000000000000000000000000000', 'ffffffffffffffffffffffffffffffff');

-- How far feed has come for each key of vault.info
CREATE TABLE IF NOT EXISTS vault_meta.info_sequence_a40c5de9 (
  xvw_key CHAR(32) NOT NULL,
  xvw_sequence BIGINT NOT NULL,
  xvw_hash CHAR(32) NOT NULL,
  xvw_is_deleted BIGINT NOT NULL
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
    nullif(trim(id, ' '), '') AS id_key
  FROM xvw_delivery
)
SELECT
  coalesce(min(CASE WHEN NOT upper(coalesce(trim(rtrim(op, ' '), ' '), '')) IN (upper('B')) THEN seq END) OVER (PARTITION BY CASE WHEN seq IS NULL THEN 1 ELSE 0 END ORDER BY seq DESC), seq) AS sequence,
  CAST(CASE
    WHEN id_key IS NULL THEN '00000000000000000000000000000000'
    ELSE md5(coalesce(replace(replace(id_key, '\\', '\\\\'), '|', '\\|'), '\\N'))
  END AS CHAR(32)) AS hk_item,
  md5(coalesce(replace(replace(colour, '\\', '\\\\'), '|', '\\|'), '\\N')) AS hd_info,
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
      SELECT
        hk_item AS xvw_key,
        sequence AS xvw_sequence
      FROM stage.feed_stage
      WHERE hk_item <> '00000000000000000000000000000000'
        AND NOT upper(coalesce(trim(rtrim(op, ' '), ' '), '')) IN (upper('B'))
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

-- info: the delivered versions
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_info_versions AS
SELECT
  xvw_key,
  xvw_sequence,
  CAST(min(xvw_hash) AS CHAR(32)) AS xvw_hash,
  max(xvw_is_deleted) AS xvw_is_deleted,
  1 AS xvw_rows,
  CASE
    WHEN max(xvw_is_misfit) = 1 THEN 'Another row of this key does not fit'
    WHEN min(xvw_hash) <> max(xvw_hash) THEN 'Rows with this key have different content'
    WHEN min(xvw_is_deleted) <> max(xvw_is_deleted) THEN 'Rows with this key have different content'
  END AS xvw_reason
FROM (
  SELECT
    hk_item AS xvw_key,
    sequence AS xvw_sequence,
    hd_info AS xvw_hash,
    0 AS xvw_is_misfit,
    CASE WHEN upper(coalesce(trim(rtrim(op, ' '), ' '), '')) IN (upper('D')) THEN 1 ELSE 0 END AS xvw_is_deleted
  FROM stage.feed_stage
  WHERE hk_item <> '00000000000000000000000000000000'
    AND NOT upper(coalesce(trim(rtrim(op, ' '), ' '), '')) IN (upper('B'))
) AS delivered
WHERE xvw_sequence IS NOT NULL
GROUP BY xvw_key, xvw_sequence;

-- info: those that are new or late
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_info_unseen AS
WITH seen AS (
  SELECT *
  FROM vault_meta.info_sequence_a40c5de9
  WHERE xvw_key IN (SELECT xvw_key FROM vault_meta.xvw_info_versions)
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
  FROM vault_meta.xvw_info_versions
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
      AND (seen.xvw_is_deleted = 1 OR seen.xvw_hash = version.xvw_hash) THEN 1 ELSE 0 END = 1 THEN 'Late: the key has a later or equal sequence value with other content'
  END AS xvw_reason
FROM vault_meta.xvw_info_versions AS version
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
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_info_changes AS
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
  FROM vault_meta.xvw_info_unseen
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
  LEFT JOIN vault_meta.xvw_info_latest AS latest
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
FROM stepped;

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
    id_key AS id,
    seq AS seq,
    0 AS xvw_is_misfit,
    sequence AS xvw_sequence
  FROM stage.feed_stage
  WHERE hk_item <> '00000000000000000000000000000000'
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
FROM ranked
WHERE xvw_rank = 1;

BEGIN TRANSACTION;

-- item: refresh the columns that every load updates
UPDATE vault.item AS target
SET
  seq = source.seq
FROM (
  WITH delivered AS (
    SELECT
      hk_item AS hk_item,
      id_key AS id,
      seq AS seq,
      0 AS xvw_is_misfit,
      sequence AS xvw_sequence
    FROM stage.feed_stage
    WHERE hk_item <> '00000000000000000000000000000000'
  ),
  ranked AS (
    SELECT
      *,
      row_number() OVER (PARTITION BY hk_item ORDER BY xvw_is_misfit, CASE WHEN xvw_sequence IS NULL THEN 1 ELSE 0 END, xvw_sequence DESC, CASE WHEN delivered.seq IS NULL THEN 1 ELSE 0 END, delivered.seq DESC) AS xvw_rank
    FROM delivered
    WHERE xvw_is_misfit = 0
  )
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
  (SELECT load_date FROM vault_meta.xvw_run),
  (SELECT load_id FROM vault_meta.xvw_run),
  'feed',
  new_keys.id,
  new_keys.seq
FROM vault_meta.xvw_item_new AS new_keys;

-- info: end the rows that are replaced
UPDATE vault.info AS target
SET
  dv_load_end_date = source.xvw_end
FROM (
  SELECT
    xvw_key,
    xvw_latest_date,
    dateadd(microsecond, min(xvw_step), (SELECT load_date FROM vault_meta.xvw_run)) AS xvw_end
  FROM vault_meta.xvw_info_changes AS change
  WHERE change.xvw_is_change = 1
  GROUP BY xvw_key, xvw_latest_date
) AS source
WHERE target.hk_item = source.xvw_key
  AND target.dv_load_date = source.xvw_latest_date
  AND target.dv_load_end_date = CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6));

-- info: insert the new versions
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
  dateadd(microsecond, change.xvw_step, (SELECT load_date FROM vault_meta.xvw_run)),
  (SELECT load_id FROM vault_meta.xvw_run),
  'feed',
  CASE WHEN change.xvw_is_deleted = 1 THEN TRUE ELSE FALSE END,
  coalesce(dateadd(microsecond, change.xvw_next_step, (SELECT load_date FROM vault_meta.xvw_run)), CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6))),
  change.colour,
  change.seq
FROM (
  WITH delivered AS (
    SELECT
      change.*,
      delivered.colour,
      delivered.seq
    FROM (
      SELECT
        hk_item AS xvw_key,
        sequence AS xvw_sequence,
        colour AS colour,
        seq AS seq
      FROM stage.feed_stage
      WHERE hk_item <> '00000000000000000000000000000000'
        AND NOT upper(coalesce(trim(rtrim(op, ' '), ' '), '')) IN (upper('B'))
    ) AS delivered
    JOIN vault_meta.xvw_info_changes AS change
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
  SELECT *
  FROM ranked
  WHERE xvw_rank = 1
) AS change;

-- info: refresh the columns that every load updates, in each key's current row
UPDATE vault.info AS target
SET
  seq = source.seq
FROM (
  WITH chosen AS (
    WITH delivered AS (
      SELECT
        hk_item AS xvw_key,
        sequence AS xvw_sequence,
        hd_info AS xvw_hash,
        CASE WHEN upper(coalesce(trim(rtrim(op, ' '), ' '), '')) IN (upper('D')) THEN 1 ELSE 0 END AS xvw_is_deleted,
        seq AS seq
      FROM stage.feed_stage
      WHERE hk_item <> '00000000000000000000000000000000'
        AND NOT upper(coalesce(trim(rtrim(op, ' '), ' '), '')) IN (upper('B'))
    ),
    ranked AS (
      SELECT
        *,
        row_number() OVER (PARTITION BY xvw_key ORDER BY xvw_sequence DESC, CASE WHEN delivered.seq IS NULL THEN 1 ELSE 0 END, delivered.seq DESC) AS xvw_rank
      FROM delivered
      WHERE xvw_is_deleted = 0
        AND EXISTS (
          SELECT 1
          FROM vault_meta.xvw_info_changes AS change
          WHERE change.xvw_key = delivered.xvw_key
            AND change.xvw_sequence = delivered.xvw_sequence
            AND change.xvw_reason IS NULL
        )
    )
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
  SELECT
    chosen.*,
    latest.xvw_date
  FROM chosen
  JOIN latest
    ON latest.xvw_key = chosen.xvw_key
) AS source
WHERE target.hk_item = source.xvw_key
  AND NOT (target.dv_is_deleted = TRUE)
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
FROM vault_meta.xvw_info_changes
WHERE xvw_is_new = 1
  AND xvw_reason IS NULL;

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
      WHEN upper(coalesce(trim(rtrim(op, ' '), ' '), '')) IN (upper('B')) THEN NULL
      WHEN hk_item = '00000000000000000000000000000000' THEN CASE WHEN (colour IS NOT NULL OR seq IS NOT NULL) THEN 'The key is missing' END
      WHEN sequence IS NULL THEN 'The sequence value is missing'
      ELSE xvw_change_1.xvw_reason
    END AS xvw_reason,
    xvw_staged.*
  FROM stage.feed_stage AS xvw_staged
  LEFT JOIN vault_meta.xvw_info_changes AS xvw_change_1
    ON xvw_change_1.xvw_key = hk_item
      AND xvw_change_1.xvw_sequence = sequence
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
    '"colour": ' || coalesce(to_json(to_variant(colour)), 'null'),
    '"seq": ' || coalesce(to_json(to_variant(CAST(seq AS TEXT))), 'null'),
    '"op": ' || coalesce(to_json(to_variant(rtrim(op, ' '))), 'null')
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
