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

-- Upper case that is the same on every engine
CREATE OR REPLACE FUNCTION vault_meta.upper_key(x TEXT) RETURNS TEXT AS $$
  translate(
    x,
    'abcdefghijklmnopqrstuvwxyzµàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿāăąćĉċčďđēĕėęěĝğġģĥħĩīĭįıĳĵķĺļľŀłńņňŋōŏőœŕŗřśŝşšţťŧũūŭůűųŵŷźżžſƀƃƅƈƌƒƕƙƚƞơƣƥƨƭưƴƶƹƽƿǅǆǈǉǋǌǎǐǒǔǖǘǚǜǝǟǡǣǥǧǩǫǭǯǲǳǵǹǻǽǿȁȃȅȇȉȋȍȏȑȓȕȗșțȝȟȣȥȧȩȫȭȯȱȳȼɂɇɉɋɍɏͱͳͷͻͼͽάέήίαβγδεζηθικλμνξοπρςστυφχψωϊϋόύώϐϑϕϖϗϙϛϝϟϡϣϥϧϩϫϭϯϰϱϲϳϵϸϻабвгдежзийклмнопрстуфхцчшщъыьэюяѐёђѓєѕіїјљњћќѝўџѡѣѥѧѩѫѭѯѱѳѵѷѹѻѽѿҁҋҍҏґғҕҗҙқҝҟҡңҥҧҩҫҭүұҳҵҷҹһҽҿӂӄӆӈӊӌӎӏӑӓӕӗәӛӝӟӡӣӥӧөӫӭӯӱӳӵӷӹӻӽӿԁԃԅԇԉԋԍԏԑԓԕԗԙԛԝԟԡԣԥԧԩԫԭԯḁḃḅḇḉḋḍḏḑḓḕḗḙḛḝḟḡḣḥḧḩḫḭḯḱḳḵḷḹḻḽḿṁṃṅṇṉṋṍṏṑṓṕṗṙṛṝṟṡṣṥṧṩṫṭṯṱṳṵṷṹṻṽṿẁẃẅẇẉẋẍẏẑẓẕẛạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹỻỽỿ',
    'ABCDEFGHIJKLMNOPQRSTUVWXYZΜÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞŸĀĂĄĆĈĊČĎĐĒĔĖĘĚĜĞĠĢĤĦĨĪĬĮIĲĴĶĹĻĽĿŁŃŅŇŊŌŎŐŒŔŖŘŚŜŞŠŢŤŦŨŪŬŮŰŲŴŶŹŻŽSɃƂƄƇƋƑǶƘȽȠƠƢƤƧƬƯƳƵƸƼǷǄǄǇǇǊǊǍǏǑǓǕǗǙǛƎǞǠǢǤǦǨǪǬǮǱǱǴǸǺǼǾȀȂȄȆȈȊȌȎȐȒȔȖȘȚȜȞȢȤȦȨȪȬȮȰȲȻɁɆɈɊɌɎͰͲͶϽϾϿΆΈΉΊΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΣΤΥΦΧΨΩΪΫΌΎΏΒΘΦΠϏϘϚϜϞϠϢϤϦϨϪϬϮΚΡϹͿΕϷϺАБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯЀЁЂЃЄЅІЇЈЉЊЋЌЍЎЏѠѢѤѦѨѪѬѮѰѲѴѶѸѺѼѾҀҊҌҎҐҒҔҖҘҚҜҞҠҢҤҦҨҪҬҮҰҲҴҶҸҺҼҾӁӃӅӇӉӋӍӀӐӒӔӖӘӚӜӞӠӢӤӦӨӪӬӮӰӲӴӶӸӺӼӾԀԂԄԆԈԊԌԎԐԒԔԖԘԚԜԞԠԢԤԦԨԪԬԮḀḂḄḆḈḊḌḎḐḒḔḖḘḚḜḞḠḢḤḦḨḪḬḮḰḲḴḶḸḺḼḾṀṂṄṆṈṊṌṎṐṒṔṖṘṚṜṞṠṢṤṦṨṪṬṮṰṲṴṶṸṺṼṾẀẂẄẆẈẊẌẎẐẒẔṠẠẢẤẦẨẪẬẮẰẲẴẶẸẺẼẾỀỂỄỆỈỊỌỎỐỒỔỖỘỚỜỞỠỢỤỦỨỪỬỮỰỲỴỶỸỺỼỾ'
  )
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
  sale VARCHAR(10),
  customer VARCHAR(10),
  note TEXT
);

