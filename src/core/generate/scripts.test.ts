import { expect, it } from 'vitest';
import {
  fullExtract,
  hubOf,
  itemPipeline,
  onEachEngine,
  pipelineOf,
  projectOf,
  satelliteOf,
  TestVault,
} from '../../testing/test-vault';
import { ddlScript, loadScript, projectScripts, setLoadDate } from './scripts';

it('leaves out a pipeline with errors, and keeps the shared table for the others', () => {
  const extra = ['Varchar(20))', { table_name: 'item', exclude_from_key_hash: true }];
  const project = projectOf([
    itemPipeline({ colour: 'VARCHAR(10)', extra }, {}, { pipeline_name: 'bad' }),
    itemPipeline(),
  ]);
  const scripts = projectScripts(project, 'postgres');
  expect([...scripts.keys()]).toEqual(['ddl.sql', 'load/feed.sql']);
  expect(scripts.get('ddl.sql')).toContain('CREATE TABLE IF NOT EXISTS vault.item');
  expect(scripts.get('ddl.sql')).not.toContain('extra');
  expect(() => loadScript(project.vault.pipelines[0], 'postgres')).toThrow('is not a column type');
});

it('writes only the chosen tables for a preview', () => {
  const script = ddlScript(projectOf(itemPipeline()), 'duckdb', { tables: ['vault.info'] });
  expect(script.match(/(?<=TABLE IF NOT EXISTS )\S+/g)).toEqual(['vault.info']);
});

onEachEngine((engine) => {
  it('runs the DDL twice and has one row for each ghost', async () => {
    const vault = await TestVault.of(engine(), itemPipeline(), {
      content_for_missing_string: '#missing#',
    });
    await engine().run(ddlScript(vault.project, engine().dialect));
    expect(
      await vault.lines(
        'SELECT hk_item, colour FROM vault.info JOIN vault.item USING (hk_item) ORDER BY 1',
      ),
    ).toEqual([`${'0'.repeat(32)} -`, `${'f'.repeat(32)} #missing#`]);
    expect(await vault.versions()).toEqual([]);
  });

  it('keeps awkward names and texts as names and texts', async () => {
    const comment = "'; -- $$ \\ :x\nDROP TABLE x;\r";
    const document = pipelineOf(
      {
        'a"b': [{ field_type: 'TEXT', field_comment: comment }, 'order'],
        select: ['TEXT', "it's; --"],
        delivered: ['TEXT', "it's; --"],
      },
      [hubOf('order', { table_comment: comment }), satelliteOf("it's; --", 'order')],
      { pipeline_name: "o'Brien $$", record_source_name_expression: comment },
    );
    const vault = await TestVault.of(engine(), document);
    await vault.load([
      ['1', 'x', 'y'],
      [null, '"\\\n\t\u0001é', ''],
    ]);
    expect(
      await vault.rows(
        'SELECT "a""b", "select", s.dv_record_source FROM vault."it\'s; --_current" s JOIN vault."order" USING (hk_order)',
      ),
    ).toEqual([['1', 'x', comment]]);
    const [rejected] = await vault.column('SELECT row_values FROM vault_meta.rejects');
    expect(JSON.parse(rejected)).toEqual({ 'a"b': null, select: '"\\\n\t\u0001é', delivered: '' });
    const stored =
      engine().dialect === 'duckdb'
        ? "SELECT comment FROM duckdb_tables() WHERE table_name = 'order'"
        : "SELECT obj_description('vault.order'::regclass)";
    expect(await vault.column(stored)).toEqual([comment]);
  });

  it('logs each table of each run, and keeps ignored fields out of the rejects', async () => {
    const vault = await TestVault.of(
      engine(),
      itemPipeline({ colour: 'TEXT', secret: [{ field_type: 'TEXT', xvw_ignored: true }] }),
    );
    await vault.load([
      ['1', 'A', 's'],
      ['1', 'A', 's'],
      [null, 'B', 's'],
    ]);
    expect(await vault.lines('SELECT * FROM vault_meta.loads ORDER BY table_name')).toEqual([
      '1 feed 2024-01-01 00:00:00 vault.info 3 1 1',
      '1 feed 2024-01-01 00:00:00 vault.item 3 1 0',
    ]);
    expect(await vault.column('SELECT row_values FROM vault_meta.rejects')).toEqual([
      '{"id": null, "colour": "B"}',
    ]);
  });

  it('takes the current time without a load date, and refuses one that is not later', async () => {
    const vault = await TestVault.of(engine(), itemPipeline());
    await vault.load([['1', 'A']]);
    await expect(vault.load([['1', 'B']], { date: '2024-01-01' })).rejects.toThrow(
      'not after the last one',
    );
    await engine().run(
      setLoadDate(engine().dialect, undefined) +
        loadScript(vault.project.vault.pipelines[0], engine().dialect),
    );
    const [date] = await vault.column('SELECT dv_load_date FROM vault.info_current');
    expect(new Date(`${date}Z`).getFullYear()).toBeGreaterThan(2024);
  });

  it('stops for an empty extract, or one that deletes too much, and changes nothing', async () => {
    const vault = await TestVault.of(
      engine(),
      itemPipeline(undefined, {}, fullExtract('info', { xvw_max_deleted_share: 0.5 })),
    );
    const rows = ['1', '2', '3', '4'].map((key) => [key, 'A']);
    await vault.load(rows);
    await expect(vault.load([])).rejects.toThrow('the delivery is empty');
    await expect(vault.load(rows.slice(3))).rejects.toThrow('more than 50%');
    expect(await vault.versions()).toHaveLength(4);
    await vault.load(rows.slice(2));
    expect(await vault.versions()).toHaveLength(6);
  });

  it('leaves the vault as it was when a load fails after its inserts', async () => {
    const vault = await TestVault.of(engine(), itemPipeline());
    await engine().run('DROP TABLE vault_meta.rejects CASCADE');
    await expect(vault.load([['1', 'A']])).rejects.toThrow('rejects');
    expect(await vault.column('SELECT count(*) FROM vault.item')).toEqual(['2']);
    await engine().run(ddlScript(vault.project, engine().dialect));
    await vault.load([['1', 'A']]);
    expect(await vault.versions()).toEqual(['1 A']);
  });

  it('does not trust a source object to have the declared sizes', async () => {
    const source = {
      data_extraction: { source_object_schema: 'erp', source_object_name: 'Items' },
    };
    const vault = await TestVault.of(
      engine(),
      itemPipeline({ colour: 'VARCHAR(2)', price: 'DECIMAL(4,1)' }, {}, source),
    );
    await engine().run(
      'CREATE SCHEMA erp; CREATE TABLE erp.items (id INT, colour TEXT, price DECIMAL(9,3))',
    );
    await vault.load([
      [1, 'A', 1.5],
      [2, 'long', 1],
      [3, 'A', 1.55],
    ]);
    expect(await vault.versions()).toEqual(['1 A']);
    expect(await vault.rejects()).toHaveLength(2);
  });
});
