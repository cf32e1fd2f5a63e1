-- Point-in-time table vault.pit
CREATE TABLE IF NOT EXISTS vault.pit (
  dv_snapshot TIMESTAMP_NTZ(6) NOT NULL,
  hk_customer CHAR(32) NOT NULL,
  names_key CHAR(32) NOT NULL,
  names_load_date TIMESTAMP_NTZ(6) NOT NULL,
  PRIMARY KEY (dv_snapshot, hk_customer)
);
COMMENT ON COLUMN vault.pit.dv_snapshot IS 'The time of the snapshot, in UTC';

-- The snapshots that pit has
CREATE TABLE IF NOT EXISTS vault_meta.pit_snapshots_36836715 (
  dv_snapshot TIMESTAMP_NTZ(6) NOT NULL,
  loads_seen BIGINT NOT NULL,
  PRIMARY KEY (dv_snapshot)
);

-- Bridge vault.bridge
CREATE TABLE IF NOT EXISTS vault.bridge (
  dv_snapshot TIMESTAMP_NTZ(6) NOT NULL,
  hk_bought CHAR(32) NOT NULL,
  hk_sale CHAR(32) NOT NULL,
  hk_customer CHAR(32) NOT NULL,
  hk_bought_2 CHAR(32) NOT NULL,
  hk_sale_2 CHAR(32) NOT NULL
);
COMMENT ON COLUMN vault.bridge.dv_snapshot IS 'The time of the snapshot, in UTC';

-- The snapshots that bridge has
CREATE TABLE IF NOT EXISTS vault_meta.bridge_snapshots_0c889f54 (
  dv_snapshot TIMESTAMP_NTZ(6) NOT NULL,
  loads_seen BIGINT NOT NULL,
  PRIMARY KEY (dv_snapshot)
);

-- Type 1 dimension vault.dim1
CREATE OR REPLACE VIEW vault.dim1 COPY GRANTS AS
SELECT
  source.hk_sale AS dim1_key,
  source.hk_sale AS hk_sale,
  source.sale AS sale,
  0 AS dv_is_deleted
FROM vault.sale AS source;

