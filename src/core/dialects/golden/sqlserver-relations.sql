-- The vault for SQL Server, written by Vaultwright. It is safe to run again.

IF SCHEMA_ID(N'landing') IS NULL EXEC (N'CREATE SCHEMA landing');
IF SCHEMA_ID(N'stage') IS NULL EXEC (N'CREATE SCHEMA stage');
IF SCHEMA_ID(N'vault') IS NULL EXEC (N'CREATE SCHEMA vault');
IF SCHEMA_ID(N'vault_meta') IS NULL EXEC (N'CREATE SCHEMA vault_meta');

-- Numbers the loads
IF OBJECT_ID(N'vault_meta.load_ids') IS NULL CREATE SEQUENCE vault_meta.load_ids AS BIGINT START WITH 1;

-- The time that a text spells with at most so many decimals, or NULL
EXEC (N'CREATE OR ALTER FUNCTION vault_meta.read_time(@x NVARCHAR(MAX), @digits INT)
RETURNS TIME(6) WITH RETURNS NULL ON NULL INPUT AS
BEGIN
  IF @x COLLATE Latin1_General_100_BIN2_UTF8 LIKE ''%[^0-9:.]%'' RETURN NULL;
  IF @x LIKE ''[0-9][0-9]:[0-9][0-9]'' OR @x LIKE ''[0-9][0-9]:[0-9][0-9]:[0-9][0-9]''
    OR @x LIKE ''[0-9][0-9]:[0-9][0-9]:[0-9][0-9].[0-9]%''
      AND SUBSTRING(@x, 10 + @digits, LEN(@x)) NOT LIKE ''%[^0]%''
    RETURN TRY_CAST(LEFT(@x, 15) AS TIME(6));
  RETURN NULL;
END');

-- The same for a timestamp, which is in UTC unless it has an offset
EXEC (N'CREATE OR ALTER FUNCTION vault_meta.read_timestamp(@x NVARCHAR(MAX), @digits INT)
RETURNS DATETIMEOFFSET(6) WITH RETURNS NULL ON NULL INPUT AS
BEGIN
  IF LEN(@x) = 10 SET @x += '' 00:00'';
  IF @x COLLATE Latin1_General_100_BIN2_UTF8 NOT LIKE ''[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9][ T]%'' RETURN NULL;
  DECLARE @rest NVARCHAR(MAX) = SUBSTRING(@x, 12, LEN(@x));
  DECLARE @cut BIGINT = PATINDEX(''%[-+Z]%'', @rest COLLATE Latin1_General_100_BIN2_UTF8 + ''Z'');
  DECLARE @time TIME(6) = vault_meta.read_time(LEFT(@rest, @cut - 1), @digits);
  DECLARE @zone NVARCHAR(7) = SUBSTRING(@rest, @cut, 7);
  SET @zone = CASE
    WHEN @zone COLLATE Latin1_General_100_BIN2_UTF8 IN ('''', ''Z'') THEN ''+00:00''
    WHEN @zone LIKE ''[-+][0-9][0-9]'' THEN @zone + '':00''
    WHEN @zone LIKE ''[-+][0-9][0-9][0-9][0-9]'' THEN STUFF(@zone, 4, 0, '':'')
    WHEN @zone LIKE ''[-+][0-9][0-9]:[0-9][0-9]'' THEN @zone
  END;
  IF @time IS NULL OR @zone IS NULL RETURN NULL;
  RETURN TRY_CAST(LEFT(@x, 10) + ''T'' + CONVERT(NVARCHAR(15), @time, 121) + @zone AS DATETIMEOFFSET(6));
END');

-- Bytes in base64
EXEC (N'CREATE OR ALTER FUNCTION vault_meta.base64(@x VARBINARY(64))
RETURNS NVARCHAR(100) WITH RETURNS NULL ON NULL INPUT AS
BEGIN
  RETURN (SELECT @x FOR XML PATH(''''), BINARY BASE64);
END');

-- Upper case that is the same on every engine
EXEC (N'CREATE OR ALTER FUNCTION vault_meta.upper_key(@x NVARCHAR(MAX))
RETURNS NVARCHAR(MAX) WITH RETURNS NULL ON NULL INPUT AS
BEGIN
  RETURN TRANSLATE(
    @x COLLATE Latin1_General_100_BIN2_UTF8,
    N''abcdefghijklmnopqrstuvwxyzµàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿāăąćĉċčďđēĕėęěĝğġģĥħĩīĭįıĳĵķĺļľŀłńņňŋōŏőœŕŗřśŝşšţťŧũūŭůűųŵŷźżžſƀƃƅƈƌƒƕƙƚƞơƣƥƨƭưƴƶƹƽƿǅǆǈǉǋǌǎǐǒǔǖǘǚǜǝǟǡǣǥǧǩǫǭǯǲǳǵǹǻǽǿȁȃȅȇȉȋȍȏȑȓȕȗșțȝȟȣȥȧȩȫȭȯȱȳȼɂɇɉɋɍɏͱͳͷͻͼͽάέήίαβγδεζηθικλμνξοπρςστυφχψωϊϋόύώϐϑϕϖϗϙϛϝϟϡϣϥϧϩϫϭϯϰϱϲϳϵϸϻабвгдежзийклмнопрстуфхцчшщъыьэюяѐёђѓєѕіїјљњћќѝўџѡѣѥѧѩѫѭѯѱѳѵѷѹѻѽѿҁҋҍҏґғҕҗҙқҝҟҡңҥҧҩҫҭүұҳҵҷҹһҽҿӂӄӆӈӊӌӎӏӑӓӕӗәӛӝӟӡӣӥӧөӫӭӯӱӳӵӷӹӻӽӿԁԃԅԇԉԋԍԏԑԓԕԗԙԛԝԟԡԣԥԧԩԫԭԯḁḃḅḇḉḋḍḏḑḓḕḗḙḛḝḟḡḣḥḧḩḫḭḯḱḳḵḷḹḻḽḿṁṃṅṇṉṋṍṏṑṓṕṗṙṛṝṟṡṣṥṧṩṫṭṯṱṳṵṷṹṻṽṿẁẃẅẇẉẋẍẏẑẓẕẛạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹỻỽỿ'',
    N''ABCDEFGHIJKLMNOPQRSTUVWXYZΜÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞŸĀĂĄĆĈĊČĎĐĒĔĖĘĚĜĞĠĢĤĦĨĪĬĮIĲĴĶĹĻĽĿŁŃŅŇŊŌŎŐŒŔŖŘŚŜŞŠŢŤŦŨŪŬŮŰŲŴŶŹŻŽSɃƂƄƇƋƑǶƘȽȠƠƢƤƧƬƯƳƵƸƼǷǄǄǇǇǊǊǍǏǑǓǕǗǙǛƎǞǠǢǤǦǨǪǬǮǱǱǴǸǺǼǾȀȂȄȆȈȊȌȎȐȒȔȖȘȚȜȞȢȤȦȨȪȬȮȰȲȻɁɆɈɊɌɎͰͲͶϽϾϿΆΈΉΊΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΣΤΥΦΧΨΩΪΫΌΎΏΒΘΦΠϏϘϚϜϞϠϢϤϦϨϪϬϮΚΡϹͿΕϷϺАБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯЀЁЂЃЄЅІЇЈЉЊЋЌЍЎЏѠѢѤѦѨѪѬѮѰѲѴѶѸѺѼѾҀҊҌҎҐҒҔҖҘҚҜҞҠҢҤҦҨҪҬҮҰҲҴҶҸҺҼҾӁӃӅӇӉӋӍӀӐӒӔӖӘӚӜӞӠӢӤӦӨӪӬӮӰӲӴӶӸӺӼӾԀԂԄԆԈԊԌԎԐԒԔԖԘԚԜԞԠԢԤԦԨԪԬԮḀḂḄḆḈḊḌḎḐḒḔḖḘḚḜḞḠḢḤḦḨḪḬḮḰḲḴḶḸḺḼḾṀṂṄṆṈṊṌṎṐṒṔṖṘṚṜṞṠṢṤṦṨṪṬṮṰṲṴṶṸṺṼṾẀẂẄẆẈẊẌẎẐẒẔṠẠẢẤẦẨẪẬẮẰẲẴẶẸẺẼẾỀỂỄỆỈỊỌỎỐỒỔỖỘỚỜỞỠỢỤỦỨỪỬỮỰỲỴỶỸỺỼỾ''
  );
END');

IF OBJECT_ID(N'vault_meta.loads') IS NULL
BEGIN
  CREATE TABLE vault_meta.loads (
    load_id BIGINT NOT NULL,
    pipeline NVARCHAR(MAX) NOT NULL,
    load_date DATETIME2(6) NOT NULL,
    table_name NVARCHAR(MAX) NOT NULL,
    rows_read BIGINT NOT NULL,
    rows_inserted BIGINT NOT NULL,
    rows_rejected BIGINT NOT NULL
  );
  EXEC sys.sp_addextendedproperty N'MS_Description', N'One row for each load and table. Load dates are in UTC.', N'SCHEMA', N'vault_meta', N'TABLE', N'loads', NULL, NULL;
END;

IF OBJECT_ID(N'vault_meta.rejects') IS NULL
BEGIN
  CREATE TABLE vault_meta.rejects (
    load_id BIGINT NOT NULL,
    pipeline NVARCHAR(MAX) NOT NULL,
    table_name NVARCHAR(MAX) NOT NULL,
    reason NVARCHAR(MAX) NOT NULL,
    row_values NVARCHAR(MAX) NOT NULL
  );
  EXEC sys.sp_addextendedproperty N'MS_Description', N'Each row that could not be loaded, with its values as JSON.', N'SCHEMA', N'vault_meta', N'TABLE', N'rejects', NULL, NULL;
END;

IF INDEXPROPERTY(OBJECT_ID(N'vault_meta.rejects'), N'rejects_ix', 'IndexID') IS NULL
  CREATE INDEX rejects_ix ON vault_meta.rejects (load_id);

IF OBJECT_ID(N'vault_meta.table_layouts') IS NULL
BEGIN
  CREATE TABLE vault_meta.table_layouts (
    migration BIGINT NOT NULL,
    table_name NVARCHAR(MAX) NOT NULL,
    layout NVARCHAR(MAX) NOT NULL
  );
  EXEC sys.sp_addextendedproperty N'MS_Description', N'A fingerprint of the columns and keys of each table that a migration has touched.', N'SCHEMA', N'vault_meta', N'TABLE', N'table_layouts', NULL, NULL;
END;

-- Each run. A row counts once for each table that stores or rejects it
EXEC (N'CREATE OR ALTER VIEW vault_meta.load_metrics AS
SELECT
  load_id,
  pipeline,
  load_date,
  max(rows_read) AS rows_read,
  sum(rows_inserted) AS rows_inserted,
  sum(rows_rejected) AS rows_rejected
FROM vault_meta.loads
GROUP BY load_id, pipeline, load_date');

-- The rejects by pipeline, table and reason
EXEC (N'CREATE OR ALTER VIEW vault_meta.reject_summary AS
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
GROUP BY rejected.pipeline, rejected.table_name, rejected.reason');

-- Where a delivery of feed lands
IF OBJECT_ID(N'landing.feed') IS NULL
BEGIN
  CREATE TABLE landing.feed (
    sale NVARCHAR(10),
    customer NVARCHAR(10),
    note NVARCHAR(MAX)
  );
END;

-- Hub vault.customer
IF OBJECT_ID(N'vault.customer') IS NULL
BEGIN
  CREATE TABLE vault.customer (
    hk_customer NCHAR(28) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    dv_load_date DATETIMEOFFSET(6) NOT NULL,
    dv_load_id NVARCHAR(20) NOT NULL,
    dv_record_source NVARCHAR(255) NOT NULL,
    customer NVARCHAR(10),
    PRIMARY KEY NONCLUSTERED (hk_customer)
  );
END;

-- The ghost row for NULL keys
INSERT INTO vault.customer (
  hk_customer,
  dv_load_date,
  dv_load_id,
  dv_record_source
)
SELECT
  N'0000000000000000000000000000',
  TODATETIMEOFFSET(CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)), '+00:00'),
  CAST(0 AS NVARCHAR(MAX)),
  N'SYSTEM'
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.customer
  WHERE hk_customer = N'0000000000000000000000000000'
);

-- The ghost row for unknown keys
INSERT INTO vault.customer (
  hk_customer,
  dv_load_date,
  dv_load_id,
  dv_record_source
)
SELECT
  N'ffffffffffffffffffffffffffff',
  TODATETIMEOFFSET(CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)), '+00:00'),
  CAST(0 AS NVARCHAR(MAX)),
  N'SYSTEM'
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.customer
  WHERE hk_customer = N'ffffffffffffffffffffffffffff'
);

