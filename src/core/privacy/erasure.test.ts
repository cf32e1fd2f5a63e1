import { expect, it } from 'vitest';
import {
  erase,
  everything,
  expectErased,
  holding,
  KEPT,
  personal,
  tablesWith,
} from '../../testing/erasing';
import { NATURAL, SEQUENCE } from '../../testing/key-mode-models';
import { migrateTo, withNoteOf } from '../../testing/migrating';
import { queryPipeline } from '../../testing/staging-models';
import {
  changeFeed,
  FEED_FIELDS,
  fullExtract,
  hubOf,
  itemPipeline,
  linkOf,
  onEachEngine,
  pipelineOf,
  projectOf,
  satelliteOf,
  TestVault,
} from '../../testing/test-vault';
import { setValue } from '../edits/edit';
import { separatePersonal, setDependent } from '../edits/personal';
import { deleteFields, renameField, renameSource } from '../edits/sources';
import { deleteTables, moveToSchema, renameTable, setTableProperty } from '../edits/tables';
import { removeColumns } from '../edits/unmap';
import { projectScripts, setLoadDate } from '../generate/scripts';
import { replayScript } from '../staging/replay-scripts';
import { erasure } from './erasure-script';

const asRole = (table, column, role) => ({
  table_name: table,
  column_name: column,
  relation_names: [role],
});

const CALLS = pipelineOf(
  {
    id: ['TEXT', 'person'],
    name: [personal(), 'info'],
    callee: ['TEXT', asRole('person', 'id', 'callee')],
    callee_name: [personal(), asRole('info', 'name', 'callee')],
    note: [personal(), { table_name: 'talk', relation_names: ['*'] }],
    passport: [personal()],
    minutes: ['TEXT', { table_name: 'talk', column_type: 'INTEGER', relation_names: ['*'] }],
  },
  [
    hubOf('person'),
    satelliteOf('info', 'person'),
    linkOf('call', ['person', { table_name: 'person', relation_name: 'callee' }]),
    satelliteOf('talk', 'call'),
  ],
  KEPT,
);

