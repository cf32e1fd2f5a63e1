import { expect, it } from 'vitest';
import { itemPipeline, onEachEngine, TestVault } from '../../testing/test-vault';

const OWN = { data_extraction: { source_object_schema: 'erp', source_object_name: 'items' } };

onEachEngine((engine) => {
  const rejected = async (vault) =>
    (await vault.column('SELECT row_values FROM vault_meta.rejects ORDER BY 1')).map(
      (values) => JSON.parse(values).colour,
    );

  it('rejects a time of day in a source column that is declared DATE', async () => {
    const landed = await TestVault.of(engine(), itemPipeline({ colour: 'DATE' }));
    await landed.load([[1, '2024-05-06']]);
    const expected = await landed.lines('SELECT colour, hd_info FROM vault.info_current');

    const vault = await TestVault.of(engine(), itemPipeline({ colour: 'DATE' }, {}, OWN));
    await engine().run('CREATE SCHEMA erp; CREATE TABLE erp.items (id INT, colour TIMESTAMP)');
    await vault.load([
      [1, '2024-05-06 00:00:00'],
      [2, '2024-05-06 10:30:00'],
    ]);
    expect(await vault.lines('SELECT colour, hd_info FROM vault.info_current')).toEqual(expected);
    expect(await rejected(vault)).toEqual(['2024-05-06 10:30:00']);
  });

  it.each(['DATE', 'TIMESTAMP', 'TIMESTAMPTZ'])(
    'rejects a %s outside the years 1 to 9999',
    async (type) => {
      const vault = await TestVault.of(engine(), itemPipeline({ colour: type }));
      const before = engine().dialect === 'duckdb' ? '0044-03-15 (BC)' : '0044-03-15 BC';
      const days = [
        '0001-01-01',
        '9999-12-31',
        null,
        before,
        '10000-01-01',
        'infinity',
        '-infinity',
      ];
      await vault.load(days.map((day, index) => [index, day]));
      expect(await vault.column('SELECT count(*) FROM vault.info_current')).toEqual(['3']);
      expect(await rejected(vault)).toEqual(
        ['BC', '10000-01-01', 'infinity', '-infinity'].map((each) => expect.stringContaining(each)),
      );
    },
  );

  it('loads fields whose names are longer than the database takes', async () => {
    const long = 'how likely are you to recommend us to a friend or to a colleague of yours, ';
    const fields = {
      [`${long}now`]: [
        'TEXT',
        { table_name: 'info', column_name: 'colour', column_type: 'INTEGER' },
      ],
      [`${long}later`]: ['TEXT'],
    };
    const vault = await TestVault.of(
      engine(),
      itemPipeline(fields, {}, { xvw_persistent_stage: true }),
    );
    await vault.load([
      [1, '7', 'a'],
      [2, 'x', 'b'],
    ]);
    expect(await vault.column('SELECT colour FROM vault.info_current')).toEqual(['7']);
    const [row] = await vault.column('SELECT row_values FROM vault_meta.rejects');
    expect(JSON.parse(row)[`${long}later`]).toBe('b');
  });

  it('rejects a text whose offset takes it out of those years', async () => {
    const colour = ['TEXT', { table_name: 'info', column_type: 'TIMESTAMPTZ' }];
    const vault = await TestVault.of(engine(), itemPipeline({ colour }));
    await vault.load([[1, '0001-01-01 00:00+02']]);
    expect(await rejected(vault)).toEqual(['0001-01-01 00:00+02']);
  });
});
