// One small schema for each database, written the way that its own tools write it.

const POSTGRES_DUMP = String.raw`-- PostgreSQL database dump
\restrict it's
SET client_encoding = 'UTF8';
CREATE DOMAIN shop.postcode AS character varying(8) CHECK (VALUE <> '');
CREATE TYPE shop.mood AS ENUM ('calm', 'cross');
CREATE FUNCTION shop.tidy() RETURNS void AS $body$
BEGIN
  CREATE TABLE decoy (id int); -- $$ isn't the end
END $body$ LANGUAGE plpgsql;
/* outer /* CREATE TABLE inner_decoy (id int); */ still a comment */
CREATE TABLE shop.customer (
    id bigint NOT NULL,
    "Full ""Name""" character varying(80) DEFAULT 'a,b)'::text,
    zip shop.postcode,
    mood shop.mood,
    tags text[] DEFAULT ARRAY['x', 'y'],
    key text,
    seen timestamp(3) with time zone
);
CREATE TABLE shop.sale (
    id integer NOT NULL,
    customer_id bigint,
    net numeric(9,2),
    gross numeric GENERATED ALWAYS AS (net * 1.19) STORED
) PARTITION BY RANGE (id);
CREATE TABLE shop.sale_old (id integer NOT NULL, customer_id bigint, net numeric(9,2), gross numeric);
CREATE TABLE shop.sale_new PARTITION OF shop.sale FOR VALUES FROM (10) TO (20);
ALTER TABLE ONLY shop.sale ATTACH PARTITION shop.sale_old FOR VALUES FROM (0) TO (10);
COMMENT ON TABLE shop.customer IS 'People who buy';
COMMENT ON COLUMN shop.customer.zip IS E'It\'s local';
COPY shop.customer (id, key) FROM stdin;
1	O'Neil; CREATE TABLE data_decoy (id int);
\.
ALTER TABLE ONLY shop.customer ADD CONSTRAINT customer_pkey PRIMARY KEY (id);
CREATE UNIQUE INDEX by_key ON shop.customer USING btree (key);
CREATE UNIQUE INDEX by_lower ON shop.customer (lower(key));
CREATE UNIQUE INDEX by_zip ON shop.customer (zip) WHERE mood = 'calm';
ALTER TABLE shop.sale_old ADD FOREIGN KEY (customer_id) REFERENCES shop.customer;
ALTER TABLE shop.sale_new ADD FOREIGN KEY (customer_id) REFERENCES shop.customer(id) ON DELETE SET NULL;
`;

const SQL_SERVER_SCRIPT = String.raw`:setvar Folder "C:\it's\"
CREATE TYPE [dbo].[Label] FROM nvarchar(50) NOT NULL
GO
CREATE PROCEDURE dbo.Tidy AS
  SELECT 1;
  CREATE TABLE dbo.Decoy (Id int);
GO
IF OBJECT_ID(N'Sales.Order') IS NULL
BEGIN
CREATE TABLE [Sales].[Order] (
  [Id] [int] IDENTITY(1,1) NOT NULL,
  [Na]]me] [dbo].[Label],
  [Price] money, [Count] tinyint, [Note] nvarchar(max), [Version] timestamp, [At] datetime2,
  [Total] AS ISNULL([Price] * [Count], 0.0) PERSISTED NOT NULL,
  [Code] AS (CONVERT(varchar(12), [Id])),
  [Shown] AS N'#' + [Note],
  CONSTRAINT [PK_Order] PRIMARY KEY CLUSTERED ([Id] ASC) WITH (PAD_INDEX = OFF) ON [PRIMARY],
) ON [PRIMARY]
END
CREATE TABLE Sales.Line (OrderId int NOT NULL, Nr smallint NOT NULL, INDEX ByNr (Nr))
CREATE TABLE #Scratch (Id int)
ALTER TABLE Sales.Line WITH CHECK ADD CONSTRAINT PK_Line PRIMARY KEY (OrderId, Nr),
  CONSTRAINT FK_Line FOREIGN KEY (orderid) REFERENCES [Sales].[Order] ([ID])
ALTER TABLE Sales.Line ADD DEFAULT (1) FOR Nr
EXEC sys.sp_addextendedproperty @name = N'MS_Description', @value = N'Net, in euros',
  @level0type = N'SCHEMA', @level0name = N'Sales', @level1type = N'TABLE', @level1name = N'Order',
  @level2type = N'COLUMN', @level2name = N'Price'
GO
`;