-- Hub vault.sale
IF OBJECT_ID(N'vault.sale') IS NULL
BEGIN
  CREATE TABLE vault.sale (
    hk_sale NCHAR(28) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    dv_load_date DATETIMEOFFSET(6) NOT NULL,
    dv_load_id NVARCHAR(20) NOT NULL,
    dv_record_source NVARCHAR(255) NOT NULL,
    sale NVARCHAR(10),
    PRIMARY KEY NONCLUSTERED (hk_sale)
  );
END;

-- The ghost row for NULL keys
INSERT INTO vault.sale (
  hk_sale,
  dv_load_date,
  dv_load_id,
  dv_record_source
)
SELECT
  N'0000000000000000000000000000',
  TODATETIMEOFFSET(CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)), '+00:00'),
  CAST(0 AS NVARCHAR(MAX)),
  N'SYSTEM'
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.sale
  WHERE hk_sale = N'0000000000000000000000000000'
);

-- The ghost row for unknown keys
INSERT INTO vault.sale (
  hk_sale,
  dv_load_date,
  dv_load_id,
  dv_record_source
)
SELECT
  N'ffffffffffffffffffffffffffff',
  TODATETIMEOFFSET(CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)), '+00:00'),
  CAST(0 AS NVARCHAR(MAX)),
  N'SYSTEM'
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.sale
  WHERE hk_sale = N'ffffffffffffffffffffffffffff'
);

