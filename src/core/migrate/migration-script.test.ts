import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ref } from '../../testing/dvpd-parts';
import { migrateTo, migrationOf } from '../../testing/migrating';
import {
  changeFeed,
  FEED_FIELDS,
  fullExtract,
  hubOf,
  itemPipeline,
  onEachEngine,
  pipelineOf,
  projectOf,
  salePipeline,
  TestVault,
} from '../../testing/test-vault';
import { renameColumn } from '../edits/columns';
import { chain } from '../edits/edit';
import { renameParentColumn } from '../edits/link-parents';
import { renameField, renameSource } from '../edits/sources';
import { moveToSchema, renameTable, setTableProperty } from '../edits/tables';
import { ALTERATIONS } from './alterations';

const COLOUR = { colour: 'VARCHAR(10)' };
const WITH_AGE = { ...COLOUR, age: 'INTEGER' };
const NO_HASH = { uses_diff_hash: false, diff_hash_column_name: undefined };

/** Rows from "a red, b -", with NULL as `-`. */
const rows = (text) =>
  text.split(', ').map((row) => row.split(' ').map((cell) => (cell === '-' ? null : cell)));

const shapeOf = (vault) =>
  vault.lines(`SELECT table_schema, table_name, column_name, data_type, character_maximum_length
    FROM information_schema.columns
    WHERE table_schema IN ('vault', 'core', 'landing', 'vault_meta') AND table_name NOT LIKE '%_old_%'
    ORDER BY 1, 2, 3`);

const keptTables = (vault) =>
  vault.column(
    `SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'info_old_%'`,
  );