const MYSQL_DUMP = `-- MySQL dump 10.13
/*!40101 SET NAMES utf8mb4 */;
# it's a comment
DROP TABLE IF EXISTS \`post\`;
CREATE TABLE \`post\` (
  \`id\` int(10) unsigned NOT NULL AUTO_INCREMENT,
  \`author\` bigint unsigned COMMENT 'Who\\'s to blame',
  \`state\` enum('new','old, but good') CHARACTER SET utf8mb4,
  \`body\` mediumtext, \`flag\` bit(1), \`score\` decimal,
  PRIMARY KEY (\`id\`), UNIQUE KEY \`by_body\` (\`body\`(40)), KEY \`by_author\` (\`author\`),
  FULLTEXT KEY \`words\` (\`body\`),
  CONSTRAINT \`fk\` FOREIGN KEY (\`author\`) REFERENCES \`user\` (\`id\`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COMMENT='What was said';
INSERT INTO \`post\` VALUES (1,1,'new','a\\'); CREATE TABLE decoy (id int);',1,1);
INSERT INTO \`post\` VALUES (2,1,'new',"b'",1,1);
DELIMITER $$
CREATE DEFINER=\`root\`@\`%\` PROCEDURE tidy() BEGIN SELECT 1; CREATE TABLE decoy (id int); END$$
DELIMITER ;
CREATE TABLE \`user\` (\`id\` bigint unsigned PRIMARY KEY);
`;

const ORACLE_SCRIPT = `SET ECHO OFF
PROMPT It's starting
CREATE TABLE "HR"."STAFF" (
  "ID" NUMBER(*,0) NOT NULL ENABLE, "NAME" VARCHAR2(40 CHAR) DEFAULT q'[it's]', "HIRED" DATE,
  "PAY" NUMBER(5,-2), "ANY" NUMBER, "BOSS" INTEGER CONSTRAINT boss_fk REFERENCES staff,
  "TERM" INTERVAL YEAR(2) TO MONTH, "SEEN" TIMESTAMP(6) WITH LOCAL TIME ZONE
) PCTFREE 10 STORAGE(INITIAL 65536) TABLESPACE "USERS";
CREATE OR REPLACE PACKAGE BODY tidy AS
  PROCEDURE run IS BEGIN NULL; END;
  PROCEDURE more IS BEGIN EXECUTE IMMEDIATE 'CREATE TABLE decoy (id NUMBER)'; END;
END;
/
ALTER TABLE staff ADD (CONSTRAINT staff_pk PRIMARY KEY (id), photo LONG RAW);
ALTER TABLE staff MODIFY ("NAME" NOT NULL ENABLE);
`;

const SNOWFLAKE_DDL = `create or replace schema RAW;
// it's a comment
create or replace TRANSIENT TABLE EVENT cluster by (AT)(
  ID NUMBER(38,0) NOT NULL autoincrement start 1 increment 1 noorder,
  KIND VARCHAR(16777216) COMMENT 'What happened', N INT, AT TIMESTAMP_NTZ(9), BODY VARIANT,
  primary key (ID)
)COMMENT='All events';
create or replace procedure TIDY() returns string language javascript as $$ run("CREATE TABLE x (y int);"); $$;
create or replace schema MART;
create or replace TABLE EVENT (ID NUMBER, foreign key (ID) references DB.RAW.EVENT(ID));
`;

export const SCRIPTS = {
  postgres: POSTGRES_DUMP,
  sqlserver: SQL_SERVER_SCRIPT,
  mysql: MYSQL_DUMP,
  oracle: ORACLE_SCRIPT,
  snowflake: SNOWFLAKE_DDL,
} as const;