-- Link vault.bought
IF OBJECT_ID(N'vault.bought') IS NULL
BEGIN
  CREATE TABLE vault.bought (
    hk_bought NCHAR(28) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    hk_sale NCHAR(28) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    hk_customer NCHAR(28) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    dv_load_date DATETIMEOFFSET(6) NOT NULL,
    dv_load_id NVARCHAR(20) NOT NULL,
    dv_record_source NVARCHAR(255) NOT NULL,
    PRIMARY KEY NONCLUSTERED (hk_bought)
  );
END;

IF INDEXPROPERTY(OBJECT_ID(N'vault.bought'), N'bought_hk_sale_ix', 'IndexID') IS NULL
  CREATE INDEX bought_hk_sale_ix ON vault.bought (hk_sale);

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
  N'0000000000000000000000000000',
  N'0000000000000000000000000000',
  N'0000000000000000000000000000',
  TODATETIMEOFFSET(CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)), '+00:00'),
  CAST(0 AS NVARCHAR(MAX)),
  N'SYSTEM'
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.bought
  WHERE hk_bought = N'0000000000000000000000000000'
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
  N'ffffffffffffffffffffffffffff',
  N'ffffffffffffffffffffffffffff',
  N'ffffffffffffffffffffffffffff',
  TODATETIMEOFFSET(CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)), '+00:00'),
  CAST(0 AS NVARCHAR(MAX)),
  N'SYSTEM'
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.bought
  WHERE hk_bought = N'ffffffffffffffffffffffffffff'
);

