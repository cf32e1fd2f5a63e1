// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the placeholders are the subject
import { expect, it } from 'vitest';
import { everything, expectErased, personal, tablesWith } from '../../testing/erasing';
import { migrateTo } from '../../testing/migrating';
import { itemPipeline, onEachEngine, TestVault } from '../../testing/test-vault';
import { ddlScript } from '../generate/scripts';
import { deployed } from './deployed';
import { openProject } from './project';

function projectIn(ENV, schema = '${ENV}_vault') {
  const document = itemPipeline({ name: [personal(), 'info'] });
  document.data_vault_model[0].schema_name = schema;
  document.stage_properties[0].stage_table_name = 'items';
  return deployed(
    openProject(
      new Map([
        ['vaultwright.json', JSON.stringify({ placeholders: { ENV } })],
        ['feed.dvpd.json', JSON.stringify(document)],
      ]),
    ),
  );
}

const conflicting = (value) => [
  ['1', `${value} a`],
  ['1', `${value} b`],
];

onEachEngine((engine) => {
  it('keeps the delivered values of two environments in different tables', async () => {
    const prod = await TestVault.open(engine(), projectIn('prod'));
    const dev = new TestVault(engine(), projectIn('dev'));
    await engine().run(ddlScript(dev.project, engine().dialect));
    await prod.load(conflicting('SECRET'));
    await dev.load(conflicting('other'));
    const rows = await everything(prod);
    const tablesOf = (env) => [
      `landing.${env}_feed`,
      `stage.${env}_items`,
      `vault_meta.${env}_rejects`,
    ];
    expect(tablesWith(rows, 'SECRET')).toEqual(tablesOf('prod'));
    expect(tablesWith(rows, 'other')).toEqual(tablesOf('dev'));
    expect(
      await prod.lines('SELECT pipeline, rows_rejected FROM vault_meta.prod_reject_summary'),
    ).toEqual(['prod_feed 2']);
  });

  it('takes the rejects along into an environment, where an erasure finds them', async () => {
    const vault = await TestVault.open(engine(), projectIn('prod', 'prod_vault'));
    await vault.load(conflicting('SECRET'));
    await migrateTo(vault, projectIn('prod'), { ddl: false });
    expect(await vault.rejects()).toEqual([]);
    expect(await vault.column('SELECT pipeline FROM vault_meta.prod_rejects')).toEqual([
      'prod_feed',
      'prod_feed',
    ]);
    await expectErased(vault, 'item', '1');
  });
});