-- Hub vault.customer
CREATE TABLE IF NOT EXISTS vault.customer (
  hk_customer CHAR(28) NOT NULL,
  dv_load_date TIMESTAMP_TZ(6) NOT NULL,
  dv_load_id VARCHAR(20) NOT NULL,
  dv_record_source VARCHAR(255) NOT NULL,
  customer VARCHAR(10),
  PRIMARY KEY (hk_customer)
);

-- The ghost row for NULL keys
INSERT INTO vault.customer (
  hk_customer,
  dv_load_date,
  dv_load_id,
  dv_record_source
)
SELECT
  '0000000000000000000000000000',
  to_timestamp_tz(to_char(CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST(0 AS TEXT),
  'SYSTEM'
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.customer
  WHERE hk_customer = '0000000000000000000000000000'
);

-- The ghost row for unknown keys
INSERT INTO vault.customer (
  hk_customer,
  dv_load_date,
  dv_load_id,
  dv_record_source
)
SELECT
  'ffffffffffffffffffffffffffff',
  to_timestamp_tz(to_char(CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST(0 AS TEXT),
  'SYSTEM'
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.customer
  WHERE hk_customer = 'ffffffffffffffffffffffffffff'
);

-- Hub vault.sale
CREATE TABLE IF NOT EXISTS vault.sale (
  hk_sale CHAR(28) NOT NULL,
  dv_load_date TIMESTAMP_TZ(6) NOT NULL,
  dv_load_id VARCHAR(20) NOT NULL,
  dv_record_source VARCHAR(255) NOT NULL,
  sale VARCHAR(10),
  PRIMARY KEY (hk_sale)
);

-- The ghost row for NULL keys
INSERT INTO vault.sale (
  hk_sale,
  dv_load_date,
  dv_load_id,
  dv_record_source
)
SELECT
  '0000000000000000000000000000',
  to_timestamp_tz(to_char(CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST(0 AS TEXT),
  'SYSTEM'
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.sale
  WHERE hk_sale = '0000000000000000000000000000'
);

-- The ghost row for unknown keys
INSERT INTO vault.sale (
  hk_sale,
  dv_load_date,
  dv_load_id,
  dv_record_source
)
SELECT
  'ffffffffffffffffffffffffffff',
  to_timestamp_tz(to_char(CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST(0 AS TEXT),
  'SYSTEM'
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.sale
  WHERE hk_sale = 'ffffffffffffffffffffffffffff'
);

-- Link vault.bought
CREATE TABLE IF NOT EXISTS vault.bought (
  hk_bought CHAR(28) NOT NULL,
  hk_sale CHAR(28) NOT NULL,
  hk_customer CHAR(28) NOT NULL,
  dv_load_date TIMESTAMP_TZ(6) NOT NULL,
  dv_load_id VARCHAR(20) NOT NULL,
  dv_record_source VARCHAR(255) NOT NULL,
  PRIMARY KEY (hk_bought)
);

-- The ghost row for NULL keys
INSERT INTO vault.bought (
  hk_bought,
  hk_sale,
  hk_customer,
  dv_load_date,
  dv_load_id,
  dv_record_source
)
SELECT
  '0000000000000000000000000000',
  '0000000000000000000000000000',
  '0000000000000000000000000000',
  to_timestamp_tz(to_char(CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST(0 AS TEXT),
  'SYSTEM'
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.bought
  WHERE hk_bought = '0000000000000000000000000000'
);

-- The ghost row for unknown keys
INSERT INTO vault.bought (
  hk_bought,
  hk_sale,
  hk_customer,
  dv_load_date,
  dv_load_id,
  dv_record_source
)
SELECT
  'ffffffffffffffffffffffffffff',
  'ffffffffffffffffffffffffffff',
  'ffffffffffffffffffffffffffff',
  to_timestamp_tz(to_char(CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST(0 AS TEXT),
  'SYSTEM'
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.bought
  WHERE hk_bought = 'ffffffffffffffffffffffffffff'
);

-- Satellite vault.active
CREATE TABLE IF NOT EXISTS vault.active (
  hk_bought CHAR(28) NOT NULL,
  dv_load_date TIMESTAMP_TZ(6) NOT NULL,
  dv_load_id VARCHAR(20) NOT NULL,
  dv_record_source VARCHAR(255) NOT NULL,
  dv_is_deleted BIGINT NOT NULL,
  PRIMARY KEY (hk_bought, dv_load_date)
);

-- The ghost row for NULL keys
INSERT INTO vault.active (
  hk_bought,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  dv_is_deleted
)
SELECT
  '0000000000000000000000000000',
  to_timestamp_tz(to_char(CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST(0 AS TEXT),
  'SYSTEM',
  0
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.active
  WHERE hk_bought = '0000000000000000000000000000'
);

-- The ghost row for unknown keys
INSERT INTO vault.active (
  hk_bought,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  dv_is_deleted
)
SELECT
  'ffffffffffffffffffffffffffff',
  to_timestamp_tz(to_char(CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST(0 AS TEXT),
  'SYSTEM',
  0
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.active
  WHERE hk_bought = 'ffffffffffffffffffffffffffff'
);

-- What holds now
CREATE OR REPLACE VIEW vault.active_current COPY GRANTS AS
SELECT
  stored.hk_bought,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.dv_is_deleted
FROM vault.active AS stored
WHERE stored.hk_bought NOT IN ('0000000000000000000000000000', 'ffffffffffffffffffffffffffff')
  AND NOT EXISTS (
    SELECT 1
    FROM vault.active AS later
    WHERE later.hk_bought = stored.hk_bought
      AND later.dv_load_date > stored.dv_load_date
  )
  AND NOT (stored.dv_is_deleted = 1);

-- Every version, valid from dv_valid_from up to but not including dv_valid_to
CREATE OR REPLACE VIEW vault.active_history COPY GRANTS AS
SELECT
  stored.hk_bought,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.dv_is_deleted,
  stored.dv_load_date AS dv_valid_from,
  coalesce(
    lead(stored.dv_load_date) OVER (PARTITION BY stored.hk_bought ORDER BY stored.dv_load_date),
    to_timestamp_tz(to_char(CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6)), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM')
  ) AS dv_valid_to
FROM vault.active AS stored
WHERE stored.hk_bought NOT IN ('0000000000000000000000000000', 'ffffffffffffffffffffffffffff');

-- Satellite vault.notes
CREATE TABLE IF NOT EXISTS vault.notes (
  hk_sale CHAR(28) NOT NULL,
  hd_notes CHAR(28) NOT NULL,
  dv_load_date TIMESTAMP_TZ(6) NOT NULL,
  dv_load_id VARCHAR(20) NOT NULL,
  dv_record_source VARCHAR(255) NOT NULL,
  dv_is_deleted BIGINT NOT NULL,
  note TEXT
);

-- The ghost row for NULL keys
INSERT INTO vault.notes (
  hk_sale,
  hd_notes,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  dv_is_deleted
)
SELECT
  '0000000000000000000000000000',
  '0000000000000000000000000000',
  to_timestamp_tz(to_char(CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST(0 AS TEXT),
  'SYSTEM',
  0
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.notes
  WHERE hk_sale = '0000000000000000000000000000'
);

-- The ghost row for unknown keys
INSERT INTO vault.notes (
  hk_sale,
  hd_notes,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  dv_is_deleted
)
SELECT
  'ffffffffffffffffffffffffffff',
  '0000000000000000000000000000',
  to_timestamp_tz(to_char(CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST(0 AS TEXT),
  'SYSTEM',
  0
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.notes
  WHERE hk_sale = 'ffffffffffffffffffffffffffff'
);

-- What holds now
CREATE OR REPLACE VIEW vault.notes_current COPY GRANTS AS
SELECT
  stored.hk_sale,
  stored.hd_notes,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.dv_is_deleted,
  stored.note
FROM vault.notes AS stored
WHERE stored.hk_sale NOT IN ('0000000000000000000000000000', 'ffffffffffffffffffffffffffff')
  AND NOT EXISTS (
    SELECT 1
    FROM vault.notes AS later
    WHERE later.hk_sale = stored.hk_sale
      AND later.dv_load_date > stored.dv_load_date
  )
  AND NOT (stored.dv_is_deleted = 1);

-- Every version, valid from dv_valid_from up to but not including dv_valid_to
CREATE OR REPLACE VIEW vault.notes_history COPY GRANTS AS
WITH sets AS (
  SELECT
    stored.hk_sale,
    stored.dv_load_date,
    coalesce(
      lead(stored.dv_load_date) OVER (PARTITION BY stored.hk_sale ORDER BY stored.dv_load_date),
      to_timestamp_tz(to_char(CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6)), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM')
    ) AS dv_valid_to
  FROM vault.notes AS stored
  GROUP BY stored.hk_sale, stored.dv_load_date
)
SELECT
  stored.hk_sale,
  stored.hd_notes,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.dv_is_deleted,
  stored.note,
  stored.dv_load_date AS dv_valid_from,
  sets.dv_valid_to
FROM vault.notes AS stored
JOIN sets
  ON sets.hk_sale = stored.hk_sale
    AND sets.dv_load_date = stored.dv_load_date
WHERE stored.hk_sale NOT IN ('0000000000000000000000000000', 'ffffffffffffffffffffffffffff');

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
    sale,
    customer,
    note
  FROM landing.feed AS xvw_source
),
xvw_typed AS (
  -- Keys trimmed, and values in the types of their columns
  SELECT
    *,
    vault_meta.upper_key(nullif(trim(sale, ' '), '')) AS sale_key,
    vault_meta.upper_key(nullif(trim(customer, ' '), '')) AS customer_key
  FROM xvw_delivery
)
SELECT
  CAST(CASE
    WHEN sale_key IS NULL THEN '0000000000000000000000000000'
    ELSE base64_encode(to_binary(sha1(coalesce(replace(replace(sale_key, '\\', '\\\\'), '|', '\\|'), '\\N')), 'HEX'))
  END AS CHAR(28)) AS hk_sale,
  CAST(CASE
    WHEN customer_key IS NULL THEN '0000000000000000000000000000'
    ELSE base64_encode(to_binary(sha1(coalesce(replace(replace(customer_key, '\\', '\\\\'), '|', '\\|'), '\\N')), 'HEX'))
  END AS CHAR(28)) AS hk_customer,
  CAST(CASE
    WHEN sale_key IS NULL AND customer_key IS NULL THEN '0000000000000000000000000000'
    ELSE base64_encode(to_binary(sha1(concat_ws(
      '|',
      coalesce(replace(replace(sale_key, '\\', '\\\\'), '|', '\\|'), '\\N'),
      coalesce(replace(replace(customer_key, '\\', '\\\\'), '|', '\\|'), '\\N')
    )), 'HEX'))
  END AS CHAR(28)) AS hk_bought,
  sha2('', 256) AS active_content,
  sha1(coalesce(replace(replace(note, '\\', '\\\\'), '|', '\\|'), '\\N')) AS hd_notes,
  xvw_typed.*
FROM xvw_typed;

SELECT vault_meta.stop_load_if(count(*) > 0, 'The load of feed is stopped: the delivery is empty, and here absence means deletion. Nothing was changed.')
FROM (SELECT 1)
WHERE NOT EXISTS (
  SELECT 1
  FROM stage.feed_stage
);

-- active: the latest stored version of each key concerned
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_active_latest AS
WITH stored AS (
  SELECT
    stored.hk_bought AS xvw_key,
    stored.dv_load_date AS xvw_load_date,
    CASE WHEN stored.dv_is_deleted = 1 THEN 1 ELSE 0 END AS xvw_is_deleted,
    max(stored.dv_load_date) OVER (PARTITION BY stored.hk_bought) AS xvw_latest_date
  FROM vault.active AS stored
  WHERE stored.hk_bought IN (
    SELECT link.hk_bought
    FROM vault.bought AS link
    WHERE link.hk_sale IN (
      SELECT hk_sale AS hk_sale
      FROM stage.feed_stage
    )
  )
)
SELECT
  stored.xvw_key,
  stored.xvw_load_date,
  stored.xvw_is_deleted,
  (CASE WHEN link.hk_sale = '0000000000000000000000000000' THEN '\\' || stored.xvw_key ELSE coalesce(replace(replace(rtrim(link.hk_sale, ' '), '\\', '\\\\'), '|', '\\|'), '\\N') END) AS xvw_driving_key,
  sha2('', 256) AS xvw_hash
FROM stored
JOIN vault.bought AS link
  ON link.hk_bought = stored.xvw_key
WHERE stored.xvw_load_date = stored.xvw_latest_date;

-- active: the keys whose rows differ from the latest
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_active_changed AS
SELECT delivered.xvw_key
FROM (
  SELECT
    hk_bought AS xvw_key,
    active_content AS xvw_hash,
    0 AS xvw_is_misfit,
    0 AS xvw_is_deleted
  FROM stage.feed_stage
  WHERE hk_bought <> '0000000000000000000000000000'
) AS delivered
LEFT JOIN vault_meta.xvw_active_latest AS latest
  ON latest.xvw_key = delivered.xvw_key
WHERE latest.xvw_key IS NULL
  OR latest.xvw_hash <> CAST(delivered.xvw_hash AS TEXT)
  OR latest.xvw_is_deleted + delivered.xvw_is_deleted + delivered.xvw_is_misfit > 0;

-- active: the active keys that the delivery lacks
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_active_absent AS
SELECT latest.xvw_key
FROM vault_meta.xvw_active_latest AS latest
WHERE latest.xvw_is_deleted = 0
  AND EXISTS (
    SELECT 1
    FROM (
      SELECT
        hk_bought AS xvw_key,
        (CASE WHEN hk_sale = '0000000000000000000000000000' THEN '\\' || hk_bought ELSE coalesce(replace(replace(rtrim(hk_sale, ' '), '\\', '\\\\'), '|', '\\|'), '\\N') END) AS xvw_driving_key
      FROM stage.feed_stage
      WHERE hk_bought <> '0000000000000000000000000000'
    ) AS delivered
    WHERE delivered.xvw_driving_key = latest.xvw_driving_key
  )
  AND NOT EXISTS (
    SELECT 1
    FROM (
      SELECT hk_bought AS xvw_key
      FROM stage.feed_stage
      WHERE hk_bought <> '0000000000000000000000000000'
    ) AS delivered
    WHERE delivered.xvw_key = latest.xvw_key
  );

-- active: what to store and what to reject
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_active_changes AS
WITH versions AS (
  -- The delivered versions
  SELECT
    xvw_key,
    CAST(min(xvw_hash) AS TEXT) AS xvw_hash,
    max(xvw_is_deleted) AS xvw_is_deleted,
    1 AS xvw_rows,
    CASE
      WHEN max(xvw_is_misfit) = 1 THEN 'Another row of this key does not fit'
      WHEN min(xvw_hash) <> max(xvw_hash) THEN 'Rows with this key have different content'
    END AS xvw_reason
  FROM (
    SELECT
      hk_bought AS xvw_key,
      active_content AS xvw_hash,
      0 AS xvw_is_misfit,
      0 AS xvw_is_deleted
    FROM stage.feed_stage
    WHERE hk_bought <> '0000000000000000000000000000'
  ) AS delivered
  WHERE xvw_key IN (SELECT xvw_key FROM vault_meta.xvw_active_changed)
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
  UNION ALL
  SELECT
    xvw_key,
    CAST('0000000000000000000000000000000000000000000000000000000000000000' AS TEXT),
    1,
    1,
    NULL,
    0
  FROM vault_meta.xvw_active_absent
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
  LEFT JOIN vault_meta.xvw_active_latest AS latest
    ON latest.xvw_key = event.xvw_key
),
compared AS (
  SELECT
    *,
    CASE
      WHEN xvw_reason IS NOT NULL THEN 0
      WHEN xvw_is_deleted = 1 THEN CASE WHEN xvw_latest_is_deleted = 0 THEN 1 ELSE 0 END
      WHEN coalesce(xvw_latest_is_deleted, 1) = 1 THEN 1
      WHEN xvw_hash <> xvw_latest_hash THEN 1
      ELSE 0
    END AS xvw_is_change
  FROM judged
)
SELECT *
FROM compared
WHERE xvw_is_change = 1 OR xvw_reason IS NOT NULL;

SELECT vault_meta.stop_load_if(count(*) > 0, 'The load of feed is stopped: vault.active has rows that are not older than its load date. Give a later one.')
FROM (SELECT 1)
WHERE EXISTS (
  SELECT 1
  FROM vault_meta.xvw_active_changes AS change
  WHERE change.xvw_is_change = 1
    AND change.xvw_latest_date >= to_timestamp_tz(to_char((SELECT load_date FROM vault_meta.xvw_run), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM')
);

-- notes: the latest stored version of each key concerned
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_notes_latest AS
WITH stored AS (
  SELECT
    stored.hk_sale AS xvw_key,
    stored.dv_load_date AS xvw_load_date,
    CASE WHEN stored.dv_is_deleted = 1 THEN 1 ELSE 0 END AS xvw_is_deleted,
    stored.dv_record_source AS xvw_record_source,
    stored.hd_notes,
    max(stored.dv_load_date) OVER (PARTITION BY stored.hk_sale) AS xvw_latest_date
  FROM vault.notes AS stored
  WHERE stored.hk_sale NOT IN ('0000000000000000000000000000', 'ffffffffffffffffffffffffffff')
)
SELECT
  stored.xvw_key,
  stored.xvw_load_date,
  stored.xvw_is_deleted,
  stored.xvw_record_source,
  stored.hd_notes AS xvw_hash
FROM stored
WHERE stored.xvw_load_date = stored.xvw_latest_date
GROUP BY stored.xvw_key, stored.xvw_load_date, stored.xvw_is_deleted, stored.xvw_record_source, stored.hd_notes;

-- notes: the active keys that the delivery lacks
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_notes_absent AS
SELECT latest.xvw_key
FROM vault_meta.xvw_notes_latest AS latest
WHERE latest.xvw_is_deleted = 0
  AND latest.xvw_record_source = 'feed'
  AND EXISTS (
    SELECT 1
    FROM (
      SELECT notes.hk_sale AS xvw_key
      FROM vault.notes_current AS notes
      JOIN vault.bought AS bought
        ON bought.hk_sale = notes.hk_sale
      JOIN vault.active_current AS active
        ON active.hk_bought = bought.hk_bought
      JOIN vault.customer AS customer
        ON customer.hk_customer = bought.hk_customer
      WHERE coalesce(replace(replace(customer.customer, '\\', '\\\\'), '|', '\\|'), '\\N') || '|' IN (
        SELECT coalesce(replace(replace(customer_key, '\\', '\\\\'), '|', '\\|'), '\\N') || '|'
        FROM stage.feed_stage
      )
    ) AS reached
    WHERE reached.xvw_key = latest.xvw_key
  )
  AND NOT EXISTS (
    SELECT 1
    FROM (
      SELECT hk_sale AS xvw_key
      FROM stage.feed_stage
      WHERE hk_sale <> '0000000000000000000000000000'
    ) AS delivered
    WHERE delivered.xvw_key = latest.xvw_key
  );

-- notes: what to store and what to reject
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_notes_changes AS
WITH versions AS (
  -- The delivered versions
  SELECT
    xvw_key,
    CAST(base64_encode(to_binary(sha1(listagg(xvw_hash, '|') WITHIN GROUP (ORDER BY xvw_hash)), 'HEX')) AS CHAR(28)) AS xvw_hash,
    max(xvw_is_deleted) AS xvw_is_deleted,
    count(*) AS xvw_rows,
    CASE
      WHEN max(xvw_is_misfit) = 1 THEN 'Another row of this key does not fit'
    END AS xvw_reason
  FROM (
    SELECT
      hk_sale AS xvw_key,
      hd_notes AS xvw_hash,
      0 AS xvw_is_misfit,
      0 AS xvw_is_deleted
    FROM stage.feed_stage
    WHERE hk_sale <> '0000000000000000000000000000'
  ) AS delivered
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
  UNION ALL
  SELECT
    xvw_key,
    CAST('0000000000000000000000000000' AS CHAR(28)),
    1,
    1,
    NULL,
    0
  FROM vault_meta.xvw_notes_absent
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
  LEFT JOIN vault_meta.xvw_notes_latest AS latest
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

SELECT vault_meta.stop_load_if(count(*) > 0, 'The load of feed is stopped: vault.notes has rows that are not older than its load date. Give a later one.')
FROM (SELECT 1)
WHERE EXISTS (
  SELECT 1
  FROM vault_meta.xvw_notes_changes AS change
  WHERE change.xvw_is_change = 1
    AND change.xvw_latest_date >= to_timestamp_tz(to_char((SELECT load_date FROM vault_meta.xvw_run), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM')
);

-- sale: the unseen keys
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_sale_new AS
WITH delivered AS (
  SELECT
    hk_sale AS hk_sale,
    sale_key AS sale
  FROM stage.feed_stage
  WHERE hk_sale <> '0000000000000000000000000000'
),
ranked AS (
  SELECT
    *,
    row_number() OVER (PARTITION BY hk_sale ORDER BY hk_sale) AS xvw_rank
  FROM delivered
  WHERE NOT EXISTS (
    SELECT 1
    FROM vault.sale AS stored
    WHERE stored.hk_sale = delivered.hk_sale
  )
)
SELECT *
FROM ranked
WHERE xvw_rank = 1;

-- customer: the unseen keys
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_customer_new AS
WITH delivered AS (
  SELECT
    hk_customer AS hk_customer,
    customer_key AS customer
  FROM stage.feed_stage
  WHERE hk_customer <> '0000000000000000000000000000'
),
ranked AS (
  SELECT
    *,
    row_number() OVER (PARTITION BY hk_customer ORDER BY hk_customer) AS xvw_rank
  FROM delivered
  WHERE NOT EXISTS (
    SELECT 1
    FROM vault.customer AS stored
    WHERE stored.hk_customer = delivered.hk_customer
  )
)
SELECT *
FROM ranked
WHERE xvw_rank = 1;

-- bought: the unseen keys
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_bought_new AS
WITH delivered AS (
  SELECT
    hk_bought AS hk_bought,
    hk_sale AS hk_sale,
    hk_customer AS hk_customer
  FROM stage.feed_stage
  WHERE hk_bought <> '0000000000000000000000000000'
),
ranked AS (
  SELECT
    *,
    row_number() OVER (PARTITION BY hk_bought ORDER BY hk_bought) AS xvw_rank
  FROM delivered
  WHERE NOT EXISTS (
    SELECT 1
    FROM vault.bought AS stored
    WHERE stored.hk_bought = delivered.hk_bought
  )
)
SELECT *
FROM ranked
WHERE xvw_rank = 1;

BEGIN TRANSACTION;

-- sale: insert the unseen keys
INSERT INTO vault.sale (
  hk_sale,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  sale
)
SELECT
  new_keys.hk_sale,
  to_timestamp_tz(to_char((SELECT load_date FROM vault_meta.xvw_run), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST((SELECT load_id FROM vault_meta.xvw_run) AS TEXT),
  'feed',
  new_keys.sale
FROM vault_meta.xvw_sale_new AS new_keys;

-- customer: insert the unseen keys
INSERT INTO vault.customer (
  hk_customer,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  customer
)
SELECT
  new_keys.hk_customer,
  to_timestamp_tz(to_char((SELECT load_date FROM vault_meta.xvw_run), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST((SELECT load_id FROM vault_meta.xvw_run) AS TEXT),
  'feed',
  new_keys.customer
FROM vault_meta.xvw_customer_new AS new_keys;

-- bought: insert the unseen keys
INSERT INTO vault.bought (
  hk_bought,
  hk_sale,
  hk_customer,
  dv_load_date,
  dv_load_id,
  dv_record_source
)
SELECT
  new_keys.hk_bought,
  new_keys.hk_sale,
  new_keys.hk_customer,
  to_timestamp_tz(to_char((SELECT load_date FROM vault_meta.xvw_run), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST((SELECT load_id FROM vault_meta.xvw_run) AS TEXT),
  'feed'
FROM vault_meta.xvw_bought_new AS new_keys;

-- active: insert the new versions
INSERT INTO vault.active (
  hk_bought,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  dv_is_deleted
)
SELECT
  change.xvw_key,
  to_timestamp_tz(to_char((SELECT load_date FROM vault_meta.xvw_run), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST((SELECT load_id FROM vault_meta.xvw_run) AS TEXT),
  'feed',
  0
FROM vault_meta.xvw_active_changes AS change
WHERE change.xvw_is_change = 1
  AND change.xvw_is_delivered = 1;

-- active: insert a deletion row for each key that ends
INSERT INTO vault.active (
  hk_bought,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  dv_is_deleted
)
SELECT
  change.xvw_key,
  to_timestamp_tz(to_char((SELECT load_date FROM vault_meta.xvw_run), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST((SELECT load_id FROM vault_meta.xvw_run) AS TEXT),
  'feed',
  CASE WHEN change.xvw_is_deleted = 1 THEN 1 ELSE 0 END
FROM vault_meta.xvw_active_changes AS change
WHERE change.xvw_is_change = 1
  AND change.xvw_is_delivered = 0;

-- notes: insert the new versions
INSERT INTO vault.notes (
  hk_sale,
  hd_notes,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  dv_is_deleted,
  note
)
SELECT
  change.xvw_key,
  change.xvw_hash,
  to_timestamp_tz(to_char((SELECT load_date FROM vault_meta.xvw_run), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST((SELECT load_id FROM vault_meta.xvw_run) AS TEXT),
  'feed',
  0,
  change.note
FROM (
  SELECT
    change.*,
    delivered.note
  FROM (
    SELECT
      hk_sale AS xvw_key,
      note AS note
    FROM stage.feed_stage
    WHERE hk_sale <> '0000000000000000000000000000'
  ) AS delivered
  JOIN vault_meta.xvw_notes_changes AS change
    ON change.xvw_key = delivered.xvw_key
  WHERE change.xvw_is_change = 1
    AND change.xvw_is_delivered = 1
) AS change;

-- notes: insert a deletion row for each key that ends
INSERT INTO vault.notes (
  hk_sale,
  hd_notes,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  dv_is_deleted
)
SELECT
  change.xvw_key,
  change.xvw_hash,
  to_timestamp_tz(to_char((SELECT load_date FROM vault_meta.xvw_run), 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'),
  CAST((SELECT load_id FROM vault_meta.xvw_run) AS TEXT),
  'feed',
  CASE WHEN change.xvw_is_deleted = 1 THEN 1 ELSE 0 END
FROM vault_meta.xvw_notes_changes AS change
WHERE change.xvw_is_change = 1
  AND change.xvw_is_delivered = 0;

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
    'vault.active' AS xvw_table,
    CASE
      WHEN hk_bought = '0000000000000000000000000000' THEN NULL
      ELSE xvw_change_1.xvw_reason
    END AS xvw_reason,
    xvw_staged.*
  FROM stage.feed_stage AS xvw_staged
  LEFT JOIN vault_meta.xvw_active_changes AS xvw_change_1
    ON xvw_change_1.xvw_key = hk_bought
      AND xvw_change_1.xvw_reason IS NOT NULL
  UNION ALL
  SELECT
    'vault.notes' AS xvw_table,
    CASE
      WHEN hk_sale = '0000000000000000000000000000' THEN CASE WHEN note IS NOT NULL THEN 'The key is missing' END
      ELSE xvw_change_1.xvw_reason
    END AS xvw_reason,
    xvw_staged.*
  FROM stage.feed_stage AS xvw_staged
  LEFT JOIN vault_meta.xvw_notes_changes AS xvw_change_1
    ON xvw_change_1.xvw_key = hk_sale
      AND xvw_change_1.xvw_reason IS NOT NULL
)
SELECT
  (SELECT load_id FROM vault_meta.xvw_run),
  'feed',
  xvw_table,
  xvw_reason,
  '{' || concat_ws(
    ', ',
    '"sale": ' || coalesce(to_json(to_variant(sale)), 'null'),
    '"customer": ' || coalesce(to_json(to_variant(customer)), 'null'),
    '"note": ' || coalesce(to_json(to_variant(note)), 'null')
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
    'vault.sale' AS table_name,
    CAST((SELECT count(*) FROM vault_meta.xvw_sale_new) AS BIGINT) AS rows_inserted
  UNION ALL
  SELECT
    'vault.customer' AS table_name,
    CAST((SELECT count(*) FROM vault_meta.xvw_customer_new) AS BIGINT) AS rows_inserted
  UNION ALL
  SELECT
    'vault.bought' AS table_name,
    CAST((SELECT count(*) FROM vault_meta.xvw_bought_new) AS BIGINT) AS rows_inserted
  UNION ALL
  SELECT
    'vault.active' AS table_name,
    CAST((SELECT coalesce(sum(xvw_rows), 0) FROM vault_meta.xvw_active_changes WHERE xvw_is_change = 1) AS BIGINT) AS rows_inserted
  UNION ALL
  SELECT
    'vault.notes' AS table_name,
    CAST((SELECT coalesce(sum(xvw_rows), 0) FROM vault_meta.xvw_notes_changes WHERE xvw_is_change = 1) AS BIGINT) AS rows_inserted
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
