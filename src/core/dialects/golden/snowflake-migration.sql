-- A migration for Snowflake, written by Vaultwright.
-- Stop the loads and run this once. Then deploy the new ddl.sql and loads. This database cannot undo DDL: stop at the first error.
-- vault.thing (additive): It is renamed from vault.item.
-- vault.thing (additive): The column hk_item is renamed to hk_thing.
-- vault.info (additive): The column dv_load_end_date TIMESTAMP is added.
-- vault.info (additive): The column age INTEGER is added.
-- vault.info (additive): The column hk_item is renamed to hk_thing.
-- vault.info (additive): The column colour is renamed to shade.
-- vault.info (additive): The column shade goes from VARCHAR(10) to VARCHAR(20).
-- vault.info (additive): Its comment changes.
-- vault.info (changes a diff hash): Versions are compared by a hash with age added. Stored ones are hashed again.
-- feed (additive): The field age INTEGER is added.
-- feed (additive): The field colour goes from VARCHAR(10) to VARCHAR(20).

-- Note the layouts, for a later model that has one of these tables again
INSERT INTO vault_meta.table_layouts (
  migration,
  table_name,
  layout
)
SELECT
  migration,
  table_name,
  layout
FROM (
  SELECT
    'vault.thing' AS table_name,
    'a3a07fa84d816669' AS layout
  UNION ALL
  SELECT
    'vault.info' AS table_name,
    'eafccd364f2bb325' AS layout
  UNION ALL
  SELECT
    'landing.feed' AS table_name,
    '4293306338bd11ca' AS layout
) AS noted
CROSS JOIN (
  SELECT coalesce(max(migration), 0) + 1 AS migration
  FROM vault_meta.table_layouts
) AS this;

-- Rename vault.item to vault.thing
ALTER TABLE vault.item RENAME TO vault.thing;

-- Rename vault.thing.hk_item to hk_thing
ALTER TABLE vault.thing RENAME COLUMN hk_item TO hk_thing;

-- Rename vault.info.hk_item to hk_thing
ALTER TABLE vault.info RENAME COLUMN hk_item TO hk_thing;

-- Rename vault.info.colour to shade
ALTER TABLE vault.info RENAME COLUMN colour TO shade;

-- Widen vault.info.shade from VARCHAR(10) to VARCHAR(20)
ALTER TABLE vault.info ALTER COLUMN shade SET DATA TYPE VARCHAR(20);

-- Add dv_load_end_date, age to vault.info
ALTER TABLE vault.info ADD COLUMN dv_load_end_date TIMESTAMP_NTZ(6);
ALTER TABLE vault.info ADD COLUMN age BIGINT;

-- Widen landing.feed.colour from VARCHAR(10) to VARCHAR(20)
ALTER TABLE landing.feed ALTER COLUMN colour SET DATA TYPE VARCHAR(20);

-- Add age to landing.feed
ALTER TABLE landing.feed ADD COLUMN age BIGINT;

-- Write the comments of vault.info
COMMENT ON TABLE vault.info IS 'What is known';
COMMENT ON COLUMN vault.info.age IS 'In years';

-- Write the comments of landing.feed
COMMENT ON COLUMN landing.feed.age IS 'In years';

-- Fill the new technical columns of vault.info
UPDATE vault.info
SET
  dv_load_end_date = CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6))
WHERE 1 = 1;

-- End each version of vault.info where the next one begins
UPDATE vault.info AS target
SET
  dv_load_end_date = source.xvw_next_date
FROM (
  SELECT
    hk_thing AS xvw_key,
    dv_load_date AS xvw_load_date,
    lead(dv_load_date) OVER (PARTITION BY hk_thing ORDER BY dv_load_date) AS xvw_next_date
  FROM vault.info
  GROUP BY hk_thing, dv_load_date
) AS source
WHERE target.hk_thing = source.xvw_key
  AND target.dv_load_date = source.xvw_load_date
  AND source.xvw_next_date IS NOT NULL;

-- Hash the stored versions of vault.info again
UPDATE vault.info AS target
SET
  hd_info = source.xvw_new_hash
FROM (
  SELECT
    stored.hk_thing AS xvw_key,
    stored.dv_load_date AS xvw_load_date,
    CAST(min(md5(concat_ws(
      '|',
      coalesce(CAST(stored.age AS TEXT), '\\N'),
      coalesce(replace(replace(stored.shade, '\\', '\\\\'), '|', '\\|'), '\\N')
    ))) AS CHAR(32)) AS xvw_new_hash
  FROM vault.info AS stored
  WHERE stored.hk_thing NOT IN ('00000000000000000000000000000000', 'ffffffffffffffffffffffffffffffff')
    AND stored.hd_info <> '00000000000000000000000000000000'
  GROUP BY stored.hk_thing, stored.dv_load_date, stored.hd_info
) AS source
WHERE target.hk_thing = source.xvw_key
  AND target.dv_load_date = source.xvw_load_date;

-- Carry the new names into vault_meta.loads.table_name
UPDATE vault_meta.loads
SET
  table_name = CASE
    WHEN table_name = 'vault.item' THEN 'vault.thing'
  END
WHERE table_name IN ('vault.item');

-- Carry the new names into vault_meta.rejects.table_name
UPDATE vault_meta.rejects
SET
  table_name = CASE
    WHEN table_name = 'vault.item' THEN 'vault.thing'
  END
WHERE table_name IN ('vault.item');

-- What holds now
CREATE OR REPLACE VIEW vault.info_current COPY GRANTS AS
SELECT
  stored.hk_thing,
  stored.hd_info,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.dv_is_deleted,
  stored.shade,
  stored.age
FROM vault.info AS stored
WHERE stored.hk_thing NOT IN ('00000000000000000000000000000000', 'ffffffffffffffffffffffffffffffff')
  AND stored.dv_load_end_date = CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6))
  AND NOT (stored.dv_is_deleted = TRUE);

-- Every version, valid from dv_valid_from up to but not including dv_valid_to
CREATE OR REPLACE VIEW vault.info_history COPY GRANTS AS
SELECT
  stored.hk_thing,
  stored.hd_info,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.dv_is_deleted,
  stored.shade,
  stored.age,
  stored.dv_load_date AS dv_valid_from,
  stored.dv_load_end_date AS dv_valid_to
FROM vault.info AS stored
WHERE stored.hk_thing NOT IN ('00000000000000000000000000000000', 'ffffffffffffffffffffffffffffffff');

-- Require vault.info.dv_load_end_date
ALTER TABLE vault.info ALTER COLUMN dv_load_end_date SET NOT NULL;
