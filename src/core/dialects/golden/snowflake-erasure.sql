-- Erases the personal values of one key of vault.item, for Snowflake. Written by Vaultwright.
-- It is one transaction.
-- The business key stays, as do the rows, their dates and their other columns.
-- Erase the person in the sources too, or the next delivery brings the values back.

EXECUTE IMMEDIATE $$
BEGIN
CREATE TEMPORARY TABLE IF NOT EXISTS vault_meta.vaultwright_load_date (load_date TIMESTAMP_NTZ);

-- These are copies of the last delivery and its hashes, which each load makes anew
DROP TABLE IF EXISTS stage.feed_stage;

-- item: the keys of the person’s rows
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_item_erased AS
SELECT found.xvw_key
FROM (
  SELECT CAST(md5(coalesce(replace(replace(nullif(trim('it\'s', ' '), ''), '\\', '\\\\'), '|', '\\|'), '\\N')) AS CHAR(32)) AS xvw_key
) AS found
WHERE found.xvw_key NOT IN ('00000000000000000000000000000000', 'ffffffffffffffffffffffffffffffff');

BEGIN TRANSACTION;

-- landing.feed: erase the values
UPDATE landing.feed
SET
  name = NULL
WHERE CAST(md5(coalesce(replace(replace(nullif(trim(id, ' '), ''), '\\', '\\\\'), '|', '\\|'), '\\N')) AS CHAR(32)) IN (SELECT xvw_key FROM vault_meta.xvw_item_erased);

-- feed: the same in its rejects, whichever table rejected the row
UPDATE vault_meta.rejects AS target
SET
  row_values = '{' || concat_ws(
    ', ',
    '"id": ' || coalesce(to_json(to_variant(CAST(get(parse_json(target.row_values), 'id') AS TEXT))), 'null'),
    '"name": ' || coalesce(to_json(to_variant(CAST(NULL AS TEXT))), 'null')
  ) || '}'
FROM (
  SELECT DISTINCT xvw_row_values
  FROM (
    SELECT
      row_values AS xvw_row_values,
      CAST(get(parse_json(row_values), 'id') AS TEXT) AS id
    FROM vault_meta.rejects
    WHERE pipeline = 'feed'
  ) AS xvw_rejected
  WHERE CAST(md5(coalesce(replace(replace(nullif(trim(id, ' '), ''), '\\', '\\\\'), '|', '\\|'), '\\N')) AS CHAR(32)) IN (SELECT xvw_key FROM vault_meta.xvw_item_erased)
) AS source
WHERE target.pipeline = 'feed'
  AND target.row_values = source.xvw_row_values;

-- info: hash each version as it will be, since a hash can be matched with a guess
UPDATE vault.info AS target
SET
  hd_info = source.xvw_new_hash
FROM (
  SELECT
    stored.hk_item AS xvw_key,
    stored.dv_load_date AS xvw_load_date,
    stored.hd_info AS xvw_old_hash,
    CAST(min(md5(coalesce(replace(replace(CAST(NULL AS TEXT), '\\', '\\\\'), '|', '\\|'), '\\N'))) AS CHAR(32)) AS xvw_new_hash
  FROM vault.info AS stored
  WHERE stored.hk_item IN (SELECT xvw_key FROM vault_meta.xvw_item_erased)
  GROUP BY stored.hk_item, stored.dv_load_date, stored.hd_info
) AS source
WHERE target.hk_item = source.xvw_key
  AND target.dv_load_date = source.xvw_load_date
  AND source.xvw_old_hash <> '00000000000000000000000000000000';

-- info: erase the values
UPDATE vault.info
SET
  name = NULL
WHERE hk_item IN (SELECT xvw_key FROM vault_meta.xvw_item_erased);

COMMIT;
EXCEPTION WHEN OTHER THEN
  ROLLBACK;
  RAISE;
END;
$$;

-- Any row here names a column that may hold the person, and is NOT erased
SELECT
  c.TABLE_SCHEMA AS kept_schema,
  c.TABLE_NAME AS kept_table,
  c.COLUMN_NAME AS not_erased
FROM INFORMATION_SCHEMA.COLUMNS AS c
JOIN INFORMATION_SCHEMA.TABLES AS t
  ON t.TABLE_SCHEMA = c.TABLE_SCHEMA
    AND t.TABLE_NAME = c.TABLE_NAME
WHERE lower(c.TABLE_SCHEMA) = 'vault'
  AND t.TABLE_TYPE <> 'VIEW'
  AND (lower(c.COLUMN_NAME) IN ('name') OR (lower(c.TABLE_NAME) IN ('info') AND left(lower(c.COLUMN_NAME), 4) <> 'xvw_'))
  AND lower(c.TABLE_NAME) || '.' || lower(c.COLUMN_NAME) NOT IN ('info.hk_item', 'info.hd_info', 'info.dv_load_date', 'info.dv_load_id', 'info.dv_record_source', 'info.dv_is_deleted', 'info.name')