-- Type 2 dimension vault.dim2
CREATE OR REPLACE VIEW vault.dim2 COPY GRANTS AS
WITH events AS (
  -- The timelines of the satellites
  SELECT
    stored.hk_customer AS xvw_key,
    stored.dv_load_date AS xvw_time,
    CASE WHEN stored.dv_is_deleted = TRUE THEN 0 ELSE 1 END AS xvw_is_live,
    1 AS xvw_satellite
  FROM vault.names AS stored
  UNION ALL
  SELECT
    stored.hk_customer AS xvw_key,
    stored.dv_load_date AS xvw_time,
    CASE WHEN stored.dv_is_deleted = TRUE THEN 0 ELSE 1 END AS xvw_is_live,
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
    listagg(CAST(iff(contains(CAST(stored.amount AS TEXT), '.'), rtrim(rtrim(CAST(stored.amount AS TEXT), '0'), '.'), CAST(stored.amount AS TEXT)) AS TEXT), ', ') WITHIN GROUP (ORDER BY CAST(iff(contains(CAST(stored.amount AS TEXT), '.'), rtrim(rtrim(CAST(stored.amount AS TEXT), '0'), '.'), CAST(stored.amount AS TEXT)) AS TEXT)) AS xvw_list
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
    sha2(concat_ws(
      '|',
      coalesce(CAST(CASE WHEN (points.xvw_key IS NULL OR points.xvw_live_1 = points.xvw_seen_1 OR points.xvw_live_2 = points.xvw_seen_2) THEN 0 ELSE 1 END AS TEXT), '\\N'),
      coalesce(replace(replace(names.name, '\\', '\\\\'), '|', '\\|'), '\\N'),
      coalesce(replace(replace(amount_list.xvw_list, '\\', '\\\\'), '|', '\\|'), '\\N')
    ), 256) AS xvw_digest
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
  CAST(md5(concat_ws(
    '|',
    coalesce(replace(replace(rtrim(xvw_key, ' '), '\\', '\\\\'), '|', '\\|'), '\\N'),
    coalesce(CAST(xvw_version AS TEXT), '\\N')
  )) AS CHAR(32)) AS dim2_key,
  hk_customer,
  customer,
  name,
  amount,
  CAST(xvw_version AS BIGINT) AS dv_version,
  xvw_time AS dv_valid_from,
  coalesce(xvw_next, CAST('9999-12-31 00:00:00' AS TIMESTAMP_NTZ(6))) AS dv_valid_to,
  CASE WHEN xvw_next IS NULL THEN 1 ELSE 0 END AS dv_is_current,
  dv_is_deleted
FROM versions;

-- Fact vault.fact
CREATE OR REPLACE VIEW vault.fact COPY GRANTS AS
WITH amounts_events AS (
  SELECT
    stored.hk_bought AS xvw_key,
    stored.dv_load_date AS xvw_time,
    CASE WHEN stored.dv_is_deleted = TRUE THEN 0 ELSE 1 END AS xvw_is_live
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
  coalesce(dim1.hk_sale, 'ffffffffffffffffffffffffffffffff') AS dim1_key_hk_sale,
  coalesce(dim1_2.hk_sale, 'ffffffffffffffffffffffffffffffff') AS dim1_key_hk_sale_2,
  coalesce(
    dim2.dim2_key,
    CAST(md5(concat_ws(
      '|',
      coalesce(replace(replace(rtrim('ffffffffffffffffffffffffffffffff', ' '), '\\', '\\\\'), '|', '\\|'), '\\N'),
      coalesce(CAST(1 AS TEXT), '\\N')
    )) AS CHAR(32))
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
    AND dim2.dv_valid_to > source.dv_snapshot;

-- Refreshes vault.pit, for Snowflake. Written by Vaultwright.

EXECUTE IMMEDIATE $$
BEGIN
CREATE TEMPORARY TABLE IF NOT EXISTS vault_meta.vaultwright_load_date (load_date TIMESTAMP_NTZ);

-- The snapshots that are new, or that a load has been dated into since they were taken
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_snapshots AS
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
    CASE WHEN (a.n = 0 OR 1000 * a.n <= 12 * (CAST(to_char(reach.xvw_time, 'YYYY') AS BIGINT) - 2022)) THEN 1000 * a.n + b.n END AS n,
    reach.xvw_time
  FROM reach
  CROSS JOIN thousand AS a
  CROSS JOIN thousand AS b
  WHERE reach.xvw_time IS NOT NULL
    AND (a.n = 0 OR 1000 * a.n <= 12 * (CAST(to_char(reach.xvw_time, 'YYYY') AS BIGINT) - 2022))
),
schedule AS (
  -- Every month, up to the first snapshot that holds that load
  SELECT DATEADD(MONTH, n, CAST('2023-12-31 00:00:00' AS TIMESTAMP_NTZ(6))) AS xvw_snapshot
  FROM numbers
  WHERE (n = 0 OR DATEADD(MONTH, (n - 1), CAST('2023-12-31 00:00:00' AS TIMESTAMP_NTZ(6))) < xvw_time)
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
  WHERE table_name IN ('vault.customer', 'vault.names')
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
FROM counted
LEFT JOIN vault_meta.pit_snapshots_36836715 AS taken
  ON taken.dv_snapshot = counted.xvw_time
WHERE counted.xvw_is_load = 0
  AND (taken.dv_snapshot IS NULL OR taken.loads_seen <> counted.xvw_loads OR NOT EXISTS (
    SELECT 1
    FROM vault.pit
  ));

BEGIN TRANSACTION;

-- Clear them
DELETE FROM vault_meta.pit_snapshots_36836715 AS target
WHERE target.dv_snapshot IN (SELECT dv_snapshot FROM vault_meta.xvw_snapshots);

DELETE FROM vault.pit AS target
WHERE target.dv_snapshot IN (SELECT dv_snapshot FROM vault_meta.xvw_snapshots);

-- Take them
INSERT INTO vault.pit (
  dv_snapshot,
  hk_customer,
  names_key,
  names_load_date
)
WITH names_events AS (
  SELECT
    stored.hk_customer AS xvw_key,
    stored.dv_load_date AS xvw_time,
    CASE WHEN stored.dv_is_deleted = TRUE THEN 0 ELSE 1 END AS xvw_is_live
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
SELECT
  snapshots.dv_snapshot,
  source.hk_customer,
  coalesce(names_span.xvw_key, '00000000000000000000000000000000'),
  coalesce(names_span.xvw_from, CAST('1900-01-01 00:00:00' AS TIMESTAMP_NTZ(6)))
FROM vault.customer AS source
CROSS JOIN vault_meta.xvw_snapshots AS snapshots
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
FROM vault_meta.xvw_snapshots;

COMMIT;
EXCEPTION WHEN OTHER THEN
  ROLLBACK;
  RAISE;
END;
$$;

-- Refreshes vault.bridge, for Snowflake. Written by Vaultwright.

EXECUTE IMMEDIATE $$
BEGIN
CREATE TEMPORARY TABLE IF NOT EXISTS vault_meta.vaultwright_load_date (load_date TIMESTAMP_NTZ);

-- The snapshots that are new, or that a load has been dated into since they were taken
CREATE OR REPLACE TEMPORARY TABLE vault_meta.xvw_snapshots AS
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
    CASE WHEN (a.n = 0 OR 1000 * a.n <= 12 * (CAST(to_char(reach.xvw_time, 'YYYY') AS BIGINT) - 2022)) THEN 1000 * a.n + b.n END AS n,
    reach.xvw_time
  FROM reach
  CROSS JOIN thousand AS a
  CROSS JOIN thousand AS b
  WHERE reach.xvw_time IS NOT NULL
    AND (a.n = 0 OR 1000 * a.n <= 12 * (CAST(to_char(reach.xvw_time, 'YYYY') AS BIGINT) - 2022))
),
schedule AS (
  -- Every month, up to the first snapshot that holds that load
  SELECT DATEADD(MONTH, n, CAST('2023-12-31 00:00:00' AS TIMESTAMP_NTZ(6))) AS xvw_snapshot
  FROM numbers
  WHERE (n = 0 OR DATEADD(MONTH, (n - 1), CAST('2023-12-31 00:00:00' AS TIMESTAMP_NTZ(6))) < xvw_time)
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
  WHERE table_name IN ('vault.bought', 'vault.active')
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
FROM counted
LEFT JOIN vault_meta.bridge_snapshots_0c889f54 AS taken
  ON taken.dv_snapshot = counted.xvw_time
WHERE counted.xvw_is_load = 0
  AND (taken.dv_snapshot IS NULL OR taken.loads_seen <> counted.xvw_loads OR NOT EXISTS (
    SELECT 1
    FROM vault.bridge
  ));

BEGIN TRANSACTION;

-- Clear them
DELETE FROM vault_meta.bridge_snapshots_0c889f54 AS target
WHERE target.dv_snapshot IN (SELECT dv_snapshot FROM vault_meta.xvw_snapshots);

DELETE FROM vault.bridge AS target
WHERE target.dv_snapshot IN (SELECT dv_snapshot FROM vault_meta.xvw_snapshots);

-- Take them
INSERT INTO vault.bridge (
  dv_snapshot,
  hk_bought,
  hk_sale,
  hk_customer,
  hk_bought_2,
  hk_sale_2
)
WITH active_events AS (
  SELECT
    stored.hk_bought AS xvw_key,
    stored.dv_load_date AS xvw_time,
    CASE WHEN stored.dv_is_deleted = TRUE THEN 0 ELSE 1 END AS xvw_is_live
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
  CROSS JOIN vault_meta.xvw_snapshots AS snapshots
  LEFT JOIN active_spans AS active_span
    ON active_span.xvw_key = source.hk_bought
      AND active_span.xvw_from <= snapshots.dv_snapshot
      AND (active_span.xvw_to IS NULL OR active_span.xvw_to > snapshots.dv_snapshot)
  WHERE source.hk_bought NOT IN ('00000000000000000000000000000000', 'ffffffffffffffffffffffffffffffff')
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
  CROSS JOIN vault_meta.xvw_snapshots AS snapshots
  LEFT JOIN active_spans AS active_span_2
    ON active_span_2.xvw_key = source.hk_bought
      AND active_span_2.xvw_from <= snapshots.dv_snapshot
      AND (active_span_2.xvw_to IS NULL OR active_span_2.xvw_to > snapshots.dv_snapshot)
  WHERE source.hk_customer NOT IN ('00000000000000000000000000000000', 'ffffffffffffffffffffffffffffffff')
    AND active_span_2.xvw_is_live = 1
)
SELECT
  step_1.xvw_time,
  step_1.hk_bought,
  step_1.hk_sale,
  step_1.hk_customer,
  coalesce(step_2.hk_bought, '00000000000000000000000000000000'),
  coalesce(step_2.hk_sale, '00000000000000000000000000000000')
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
FROM vault_meta.xvw_snapshots;

COMMIT;
EXCEPTION WHEN OTHER THEN
  ROLLBACK;
  RAISE;
END;
$$;