-- Satellite vault.active
IF OBJECT_ID(N'vault.active') IS NULL
BEGIN
  CREATE TABLE vault.active (
    hk_bought NCHAR(28) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    dv_load_date DATETIMEOFFSET(6) NOT NULL,
    dv_load_id NVARCHAR(20) NOT NULL,
    dv_record_source NVARCHAR(255) NOT NULL,
    dv_is_deleted INTEGER NOT NULL,
    PRIMARY KEY NONCLUSTERED (hk_bought, dv_load_date)
  );
END;

-- The ghost row for NULL keys
INSERT INTO vault.active (
  hk_bought,
  dv_load_date,
  dv_load_id,
  dv_record_source,
  dv_is_deleted
)
SELECT
  N'0000000000000000000000000000',
  TODATETIMEOFFSET(CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)), '+00:00'),
  CAST(0 AS NVARCHAR(MAX)),
  N'SYSTEM',
  0
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.active
  WHERE hk_bought = N'0000000000000000000000000000'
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
  N'ffffffffffffffffffffffffffff',
  TODATETIMEOFFSET(CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)), '+00:00'),
  CAST(0 AS NVARCHAR(MAX)),
  N'SYSTEM',
  0
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.active
  WHERE hk_bought = N'ffffffffffffffffffffffffffff'
);

-- What holds now
EXEC (N'CREATE OR ALTER VIEW vault.active_current AS
SELECT
  stored.hk_bought,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.dv_is_deleted
FROM vault.active AS stored
WHERE stored.hk_bought NOT IN (N''0000000000000000000000000000'', N''ffffffffffffffffffffffffffff'')
  AND NOT EXISTS (
    SELECT 1
    FROM vault.active AS later
    WHERE later.hk_bought = stored.hk_bought
      AND later.dv_load_date > stored.dv_load_date
  )
  AND NOT (stored.dv_is_deleted = 1)');

-- Every version, valid from dv_valid_from up to but not including dv_valid_to
EXEC (N'CREATE OR ALTER VIEW vault.active_history AS
SELECT
  stored.hk_bought,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.dv_is_deleted,
  stored.dv_load_date AS dv_valid_from,
  coalesce(
    lead(stored.dv_load_date) OVER (PARTITION BY stored.hk_bought ORDER BY stored.dv_load_date),
    TODATETIMEOFFSET(CAST(N''9999-12-31 00:00:00'' AS DATETIME2(6)), ''+00:00'')
  ) AS dv_valid_to
FROM vault.active AS stored
WHERE stored.hk_bought NOT IN (N''0000000000000000000000000000'', N''ffffffffffffffffffffffffffff'')');

-- Satellite vault.notes
IF OBJECT_ID(N'vault.notes') IS NULL
BEGIN
  CREATE TABLE vault.notes (
    hk_sale NCHAR(28) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    hd_notes NCHAR(28) COLLATE Latin1_General_100_BIN2_UTF8 NOT NULL,
    dv_load_date DATETIMEOFFSET(6) NOT NULL,
    dv_load_id NVARCHAR(20) NOT NULL,
    dv_record_source NVARCHAR(255) NOT NULL,
    dv_is_deleted INTEGER NOT NULL,
    note NVARCHAR(MAX)
  );
END;

IF INDEXPROPERTY(OBJECT_ID(N'vault.notes'), N'notes_ix', 'IndexID') IS NULL
  CREATE INDEX notes_ix ON vault.notes (hk_sale, dv_load_date);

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
  N'0000000000000000000000000000',
  N'0000000000000000000000000000',
  TODATETIMEOFFSET(CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)), '+00:00'),
  CAST(0 AS NVARCHAR(MAX)),
  N'SYSTEM',
  0
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.notes
  WHERE hk_sale = N'0000000000000000000000000000'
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
  N'ffffffffffffffffffffffffffff',
  N'0000000000000000000000000000',
  TODATETIMEOFFSET(CAST(N'1900-01-01 00:00:00' AS DATETIME2(6)), '+00:00'),
  CAST(0 AS NVARCHAR(MAX)),
  N'SYSTEM',
  0
WHERE NOT EXISTS (
  SELECT 1
  FROM vault.notes
  WHERE hk_sale = N'ffffffffffffffffffffffffffff'
);