onEachEngine((engine) => {
  const loaded = async (documents, ...deliveries) => {
    const vault = await TestVault.of(engine(), documents);
    await vault.loadEach(...deliveries.map(rows));
    return vault;
  };

  const commented = (table, colour, more = {}) =>
    itemPipeline(
      { colour: [{ field_type: 'TEXT', field_comment: colour }, 'info'], ...more },
      { table_comment: table },
    );

  it('writes the comments that are new, changed or gone', async () => {
    const vault = await loaded(commented('Facts', 'Old'), 'a red');
    const age = [{ field_type: 'INTEGER', field_comment: 'In years' }, 'info'];
    await migrateTo(vault, projectOf(commented(undefined, "It's new", { age })), { ddl: false });
    const comments =
      engine().dialect === 'duckdb'
        ? `SELECT table_name, comment FROM duckdb_columns() WHERE NOT internal
           UNION ALL SELECT table_name, comment FROM duckdb_tables()`
        : 'SELECT relname, description FROM pg_description JOIN pg_class ON oid = objoid';
    expect(
      await vault.lines(`SELECT * FROM (${comments}) AS t (name, comment)
        WHERE name IN ('info', 'feed') AND comment IS NOT NULL ORDER BY 1, 2`),
    ).toEqual(['feed In years', "feed It's new", 'info In years', "info It's new"]);
  });

  it('lets a full extract go on deleting the keys that it loaded under its old record source', async () => {
    const from = (record_source_name_expression, more = {}) =>
      itemPipeline(COLOUR, {}, { ...fullExtract('info'), record_source_name_expression, ...more });
    const vault = await loaded(from('erp'), 'a red, b blue');
    const forgetful = migrationOf(projectOf(from('erp')), projectOf(from('erp.items')));
    expect(forgetful.refusals).toEqual([expect.stringContaining('xvw_former_record_sources')]);
    await migrateTo(vault, projectOf(from('erp.items', { xvw_former_record_sources: ['erp'] })));
    await vault.load(rows('a red'));
    expect(
      await vault.column("SELECT colour || ' ' || dv_record_source FROM vault.info_current"),
    ).toEqual(['red erp']);
  });

  it('leaves the views alone for a comment', () => {
    const [before, after] = ['Old', 'New'].map((each) => projectOf(commented(each, 'Same')));
    const { script } = migrationOf(before, after, engine().dialect);
    expect(script).toContain('vault.info (additive): Its comment changes.');
    expect(script).not.toContain('VIEW');
  });

  it('keeps the grants on views', async ({ skip }) => {
    skip(engine().dialect === 'duckdb', 'DuckDB has no grants');
    const vault = await loaded(itemPipeline(COLOUR), 'a red');
    await engine().run(`CREATE ROLE "Read er";
      GRANT SELECT ON vault.info_history TO "Read er" WITH GRANT OPTION;
      GRANT SELECT ON vault.info_current TO PUBLIC`);
    await migrateTo(vault, projectOf(itemPipeline({ colour: 'TEXT', age: 'INTEGER' })));
    expect(
      await vault.lines(`SELECT table_name, grantee, privilege_type, is_grantable
        FROM information_schema.table_privileges
        WHERE table_schema = 'vault' AND grantee <> current_user ORDER BY 1`),
    ).toEqual(['info_current PUBLIC SELECT NO', 'info_history Read er SELECT YES']);
  });

  describe('a satellite that gains a column', () => {
    it.each([
      ['plain', {}],
      ['end-dated', { is_enddated: true }],
      ['hashless', NO_HASH],
    ])('gets no false version when it is %s', async (_, settings) => {
      const model = (types) => itemPipeline(types, settings, fullExtract('info'));
      const vault = await loaded(model(COLOUR), 'a red, b red, c red', 'a blue, b red');
      await migrateTo(vault, projectOf(model(WITH_AGE)));
      await vault.load(rows('a blue -, b red 7'));
      expect((await vault.versions()).join()).toBe('a red,a blue,b red,b red,c red,c deleted');
      expect(await vault.column('SELECT age FROM vault.info_current ORDER BY 1')).toEqual([
        '7',
        null,
      ]);
    });

    it('keeps each set of a multi-active one', async () => {
      const settings = { is_multiactive: true, is_enddated: true };
      const delivery = 'a red, a red, a blue, b red';
      const vault = await loaded(itemPipeline(COLOUR, settings), 'a red', delivery);
      await migrateTo(vault, projectOf(itemPipeline(WITH_AGE, settings)));
      await vault.load(rows('a blue -, a red -, a red -, b red 1'));
      expect((await vault.versions()).join()).toBe('a red,a blue,a red,a red,b red,b red');
    });

    it('still knows the content of older versions', async () => {
      const settings = { compare_criteria: 'key+data' };
      const vault = await loaded(itemPipeline(COLOUR, settings), 'a red', 'a blue');
      await migrateTo(vault, projectOf(itemPipeline(WITH_AGE, settings)));
      await vault.load(rows('a red -'));
      expect(await vault.versions()).toEqual(['a red', 'a blue']);
    });

    it.each([
      ['with', {}, {}],
      ['without', NO_HASH, NO_HASH],
      ['gaining', NO_HASH, {}],
      ['losing', {}, NO_HASH],
    ])('skips a repeated change feed, %s a diff hash', async (_, before, after) => {
      const feed = (more, settings, seq) =>
        itemPipeline(
          { ...COLOUR, ...FEED_FIELDS, seq: [seq], ...more },
          settings,
          changeFeed('info'),
        );
      const delivery = 'a red 1 I, a blue 2 U, b red 3 I, b red 4 D';
      const vault = await loaded(feed({}, before, 'INTEGER'), delivery);
      await migrateTo(vault, projectOf(feed({ age: 'INTEGER' }, after, 'BIGINT')));
      await vault.load(rows(`${delivery}, a blue 5000000000 U`).map((row) => [...row, null]));
      expect((await vault.versions()).join()).toBe('a red,a blue,b red,b deleted');
      expect(await vault.rejects()).toEqual([]);
    });
  });

  it('hashes a reference table as a fresh load would', async () => {
    const codes = (more) =>
      pipelineOf({ code: ['VARCHAR(5)', 'codes'], ...more }, [
        ref('codes', { is_enddated: true, diff_hash_column_name: 'hd' }),
      ]);
    const wider = codes({ label: ['TEXT', 'codes'] });
    const content = 'SELECT code, hd FROM vault.codes ORDER BY 1';
    const expected = await (await loaded(wider, 'a -, b -')).lines(content);
    const vault = await loaded(codes({}), 'a, b');
    await migrateTo(vault, projectOf(wider));
    await vault.load(rows('a -, b -'));
    expect(await vault.lines(content)).toEqual(expected);
  });

  it('widens columns and keys, and ends with the tables of a fresh vault', async () => {
    const model = (id, types) =>
      itemPipeline({
        id: [id, 'item'],
        ...Object.fromEntries(types.split(' ').map((type, at) => [`c${at}`, type])),
      });
    const wider = model(
      'VARCHAR(20)',
      'TEXT BIGINT DECIMAL(12,4) TIMESTAMP DOUBLE VARCHAR(9) DATE',
    );
    const expected = await shapeOf(await TestVault.of(engine(), wider));
    const row = '7 ab 5 1.50 2024-02-03 0.1 x';
    const vault = await loaded(
      model('INTEGER', 'VARCHAR(2) INTEGER DECIMAL(5,2) DATE REAL CHAR(3)'),
      row,
    );
    await migrateTo(vault, projectOf(wider), { ddl: false });
    expect(await shapeOf(vault)).toEqual(expected);
    await vault.load(rows(`${row} -, x8 longer 5000000000 1.2345 2024-02-03T10:00 0.1 x -`));
    expect(
      await vault.lines(
        'SELECT id, c0 FROM vault.info_history JOIN vault.item USING (hk_item) ORDER BY 1',
      ),
    ).toEqual(['7 ab', 'x8 longer']);
  });

  it('keeps a column that is no longer loaded, and takes it up again in its own type only', async () => {
    const vault = await loaded(itemPipeline(WITH_AGE), 'a red 7');
    await migrateTo(vault, projectOf(itemPipeline(COLOUR)));
    expect(await vault.lines('SELECT * FROM landing.feed')).toEqual(['a red']);
    await vault.load(rows('a red'));
    await expect(
      migrateTo(vault, projectOf(itemPipeline({ ...COLOUR, age: 'DATE' }))),
    ).rejects.toThrow('vault.info.age is left from an earlier model');
    await migrateTo(vault, projectOf(itemPipeline({ age: 'INTEGER', ...COLOUR })));
    await vault.load(rows('a 7 red'));
    expect(await vault.lines('SELECT colour, age FROM vault.info_history')).toEqual(['red 7']);
  });

  it('adds a column of every type', async () => {
    const types =
      'CHAR(2) VARCHAR(3) TEXT SMALLINT BIGINT DECIMAL DECIMAL(9,2) REAL DOUBLE BOOLEAN DATE TIME TIMESTAMP(3) TIMESTAMP(9) TIMESTAMPTZ BINARY(4) UUID JSON'.split(
        ' ',
      );
    const vault = await loaded(itemPipeline(), 'a red');
    const added = Object.fromEntries(types.map((type, at) => [`c${at}`, type]));
    await migrateTo(vault, projectOf(itemPipeline({ ...COLOUR, ...added })));
    await vault.load([['a', 'red', ...types.map(() => null)]]);
    expect(await vault.versions()).toEqual(['a red']);
  });

  it('gives stored versions end dates, a flag and another hash function', async () => {
    const vault = await loaded(
      itemPipeline(COLOUR, { has_deletion_flag: false }),
      'a red',
      'a blue',
    );
    const model = itemPipeline(COLOUR, { is_enddated: true });
    const profile = { diff_hash_function: 'sha-256', diff_hash_column_type: 'CHAR(64)' };
    await migrateTo(vault, projectOf(model, profile));
    await vault.load(rows('a blue'));
    await migrateTo(
      vault,
      projectOf(model, { ...profile, far_future_timestamp: '2999-01-01 00:00:00' }),
    );
    expect(
      await vault.lines(
        'SELECT colour, CAST(dv_valid_to AS DATE) FROM vault.info_history ORDER BY 2',
      ),
    ).toEqual(['red 2024-01-02', 'blue 2999-01-01']);
    expect(await vault.column('SELECT DISTINCT length(hd_info) FROM vault.info')).toEqual(['64']);
  });

  it('end-dates the versions of a change feed whose load dates have a zone', async () => {
    const profile = {
      load_date_column_type: 'TIMESTAMPTZ',
      load_enddate_column_type: 'TIMESTAMPTZ',
    };
    const model = (settings) =>
      itemPipeline({ ...COLOUR, ...FEED_FIELDS }, settings, changeFeed('info'));
    const vault = await TestVault.of(engine(), model({}), profile);
    await vault.load(rows('a red 1 I, a blue 2 U'));
    await migrateTo(vault, projectOf(model({ is_enddated: true }), profile));
    await vault.load(rows('a green 3 U'));
    expect(await vault.column('SELECT colour FROM vault.info_current')).toEqual(['green']);
  });

  it('follows renames, with the progress of a feed and the load log', async () => {
    const delivery = 'a red 7 1 I, a blue 7 2 U';
    const model = itemPipeline({ ...WITH_AGE, ...FEED_FIELDS }, {}, changeFeed('info'));
    const before = projectOf(model);
    const after = chain(
      renameColumn('vault.info', 'AGE', 'years'),
      renameTable('vault.info', 'facts'),
      moveToSchema('vault.facts', 'core'),
      renameColumn('core.facts', 'COLOUR', 'age'),
      renameColumn('vault.item', 'ID', 'item_no'),
      setTableProperty('vault.item', 'hub_key_column_name', 'item_key'),
      renameField('0.dvpd.json', 'seq', 'lsn'),
      renameSource('0.dvpd.json', 'Stock'),
    )(before);
    const expected = await shapeOf(await TestVault.open(engine(), after));
    const vault = await loaded(model, delivery);
    await migrateTo(vault, after, { ddl: false });
    expect(await shapeOf(vault)).toEqual(expected);
    await expect(vault.load(rows(delivery), { date: '2024-01-01' })).rejects.toThrow(
      'not after the last',
    );
    await vault.load(rows(delivery));
    expect(
      await vault.lines(`SELECT item_no, age, years FROM core.facts_history
        JOIN vault.item USING (item_key) ORDER BY dv_valid_from`),
    ).toEqual(['a red 7', 'a blue 7']);
    expect(
      await vault.lines('SELECT DISTINCT pipeline, table_name FROM vault_meta.loads ORDER BY 2'),
    ).toEqual(['Stock core.facts', 'Stock vault.item']);
  });

  it('lets two tables swap names, and goes back again', async () => {
    const vault = await loaded(salePipeline(), '1 ann', '1 bob');
    const [before, ranges] = [vault.project, await vault.ranges()];
    await migrateTo(
      vault,
      chain(
        renameTable('vault.sale', 'other'),
        renameParentColumn('vault.bought', 0, 'hk_order'),
        renameTable('vault.customer', 'sale'),
        renameTable('vault.other', 'customer'),
      )(before),
    );
    await vault.load(rows('1 bob'));
    expect(
      await vault.column('SELECT customer FROM vault.sale WHERE dv_load_id > 0 ORDER BY 1'),
    ).toEqual(['ann', 'bob']);
    await migrateTo(vault, before);
    expect(await vault.ranges()).toEqual(ranges);
  });

  it('copies a table that the database cannot alter, and keeps the original', async () => {
    const { dialect } = engine();
    const limited = { ...ALTERATIONS[dialect], renameColumn: undefined };
    const spy = vi.spyOn(ALTERATIONS, dialect, 'get').mockReturnValue(limited);
    onTestFinished(() => spy.mockRestore());
    const model = (types) => itemPipeline(types, { is_multiactive: true }, fullExtract('info'));
    const vault = await loaded(model(COLOUR), 'a red, b red', 'a red, a blue');
    const history = await vault.versions();
    const rename = renameColumn('vault.info', 'COLOUR', 'hue');
    await migrateTo(vault, rename(projectOf(model(WITH_AGE))), { ddl: false });
    await vault.load(rows('a red -, a blue -'));
    await migrateTo(vault, projectOf(model(WITH_AGE)));
    await vault.load(rows('a red -, a blue -'));
    expect(await vault.versions()).toEqual(history);
    expect(await keptTables(vault)).toHaveLength(2);
  });

  it('creates new tables and keeps those that are gone', async () => {
    const vault = await loaded(itemPipeline(), 'a red');
    const shops = pipelineOf({ shop: ['REAL', 'shop'] }, [hubOf('shop')], {
      pipeline_name: 'shops',
    });
    await migrateTo(vault, projectOf(shops), { ddl: false });
    await vault.load(rows('1.5'));
    expect(await vault.versions()).toEqual(['a red']);
    expect(await vault.column('SELECT count(*) FROM vault.shop')).toEqual(['3']);
  });

  describe('a table that comes back', () => {
    const shops = pipelineOf({ shop: ['TEXT', 'shop'] }, [hubOf('shop')], {
      pipeline_name: 'shops',
    });
    const removed = async (model) => {
      const vault = await loaded(model, 'a red');
      await migrateTo(vault, projectOf(shops));
      return vault;
    };
    const ruled = [{ field_type: 'VARCHAR(10)', xvw_hard_rule: "'x' || id" }, 'item'];

    it('goes on with its history where its layout is the same', async () => {
      const vault = await removed(itemPipeline());
      await migrateTo(vault, projectOf(itemPipeline()));
      await vault.loadEach(rows('a red'), rows('a blue'));
      expect(await vault.versions()).toEqual(['a red', 'a blue']);
    });

    it.each([
      ['another key hash', itemPipeline(), { xvw_key_case: 'upper' }],
      ['another rule for its key', itemPipeline({ id: ruled, ...COLOUR })],
      ['another diff hash', itemPipeline(), { xvw_trim_content: true }],
      ['a wider column', itemPipeline({ colour: 'TEXT' })],
      ['sets of rows', itemPipeline(COLOUR, { is_multiactive: true })],
    ])('stops the script where it has %s', async (_, model, profile) => {
      const vault = await removed(itemPipeline());
      await expect(
        migrateTo(vault, projectOf(model, profile), { successors: true }),
      ).rejects.toThrow(/the database has vault\.\w+ already/);
    });

    it('is known by its last layout, and made anew once it is out of the way', async () => {
      const vault = await loaded(itemPipeline(), 'a red');
      for (const model of [shops, itemPipeline(), itemPipeline(WITH_AGE), shops])
        await migrateTo(vault, projectOf(model));
      await expect(migrateTo(vault, projectOf(itemPipeline()))).rejects.toThrow(
        'vault.info already',
      );
      await engine().run(`DROP VIEW vault.info_current; DROP VIEW vault.info_history;
        ALTER TABLE vault.info RENAME TO earlier; ALTER TABLE landing.feed RENAME TO earlier`);
      await migrateTo(vault, projectOf(itemPipeline()));
      await vault.load(rows('a blue'));
      expect(await vault.versions()).toEqual(['a blue']);
    });

    it('stops the script where no migration saw it go', async () => {
      const vault = await loaded(itemPipeline(), 'a red');
      const { script } = migrationOf(projectOf(shops), projectOf(itemPipeline()), engine().dialect);
      await expect(engine().run(script)).rejects.toThrow('vault.item already');
      expect(await vault.versions()).toEqual(['a red']);
    });
  });

  it('begins successors beside the old tables when a key changes', async () => {
    const vault = await loaded(itemPipeline(), 'a red');
    const model = itemPipeline({ ...COLOUR, shop: ['TEXT', 'item'] });
    await migrateTo(vault, projectOf(model), { successors: true, ddl: false });
    await vault.load(rows('a blue north'));
    expect(await vault.versions()).toEqual(['a blue']);
    const [kept] = await keptTables(vault);
    expect(await vault.column(`SELECT colour FROM vault.${kept} WHERE dv_load_id > 0`)).toEqual([
      'red',
    ]);
  });
});