onEachEngine((engine) => {
  it('leaves no value or hash of the person, touches nobody else, and the next load goes on', async () => {
    const columns = {
      name: [personal('VARCHAR(40)'), 'info'],
      size: ['TEXT', { table_name: 'info', column_type: 'INTEGER' }],
    };
    const vault = await TestVault.of(
      engine(),
      itemPipeline(columns, { is_enddated: true }, { ...fullExtract('info'), ...KEPT }),
    );
    const keys = ['1', `a'"\\%_\t`];
    const others = ['10', '01', `a'"\\xy\t`, `A'"\\%_\t`].map((id) => [id, `other "id": "1"`, 1]);
    await vault.loadEach(
      [...others, ...keys.map((id) => [id, 'SECRET one', 1])],
      [
        ...others,
        ['10', 'other', 'x'],
        ...keys.flatMap((id) => [
          [` ${id} `, 'SECRET "2"\\', 2],
          [id, 'SECRET 3', 'x'],
        ]),
      ],
      [...others, ...keys.map((id) => [`${id} `, 'SECRET 4', 4])],
    );
    const hashes = await vault.column(`SELECT hd_info FROM vault.info WHERE name LIKE 'SECRET%'`);
    await erase(vault, 'item', keys[1]);
    const { before, after } = await expectErased(vault, 'item', ' 1');
    expect(tablesWith(before, 'SECRET')).toEqual([
      'landing.feed',
      'persistent_stage.feed',
      'vault.info',
      'vault_meta.rejects',
    ]);
    expect(hashes.flatMap((hash) => holding(after, hash))).toEqual([]);
    expect(
      (await vault.column('SELECT row_values FROM vault_meta.rejects')).map(JSON.parse),
    ).toContainEqual({ id: '1', name: null, size: 'x' });

    await vault.load([...others, ['1', null, 4], [keys[1], 'back again', 4]]);
    expect(
      await vault.lines(`SELECT name FROM vault.info WHERE dv_load_date > '2024-01-03'`),
    ).toEqual(['back again']);
  });

  it('tells apart two people in one row, and a rebuild does not bring the values back', async () => {
    const vault = await TestVault.of(engine(), CALLS);
    await vault.load([
      ['1', 'SECRET', '2', 'Ben', 'SECRET note', 'SECRET pass', 5],
      ['3', 'Cy', '1', 'SECRET', 'SECRET note', null, 'x'],
      ['2', 'Ben', '3', 'Cy', 'other', 'other', 7],
    ]);
    await expectErased(vault, 'person', '1');
    expect(await vault.lines('SELECT name, callee_name FROM landing.feed ORDER BY id')).toEqual([
      '- Ben',
      'Ben Cy',
      'Cy -',
    ]);
    expect(await vault.column('SELECT row_values FROM vault_meta.rejects')).toEqual([
      expect.stringContaining('"name": "Cy"'),
    ]);

    await engine().run(`DELETE FROM vault.info; DELETE FROM vault.talk; DELETE FROM vault_meta.loads;
      ${setLoadDate(engine().dialect, '2024-01-01')}`);
    await engine().run(replayScript(vault.project.vault.pipelines[0], engine().dialect));
    expect(await vault.column('SELECT name FROM vault.info ORDER BY 1')).toEqual([
      'Ben',
      'Cy',
      null,
    ]);
    expect(holding(await everything(vault), 'SECRET')).toEqual([]);
  });

  it('finds a composite key before its hard rule, its case and its type', async () => {
    const document = pipelineOf(
      {
        shop: [{ field_type: 'TEXT', xvw_hard_rule: `'s-' || shop` }, 'item'],
        no: ['TEXT', { table_name: 'item', column_type: 'INTEGER' }],
        given: [personal()],
        greeting: [
          { field_type: 'TEXT', xvw_is_computed: true, xvw_hard_rule: `'Dear ' || given` },
          'info',
        ],
      },
      [hubOf('item'), satelliteOf('info', 'item', { is_multiactive: true })],
    );
    const vault = await TestVault.of(engine(), document, { xvw_key_case: 'upper' });
    await vault.load([
      ['a', '007', 'SECRET 1'],
      ['A', ' 7.0', 'SECRET 2'],
      ['b', 7, 'other'],
      ['a', 70, 'other'],
      ['a', 'x', 'other'],
    ]);
    await erase(vault, 'item', '', 's-a');
    await expectErased(vault, 'item', '7', 's-a');
    await vault.load([
      ['a', 7, null],
      ['a', 7, null],
    ]);
    expect(
      await vault.column('SELECT rows_inserted FROM vault_meta.load_metrics ORDER BY load_id'),
    ).toEqual(['7', '0']);
  });

  it.each([[true], [false]])(
    'keeps a change feed in step, with a diff hash: %s',
    async (hasHash) => {
      const document = itemPipeline(
        { name: [personal(), 'info'], ...FEED_FIELDS },
        hasHash ? {} : { uses_diff_hash: false, diff_hash_column_name: undefined },
        changeFeed('info'),
      );
      const vault = await TestVault.of(engine(), document);
      const feed = (name) => [
        ['1', name && `${name} 1`, 1, 'I'],
        ['1', name && `${name} 2`, 2, 'U'],
        ['2', 'other', 3, 'I'],
      ];
      await vault.load(feed('SECRET'));
      const { before, after } = await expectErased(vault, 'item', '1');
      const notes = (rows) => holding(rows, '_sequence_');
      expect(notes(after).filter((row) => notes(before).includes(row))).toHaveLength(1);
      await vault.load(feed(null));
      expect(
        await vault.lines(
          'SELECT rows_inserted, rows_rejected FROM vault_meta.load_metrics ORDER BY load_id',
        ),
      ).toEqual(['5 0', '0 0']);
    },
  );

  const ORDERS = pipelineOf(
    {
      sale: ['TEXT', 'sale'],
      mail: [personal(), 'person'],
      address: [personal(), 'shipping'],
      amount: ['INTEGER', 'total'],
    },
    [
      hubOf('sale'),
      hubOf('person'),
      satelliteOf('shipping', 'sale'),
      linkOf('bought', ['sale', 'person']),
      satelliteOf('total', 'bought', { driving_keys: ['hk_sale'] }),
    ],
    KEPT,
  );

  it.each([
    ['hash', {}],
    ['sequence', SEQUENCE],
    ['natural', NATURAL],
  ])(
    'removes a personal %s key and dependent values, and keeps the facts joined',
    async (mode, profile) => {
      const pit = {
        kind: 'pit',
        schema: 'mart',
        name: 'person_pit',
        parent: 'vault.bought',
        satellites: ['vault.total'],
        snapshots: { every: 'day', start: '2024-01-01' },
      };
      const plain = setValue(
        'vaultwright.json',
        ['derived_tables'],
        [pit],
      )(projectOf(ORDERS, profile));
      expect(erasure(plain, { hub: 'person', key: ['a'] }, 'duckdb').script).toContain(
        'Not erased: vault.shipping (address)',
      );
      const vault = await TestVault.open(engine(), setDependent('vault.bought', 0, true)(plain));
      const rows = [
        ['s1', 'SECRET@x', 'SECRET street', 5],
        ['s2', 'other@x', 'other street', 7],
      ];
      await vault.load(rows);
      await engine().run(
        projectScripts(vault.project, engine().dialect).get('refresh/person_pit.sql'),
      );
      const [oldKeys] = await vault.rows(
        `SELECT hk_person, hk_bought FROM vault.bought JOIN vault.total USING (hk_bought) WHERE amount = 5`,
      );
      const { before, after } = await expectErased(vault, 'person', 'SECRET@x');
      if (mode !== 'sequence') {
        expect(tablesWith(before, oldKeys[1])).toContain('mart.person_pit');
        expect(oldKeys.flatMap((key) => holding(after, key))).toEqual([]);
      }
      const sales = () =>
        vault.lines(`SELECT mail, amount FROM vault.total_current JOIN vault.bought USING (hk_bought)
          JOIN vault.person USING (hk_person) ORDER BY 2`);
      expect(await sales()).toEqual(['- 5', 'other@x 7']);
      await vault.load([rows[1], ['s3', 'SECRET@x', 'new street', 9]]);
      expect(await sales()).toEqual(['- 5', 'other@x 7', 'SECRET@x 9']);
    },
  );

  it('reaches values that a migration has moved or renamed, or left in a satellite', async () => {
    const columns = { name: [personal(), 'info'], size: 'INTEGER', ...FEED_FIELDS };
    const vault = await TestVault.of(engine(), itemPipeline(columns, {}, changeFeed('info')));
    const feed = [
      ['1', 'SECRET', 1, 1, 'I'],
      ['1', 'SECRET 2', 1, 2, 'U'],
      ['2', 'other', 1, 3, 'I'],
    ];
    await vault.load([...feed, ['1', 'SECRET 3', 1, null, 'U']]);
    await migrateTo(vault, separatePersonal(vault.project, 'vault.info').edit(vault.project));
    await migrateTo(vault, renameField('0.dvpd.json', 'name', 'full_name')(vault.project));
    expect(
      await vault.column('SELECT name FROM vault.item_personal_sat_history ORDER BY lower(name)'),
    ).toEqual(['other', 'SECRET', 'SECRET 2']);
    await vault.load(feed);
    expect(
      await vault.lines(
        'SELECT rows_inserted, rows_rejected FROM vault_meta.load_metrics ORDER BY load_id',
      ),
    ).toEqual(['5 1', '0 0']);
    await erase(vault, 'item', '1');
    expect(holding(await everything(vault), 'SECRET')).toEqual([]);

    await migrateTo(vault, removeColumns('vault.item_personal_sat', ['NAME'])(vault.project));
    await migrateTo(vault, renameField('0.dvpd.json', 'full_name', 'name')(vault.project));
    await erase(vault, 'item', '2');
    expect(holding(await everything(vault), /\bother/)).toEqual([]);
  });

  it('erases from old rejects a field that has left the model', async () => {
    const columns = {
      name: [personal(), 'info'],
      phone: [personal(), 'info'],
      size: ['TEXT', { table_name: 'info', column_type: 'INTEGER' }],
    };
    const vault = await TestVault.of(engine(), itemPipeline(columns, {}, KEPT));
    const sizes = ['', 'a "b" \\ \n\u0001 🙂'];
    await vault.load([
      ...sizes.map((size) => ['1', 'SECRET', 'SECRET', size]),
      ['2', 'b', 'c', 'x'],
    ]);
    await migrateTo(vault, deleteFields('0.dvpd.json', ['phone'])(vault.project));
    await expectErased(vault, 'item', '1');
    const rejects = await vault.column('SELECT row_values FROM vault_meta.rejects');
    expect(rejects.sort().map((row) => JSON.parse(row))).toEqual([
      ...sizes.map((size) => ({ id: '1', name: null, size })),
      { id: '2', name: 'b', phone: 'c', size: 'x' },
    ]);
  });

  it('erases what source queries have made of a personal column, without marks of their own', async () => {
    const vault = await TestVault.of(engine(), [
      itemPipeline({ name: [personal('VARCHAR(10)'), 'info'] }),
      queryPipeline('SELECT hk_item, trim(name) AS loud FROM vault.info_current'),
      queryPipeline('SELECT * FROM vault.shout_current', 'echo'),
    ]);
    await vault.load([
      ['1', 'SECRET'],
      ['2', 'other'],
    ]);
    for (const name of ['shout', 'echo'])
      await engine().run(projectScripts(vault.project, engine().dialect).get(`load/${name}.sql`));
    const { before } = await expectErased(vault, 'item', '1');
    expect(tablesWith(before, 'SECRET')).toContain('vault.echo');
  });

  const PERSON = { name: [personal(), 'info'], phone: [personal(), 'info'], size: 'INTEGER' };
  const PEOPLE = [
    ['1', 'SECRET', 'SECRET', 1],
    ['2', 'other', 'other', 2],
  ];
  const withShop = (profile) =>
    projectOf(itemPipeline({ ...PERSON, shop: ['TEXT', 'item'] }, {}, KEPT), profile);

  it.each([
    ['its only personal fields', deleteFields('0.dvpd.json', ['name', 'phone'])],
    ['a satellite', deleteTables(['vault.info'])],
    ['the original of a table in another schema', moveToSchema('vault.info', 'crm')],
    ['the stage of a renamed source', renameSource('0.dvpd.json', 'people')],
    ['a source', () => projectOf(itemPipeline({ size: 'INTEGER' }, {}, { pipeline_name: 'new' }))],
    [
      'a satellite with a successor, and a persistent stage',
      () => projectOf(itemPipeline(PERSON, { is_multiactive: true })),
    ],
  ])('erases in what a migration has left behind: %s', async (_, edit) => {
    const vault = await TestVault.of(engine(), itemPipeline(PERSON, {}, KEPT));
    await vault.load(PEOPLE);
    await vault.engine.run(`INSERT INTO vault_meta.rejects
      VALUES (1, 'feed', 'vault.info', 'Late', '{"id": "1", "name": "SECRET", "phone": null}')`);
    const [hash] = await vault.column(`SELECT hd_info FROM vault.info WHERE name = 'SECRET'`);
    await migrateTo(vault, edit(vault.project), { successors: true });
    const { after } = await expectErased(vault, 'item', '1');
    expect(holding(after, hash)).toEqual([]);
  });

  it('follows former columns into a table that is left later, past a migration that never ran', async () => {
    const columns = { ...PERSON, mail: [personal(), 'info'] };
    const vault = await TestVault.of(engine(), itemPipeline(columns, {}, KEPT));
    await vault.load(PEOPLE.map((row) => [...row, row[1]]));
    await migrateTo(vault, deleteFields('0.dvpd.json', ['mail'])(vault.project));
    await vault.load(PEOPLE.map(([id, name, phone]) => [id, name, phone, 3]));
    vault.project = withNoteOf(vault.project, withShop(SEQUENCE), engine().dialect);
    await migrateTo(vault, withShop(), { successors: true });
    await vault.load(PEOPLE.map((row) => [...row, 'a']));
    const { before } = await expectErased(vault, 'item', '1', 'a');
    expect(tablesWith(before, 'SECRET')).toContainEqual(expect.stringMatching(/^vault.info_old_/));

    // A database that was made later has none of this.
    const fresh = await TestVault.open(engine(), vault.project);
    await fresh.load(PEOPLE.map((row) => [...row, 'a']));
    await erase(fresh, 'item', '1', 'a');
    expect(holding(await everything(fresh), 'SECRET')).toEqual([]);
  });

  it.each([
    ['hash', {}, SEQUENCE],
    ['sequence', SEQUENCE, {}],
  ])(
    'reaches a personal %s key and dependent rows that are left behind',
    async (_, older, newer) => {
      const orders = (profile) => setDependent('vault.bought', 0, true)(projectOf(ORDERS, profile));
      const vault = await TestVault.open(engine(), orders(older));
      await vault.load([
        ['s1', 'SECRET@x', 'SECRET street', 5],
        ['s2', 'other@x', 'other street', 7],
      ]);
      const [key] = await vault.column(
        `SELECT hk_person FROM vault.person WHERE mail = 'SECRET@x'`,
      );
      const unshipped = deleteTables(['vault.shipping']);
      await migrateTo(vault, unshipped(vault.project));
      await migrateTo(vault, unshipped(orders(newer)), { successors: true });
      await migrateTo(vault, renameTable('vault.person', 'client')(vault.project));
      const { after } = await expectErased(vault, 'client', 'SECRET@x');
      if (older !== SEQUENCE) expect(holding(after, key)).toEqual([]);
    },
  );

  it('reads a link under its new names to find the rows of a satellite that is left', async () => {
    const vault = await TestVault.of(engine(), CALLS);
    await vault.load([
      ['1', 'SECRET', '2', 'Ben', 'SECRET note', 'SECRET pass', 5],
      ['2', 'Ben', '3', 'Cy', 'other', 'other', 7],
    ]);
    await migrateTo(vault, deleteTables(['vault.talk'])(vault.project));
    await migrateTo(vault, deleteFields('0.dvpd.json', ['note', 'callee_name'])(vault.project));
    await migrateTo(vault, renameTable('vault.call', 'ring')(vault.project));
    await migrateTo(
      vault,
      setTableProperty('vault.ring', 'link_key_column_name', 'lk')(vault.project),
    );
    await expectErased(vault, 'person', '1');
    expect(await vault.column('SELECT callee_name FROM persistent_stage.feed ORDER BY id')).toEqual(
      ['Ben', 'Cy'],
    );
  });

  it.each([
    ['the project has lost its note', withShop(), ['1', 'a'], true],
    [
      'the old key cannot be told',
      projectOf(itemPipeline(PERSON), { xvw_key_case: 'upper' }),
      ['1'],
      false,
    ],
  ])('erases what it can, and then fails, if %s', async (_, project, key, losesNote) => {
    const vault = await TestVault.of(engine(), itemPipeline(PERSON));
    await vault.load(PEOPLE);
    await migrateTo(vault, project, { successors: true });
    await vault.load(PEOPLE.map((row) => [...row, ...key.slice(1)]));
    if (losesNote) vault.project = project;
    await expect(erase(vault, 'item', ...key)).rejects.toThrow('NOT complete');
    expect(tablesWith(await everything(vault), 'SECRET')).toEqual([
      expect.stringMatching(/^vault.info_old_/),
    ]);
  });

  it('sums up runs and rejects for an operator', async () => {
    const vault = await TestVault.of(engine(), itemPipeline());
    await vault.loadEach(
      [
        ['1', 'a'],
        [null, 'b'],
        [null, 'c'],
      ],
      [],
      [
        ['1', 'd'],
        [null, 'e'],
      ],
    );
    expect(
      await vault.lines(
        'SELECT rows_read, rows_inserted, rows_rejected FROM vault_meta.load_metrics ORDER BY load_date',
      ),
    ).toEqual(['3 2 2', '0 0 0', '2 1 1']);
    expect(await vault.lines('SELECT * FROM vault_meta.reject_summary')).toEqual([
      'feed vault.info The key is missing 3 2 2024-01-01 00:00:00 2024-01-03 00:00:00',
    ]);
  });
});

it.each([
  ['spark', 'person', ['1'], 'cannot change stored rows'],
  ['duckdb', 'persen', ['1'], 'Did you mean "person"?'],
  ['duckdb', 'person', [' '], 'The key is empty'],
  ['duckdb', 'person', ['1', '2'], 'has 1 part: id'],
])('refuses on %s to erase %s %j', (dialect, hub, key, message) => {
  expect(() => erasure(projectOf(CALLS), { hub, key }, dialect)).toThrow(message);
});

it.each(['snowflake', 'sqlserver'])('writes the erasure for %s as it was read', async (dialect) => {
  const project = projectOf(itemPipeline({ name: [personal(), 'info'] }));
  const { script } = erasure(project, { hub: 'item', key: ["it's"] }, dialect);
  await expect(script).toMatchFileSnapshot(`../dialects/golden/${dialect}-erasure.sql`);
});