-- What holds now
EXEC (N'CREATE OR ALTER VIEW vault.notes_current AS
SELECT
  stored.hk_sale,
  stored.hd_notes,
  stored.dv_load_date,
  stored.dv_load_id,
  stored.dv_record_source,
  stored.dv_is_deleted,
  stored.note
FROM vault.notes AS stored
WHERE stored.hk_sale NOT IN (N''0000000000000000000000000000'', N''ffffffffffffffffffffffffffff'')
  AND NOT EXISTS (
    SELECT 1
    FROM vault.notes AS later
    WHERE later.hk_sale = stored.hk_sale
      AND later.dv_load_date > stored.dv_load_date
  )
  AND NOT (stored.dv_is_deleted = 1)');

-- Every version, valid from dv_valid_from up to but not including dv_valid_to
EXEC (N'CREATE OR ALTER VIEW vault.notes_history AS
WITH sets AS (
  SELECT
    stored.hk_sale,
    stored.dv_load_date,
    coalesce(
      lead(stored.dv_load_date) OVER (PARTITION BY stored.hk_sale ORDER BY stored.dv_load_date),
      TODATETIMEOFFSET(CAST(N''9999-12-31 00:00:00'' AS DATETIME2(6)), ''+00:00'')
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
WHERE stored.hk_sale NOT IN (N''0000000000000000000000000000'', N''ffffffffffffffffffffffffffff'')');

EXEC sys.sp_set_session_context N'vaultwright_load_date', N'2024-01-31 06:00:00';

-- Loads feed from landing.feed, for SQL Server. Written by Vaultwright.

SET XACT_ABORT, NOCOUNT, ANSI_WARNINGS, ANSI_NULLS, CONCAT_NULL_YIELDS_NULL ON;
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
DECLARE @lock INT;
BEGIN TRY
BEGIN TRANSACTION;

-- Wait for other loads of this stage and these histories, so that load dates stay in order
EXEC @lock = sys.sp_getapplock N'stage.feed_stage', 'Exclusive', 'Transaction', -1;
IF @lock < 0 THROW 50000, N'The load could not wait for another one. Run it again.', 1;
EXEC @lock = sys.sp_getapplock N'vault.active', 'Exclusive', 'Transaction', -1;
IF @lock < 0 THROW 50000, N'The load could not wait for another one. Run it again.', 1;
EXEC @lock = sys.sp_getapplock N'vault.notes', 'Exclusive', 'Transaction', -1;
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

-- Stage the delivery with its hashes
DROP TABLE IF EXISTS stage.feed_stage;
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
    CAST(vault_meta.upper_key(nullif(TRIM(CAST(sale AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), '')) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS sale_key,
    CAST(vault_meta.upper_key(nullif(TRIM(CAST(customer AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), '')) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS customer_key,
    CAST(note AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS note_value
  FROM xvw_delivery
)
SELECT
  CAST(CASE
    WHEN sale_key IS NULL THEN N'0000000000000000000000000000'
    ELSE vault_meta.base64(CONVERT(VARBINARY(MAX), LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA1', CAST(coalesce(replace(replace(CAST(sale_key AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N') + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)), 2))
  END AS NCHAR(28)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS hk_sale,
  CAST(CASE
    WHEN customer_key IS NULL THEN N'0000000000000000000000000000'
    ELSE vault_meta.base64(CONVERT(VARBINARY(MAX), LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA1', CAST(coalesce(replace(replace(CAST(customer_key AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N') + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)), 2))
  END AS NCHAR(28)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS hk_customer,
  CAST(CASE
    WHEN sale_key IS NULL AND customer_key IS NULL THEN N'0000000000000000000000000000'
    ELSE vault_meta.base64(CONVERT(VARBINARY(MAX), LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA1', CAST(concat_ws(
      N'|',
      coalesce(replace(replace(CAST(sale_key AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N'),
      coalesce(replace(replace(CAST(customer_key AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N')
    ) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)), 2))
  END AS NCHAR(28)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS hk_bought,
  LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA2_256', CAST(N'' + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS active_content,
  LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA1', CAST(coalesce(replace(replace(CAST(note_value AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N') + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS hd_notes,
  xvw_typed.*
INTO stage.feed_stage
FROM xvw_typed;

IF NOT EXISTS (
  SELECT 1
  FROM stage.feed_stage
)
  THROW 50000, N'The load of feed is stopped: the delivery is empty, and here absence means deletion. Nothing was changed.', 1;

-- active: the latest stored version of each key concerned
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
  (CASE WHEN link.hk_sale = N'0000000000000000000000000000' THEN N'\' + CAST(stored.xvw_key AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 ELSE coalesce(replace(replace(RTRIM(CAST(link.hk_sale AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), N'\', N'\\'), N'|', N'\|'), N'\N') END) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS xvw_driving_key,
  LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA2_256', CAST(N'' + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS xvw_hash
INTO #xvw_active_latest
FROM stored
JOIN vault.bought AS link
  ON link.hk_bought = stored.xvw_key
WHERE stored.xvw_load_date = stored.xvw_latest_date;

-- active: the keys whose rows differ from the latest
SELECT delivered.xvw_key
INTO #xvw_active_changed
FROM (
  SELECT
    hk_bought AS xvw_key,
    active_content AS xvw_hash,
    0 AS xvw_is_misfit,
    0 AS xvw_is_deleted
  FROM stage.feed_stage
  WHERE hk_bought <> N'0000000000000000000000000000'
) AS delivered
LEFT JOIN #xvw_active_latest AS latest
  ON latest.xvw_key = delivered.xvw_key
WHERE latest.xvw_key IS NULL
  OR latest.xvw_hash <> CAST(delivered.xvw_hash AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8
  OR latest.xvw_is_deleted + delivered.xvw_is_deleted + delivered.xvw_is_misfit > 0;

-- active: the active keys that the delivery lacks
SELECT *
INTO #xvw_active_absent
FROM (
  SELECT latest.xvw_key
  FROM #xvw_active_latest AS latest
  WHERE latest.xvw_is_deleted = 0
    AND EXISTS (
      SELECT 1
      FROM (
        SELECT
          hk_bought AS xvw_key,
          (CASE WHEN hk_sale = N'0000000000000000000000000000' THEN N'\' + CAST(hk_bought AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 ELSE coalesce(replace(replace(RTRIM(CAST(hk_sale AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8), N'\', N'\\'), N'|', N'\|'), N'\N') END) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS xvw_driving_key
        FROM stage.feed_stage
        WHERE hk_bought <> N'0000000000000000000000000000'
      ) AS delivered
      WHERE delivered.xvw_driving_key = latest.xvw_driving_key
    )
    AND NOT EXISTS (
      SELECT 1
      FROM (
        SELECT hk_bought AS xvw_key
        FROM stage.feed_stage
        WHERE hk_bought <> N'0000000000000000000000000000'
      ) AS delivered
      WHERE delivered.xvw_key = latest.xvw_key
    )
) AS united;

-- active: what to store and what to reject
WITH versions AS (
  -- The delivered versions
  SELECT
    xvw_key,
    CAST(min(xvw_hash) AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS xvw_hash,
    max(xvw_is_deleted) AS xvw_is_deleted,
    1 AS xvw_rows,
    CASE
      WHEN max(xvw_is_misfit) = 1 THEN N'Another row of this key does not fit'
      WHEN min(xvw_hash) <> max(xvw_hash) THEN N'Rows with this key have different content'
    END AS xvw_reason
  FROM (
    SELECT
      hk_bought AS xvw_key,
      active_content AS xvw_hash,
      0 AS xvw_is_misfit,
      0 AS xvw_is_deleted
    FROM stage.feed_stage
    WHERE hk_bought <> N'0000000000000000000000000000'
  ) AS delivered
  WHERE xvw_key IN (SELECT xvw_key FROM #xvw_active_changed)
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
    CAST(N'0000000000000000000000000000000000000000000000000000000000000000' AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8,
    1,
    1,
    NULL,
    0
  FROM #xvw_active_absent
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
  LEFT JOIN #xvw_active_latest AS latest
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
INTO #xvw_active_changes
FROM compared
WHERE xvw_is_change = 1 OR xvw_reason IS NOT NULL;

IF EXISTS (
  SELECT 1
  FROM #xvw_active_changes AS change
  WHERE change.xvw_is_change = 1
    AND change.xvw_latest_date >= TODATETIMEOFFSET((SELECT load_date FROM #xvw_run), '+00:00')
)
  THROW 50000, N'The load of feed is stopped: vault.active has rows that are not older than its load date. Give a later one.', 1;

-- notes: the latest stored version of each key concerned
WITH stored AS (
  SELECT
    stored.hk_sale AS xvw_key,
    stored.dv_load_date AS xvw_load_date,
    CASE WHEN stored.dv_is_deleted = 1 THEN 1 ELSE 0 END AS xvw_is_deleted,
    stored.dv_record_source AS xvw_record_source,
    stored.hd_notes,
    max(stored.dv_load_date) OVER (PARTITION BY stored.hk_sale) AS xvw_latest_date
  FROM vault.notes AS stored
  WHERE stored.hk_sale NOT IN (N'0000000000000000000000000000', N'ffffffffffffffffffffffffffff')
)
SELECT
  stored.xvw_key,
  stored.xvw_load_date,
  stored.xvw_is_deleted,
  stored.xvw_record_source,
  stored.hd_notes AS xvw_hash
INTO #xvw_notes_latest
FROM stored
WHERE stored.xvw_load_date = stored.xvw_latest_date
GROUP BY stored.xvw_key, stored.xvw_load_date, stored.xvw_is_deleted, stored.xvw_record_source, stored.hd_notes;

-- notes: the active keys that the delivery lacks
SELECT *
INTO #xvw_notes_absent
FROM (
  SELECT latest.xvw_key
  FROM #xvw_notes_latest AS latest
  WHERE latest.xvw_is_deleted = 0
    AND latest.xvw_record_source = N'feed' + N'' COLLATE Latin1_General_100_BIN2_UTF8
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
        WHERE coalesce(replace(replace(CAST(customer.customer AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N') + N'|' IN (
          SELECT coalesce(replace(replace(CAST(customer_key AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, N'\', N'\\'), N'|', N'\|'), N'\N') + N'|'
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
        WHERE hk_sale <> N'0000000000000000000000000000'
      ) AS delivered
      WHERE delivered.xvw_key = latest.xvw_key
    )
) AS united;

-- notes: what to store and what to reject
WITH versions AS (
  -- The delivered versions
  SELECT
    xvw_key,
    CAST(vault_meta.base64(CONVERT(VARBINARY(MAX), LOWER(CONVERT(NVARCHAR(64), HASHBYTES('SHA1', CAST((STRING_AGG(CAST(xvw_hash AS NVARCHAR(MAX)), N'|') WITHIN GROUP (ORDER BY xvw_hash)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))), 2)), 2)) AS NCHAR(28)) + N'' COLLATE Latin1_General_100_BIN2_UTF8 AS xvw_hash,
    max(xvw_is_deleted) AS xvw_is_deleted,
    count(*) AS xvw_rows,
    CASE
      WHEN max(xvw_is_misfit) = 1 THEN N'Another row of this key does not fit'
    END AS xvw_reason
  FROM (
    SELECT
      hk_sale AS xvw_key,
      hd_notes AS xvw_hash,
      0 AS xvw_is_misfit,
      0 AS xvw_is_deleted
    FROM stage.feed_stage
    WHERE hk_sale <> N'0000000000000000000000000000'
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
    CAST(N'0000000000000000000000000000' AS NCHAR(28)) + N'' COLLATE Latin1_General_100_BIN2_UTF8,
    1,
    1,
    NULL,
    0
  FROM #xvw_notes_absent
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
  LEFT JOIN #xvw_notes_latest AS latest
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
INTO #xvw_notes_changes
FROM compared
WHERE xvw_is_change = 1 OR xvw_reason IS NOT NULL;

IF EXISTS (
  SELECT 1
  FROM #xvw_notes_changes AS change
  WHERE change.xvw_is_change = 1
    AND change.xvw_latest_date >= TODATETIMEOFFSET((SELECT load_date FROM #xvw_run), '+00:00')
)
  THROW 50000, N'The load of feed is stopped: vault.notes has rows that are not older than its load date. Give a later one.', 1;

-- Wait for other loads of these hubs and links
EXEC @lock = sys.sp_getapplock N'vault.bought', 'Exclusive', 'Transaction', -1;
IF @lock < 0 THROW 50000, N'The load could not wait for another one. Run it again.', 1;
EXEC @lock = sys.sp_getapplock N'vault.customer', 'Exclusive', 'Transaction', -1;
IF @lock < 0 THROW 50000, N'The load could not wait for another one. Run it again.', 1;
EXEC @lock = sys.sp_getapplock N'vault.sale', 'Exclusive', 'Transaction', -1;
IF @lock < 0 THROW 50000, N'The load could not wait for another one. Run it again.', 1;

-- sale: the unseen keys
WITH delivered AS (
  SELECT
    hk_sale AS hk_sale,
    sale_key AS sale
  FROM stage.feed_stage
  WHERE hk_sale <> N'0000000000000000000000000000'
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
INTO #xvw_sale_new
FROM ranked
WHERE xvw_rank = 1;

-- customer: the unseen keys
WITH delivered AS (
  SELECT
    hk_customer AS hk_customer,
    customer_key AS customer
  FROM stage.feed_stage
  WHERE hk_customer <> N'0000000000000000000000000000'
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
INTO #xvw_customer_new
FROM ranked
WHERE xvw_rank = 1;

-- bought: the unseen keys
WITH delivered AS (
  SELECT
    hk_bought AS hk_bought,
    hk_sale AS hk_sale,
    hk_customer AS hk_customer
  FROM stage.feed_stage
  WHERE hk_bought <> N'0000000000000000000000000000'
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
INTO #xvw_bought_new
FROM ranked
WHERE xvw_rank = 1;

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
  TODATETIMEOFFSET((SELECT load_date FROM #xvw_run), '+00:00'),
  CAST((SELECT load_id FROM #xvw_run) AS NVARCHAR(MAX)),
  N'feed',
  new_keys.sale
FROM #xvw_sale_new AS new_keys;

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
  TODATETIMEOFFSET((SELECT load_date FROM #xvw_run), '+00:00'),
  CAST((SELECT load_id FROM #xvw_run) AS NVARCHAR(MAX)),
  N'feed',
  new_keys.customer
FROM #xvw_customer_new AS new_keys;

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
  TODATETIMEOFFSET((SELECT load_date FROM #xvw_run), '+00:00'),
  CAST((SELECT load_id FROM #xvw_run) AS NVARCHAR(MAX)),
  N'feed'
FROM #xvw_bought_new AS new_keys;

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
  TODATETIMEOFFSET((SELECT load_date FROM #xvw_run), '+00:00'),
  CAST((SELECT load_id FROM #xvw_run) AS NVARCHAR(MAX)),
  N'feed',
  0
FROM #xvw_active_changes AS change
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
  TODATETIMEOFFSET((SELECT load_date FROM #xvw_run), '+00:00'),
  CAST((SELECT load_id FROM #xvw_run) AS NVARCHAR(MAX)),
  N'feed',
  CASE WHEN change.xvw_is_deleted = 1 THEN 1 ELSE 0 END
FROM #xvw_active_changes AS change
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
  TODATETIMEOFFSET((SELECT load_date FROM #xvw_run), '+00:00'),
  CAST((SELECT load_id FROM #xvw_run) AS NVARCHAR(MAX)),
  N'feed',
  0,
  change.note
FROM (
  SELECT
    change.*,
    delivered.note
  FROM (
    SELECT
      hk_sale AS xvw_key,
      note_value AS note
    FROM stage.feed_stage
    WHERE hk_sale <> N'0000000000000000000000000000'
  ) AS delivered
  JOIN #xvw_notes_changes AS change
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
  TODATETIMEOFFSET((SELECT load_date FROM #xvw_run), '+00:00'),
  CAST((SELECT load_id FROM #xvw_run) AS NVARCHAR(MAX)),
  N'feed',
  CASE WHEN change.xvw_is_deleted = 1 THEN 1 ELSE 0 END
FROM #xvw_notes_changes AS change
WHERE change.xvw_is_change = 1
  AND change.xvw_is_delivered = 0;

-- Keep each row that could not be loaded
WITH xvw_judged AS (
  SELECT
    N'vault.active' AS xvw_table,
    CASE
      WHEN hk_bought = N'0000000000000000000000000000' THEN NULL
      ELSE xvw_change_1.xvw_reason
    END AS xvw_reason,
    xvw_staged.*
  FROM stage.feed_stage AS xvw_staged
  LEFT JOIN #xvw_active_changes AS xvw_change_1
    ON xvw_change_1.xvw_key = hk_bought
      AND xvw_change_1.xvw_reason IS NOT NULL
  UNION ALL
  SELECT
    N'vault.notes' AS xvw_table,
    CASE
      WHEN hk_sale = N'0000000000000000000000000000' THEN CASE WHEN note_value IS NOT NULL THEN N'The key is missing' END
      ELSE xvw_change_1.xvw_reason
    END AS xvw_reason,
    xvw_staged.*
  FROM stage.feed_stage AS xvw_staged
  LEFT JOIN #xvw_notes_changes AS xvw_change_1
    ON xvw_change_1.xvw_key = hk_sale
      AND xvw_change_1.xvw_reason IS NOT NULL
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
    N'"sale": ' + coalesce(N'"' + STRING_ESCAPE(CAST(sale AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null'),
    N'"customer": ' + coalesce(N'"' + STRING_ESCAPE(CAST(customer AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null'),
    N'"note": ' + coalesce(N'"' + STRING_ESCAPE(CAST(note AS NVARCHAR(MAX)) + N'' COLLATE Latin1_General_100_BIN2_UTF8, 'json') + N'"', N'null')
  ) + N'}'
FROM xvw_judged
WHERE xvw_reason IS NOT NULL;

-- Record the run
WITH counts AS (
  SELECT
    N'vault.sale' AS table_name,
    CAST((SELECT count(*) FROM #xvw_sale_new) AS BIGINT) AS rows_inserted
  UNION ALL
  SELECT
    N'vault.customer' AS table_name,
    CAST((SELECT count(*) FROM #xvw_customer_new) AS BIGINT) AS rows_inserted
  UNION ALL
  SELECT
    N'vault.bought' AS table_name,
    CAST((SELECT count(*) FROM #xvw_bought_new) AS BIGINT) AS rows_inserted
  UNION ALL
  SELECT
    N'vault.active' AS table_name,
    CAST((SELECT coalesce(sum(xvw_rows), 0) FROM #xvw_active_changes WHERE xvw_is_change = 1) AS BIGINT) AS rows_inserted
  UNION ALL
  SELECT
    N'vault.notes' AS table_name,
    CAST((SELECT coalesce(sum(xvw_rows), 0) FROM #xvw_notes_changes WHERE xvw_is_change = 1) AS BIGINT) AS rows_inserted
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
DROP TABLE #xvw_active_latest;
DROP TABLE #xvw_active_changed;
DROP TABLE #xvw_active_absent;
DROP TABLE #xvw_active_changes;
DROP TABLE #xvw_notes_latest;
DROP TABLE #xvw_notes_absent;
DROP TABLE #xvw_notes_changes;
DROP TABLE #xvw_sale_new;
DROP TABLE #xvw_customer_new;
DROP TABLE #xvw_bought_new;
DROP TABLE stage.feed_stage;

COMMIT TRANSACTION;
END TRY
BEGIN CATCH
  IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;
  THROW;
END CATCH;