UNION ALL
SELECT
  c.TABLE_SCHEMA AS kept_schema,
  c.TABLE_NAME AS kept_table,
  c.COLUMN_NAME AS not_erased
FROM INFORMATION_SCHEMA.COLUMNS AS c
JOIN INFORMATION_SCHEMA.TABLES AS t
  ON t.TABLE_SCHEMA = c.TABLE_SCHEMA
    AND t.TABLE_NAME = c.TABLE_NAME
WHERE lower(c.TABLE_SCHEMA) = 'landing'
  AND t.TABLE_TYPE <> 'VIEW'
  AND lower(c.COLUMN_NAME) IN ('name')
  AND lower(c.TABLE_NAME) || '.' || lower(c.COLUMN_NAME) NOT IN ('feed.name')
UNION ALL
SELECT
  c.TABLE_SCHEMA AS kept_schema,
  c.TABLE_NAME AS kept_table,
  c.COLUMN_NAME AS not_erased
FROM INFORMATION_SCHEMA.COLUMNS AS c
JOIN INFORMATION_SCHEMA.TABLES AS t
  ON t.TABLE_SCHEMA = c.TABLE_SCHEMA
    AND t.TABLE_NAME = c.TABLE_NAME
WHERE lower(c.TABLE_SCHEMA) = 'stage'
  AND t.TABLE_TYPE <> 'VIEW'
  AND lower(c.COLUMN_NAME) IN ('name')
  AND lower(c.TABLE_NAME) NOT IN ('feed_stage');

SELECT vault_meta.stop_load_if(count(*) > 0, 'The erasure is committed but NOT complete: the columns that the query before this one lists may hold the person. Drop them, or run vaultwright migrate again for the migration that left them, with their fields marked as personal.')
FROM (SELECT 1)
WHERE EXISTS (
  SELECT
    c.TABLE_SCHEMA AS kept_schema,
    c.TABLE_NAME AS kept_table,
    c.COLUMN_NAME AS not_erased
  FROM INFORMATION_SCHEMA.COLUMNS AS c
  JOIN INFORMATION_SCHEMA.TABLES AS t
    ON t.TABLE_SCHEMA = c.TABLE_SCHEMA
      AND t.TABLE_NAME = c.TABLE_NAME
  WHERE lower(c.TABLE_SCHEMA) = 'vault'
    AND t.TABLE_TYPE <> 'VIEW'
    AND (lower(c.COLUMN_NAME) IN ('name') OR (lower(c.TABLE_NAME) IN ('info') AND left(lower(c.COLUMN_NAME), 4) <> 'xvw_'))
    AND lower(c.TABLE_NAME) || '.' || lower(c.COLUMN_NAME) NOT IN ('info.hk_item', 'info.hd_info', 'info.dv_load_date', 'info.dv_load_id', 'info.dv_record_source', 'info.dv_is_deleted', 'info.name')
  UNION ALL
  SELECT
    c.TABLE_SCHEMA AS kept_schema,
    c.TABLE_NAME AS kept_table,
    c.COLUMN_NAME AS not_erased
  FROM INFORMATION_SCHEMA.COLUMNS AS c
  JOIN INFORMATION_SCHEMA.TABLES AS t
    ON t.TABLE_SCHEMA = c.TABLE_SCHEMA
      AND t.TABLE_NAME = c.TABLE_NAME
  WHERE lower(c.TABLE_SCHEMA) = 'landing'
    AND t.TABLE_TYPE <> 'VIEW'
    AND lower(c.COLUMN_NAME) IN ('name')
    AND lower(c.TABLE_NAME) || '.' || lower(c.COLUMN_NAME) NOT IN ('feed.name')
  UNION ALL
  SELECT
    c.TABLE_SCHEMA AS kept_schema,
    c.TABLE_NAME AS kept_table,
    c.COLUMN_NAME AS not_erased
  FROM INFORMATION_SCHEMA.COLUMNS AS c
  JOIN INFORMATION_SCHEMA.TABLES AS t
    ON t.TABLE_SCHEMA = c.TABLE_SCHEMA
      AND t.TABLE_NAME = c.TABLE_NAME
  WHERE lower(c.TABLE_SCHEMA) = 'stage'
    AND t.TABLE_TYPE <> 'VIEW'
    AND lower(c.COLUMN_NAME) IN ('name')
    AND lower(c.TABLE_NAME) NOT IN ('feed_stage')
);
