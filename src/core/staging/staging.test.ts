import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Sandbox } from '../../sandbox/sandbox';
import { migrateTo } from '../../testing/migrating';
import { emptied, failedChecks, loadedSandbox } from '../../testing/sandbox-runs';
import { computed, counterPipeline, queryPipeline, ruled } from '../../testing/staging-models';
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
import { chain } from '../edits/edit';
import { addField, renameField, renameSource, retypeField } from '../edits/sources';
import { ddlScript, loadScript, projectScripts, setLoadDate } from '../generate/scripts';
import { compareProjects } from '../migrate/compare-projects';
import { migrationScript } from '../migrate/migration-script';
import { readKeptDeliveries, rebuildScript, unkeptHistory } from './rebuild-script';

const KEPT = { xvw_persistent_stage: true };
const SHOUT =
  'WITH now AS (SELECT * FROM vault.info_current)\nSELECT hk_item, upper(colour) AS loud FROM now';

/** As the manual says: drop all but the persistent stage, run the DDL, list, and replay. */
async function rebuild({ engine, project }, most = Infinity) {
  const { dialect } = engine;
  if (most > 0)
    await engine.run(
      `DROP SCHEMA vault CASCADE; DROP SCHEMA vault_meta CASCADE; ${ddlScript(project, dialect)}`,
    );
  const { columns, rows } = await engine.query(
    projectScripts(project, dialect).get('kept-deliveries.sql'),
  );
  const text = [columns, ...rows.slice(0, most || Infinity)].join('\n');
  for (const script of rebuildScript(
    readKeptDeliveries(project, dialect, { file: 'list.csv', text }),
    dialect,
  ))
    await engine.run(script);
}

const withSamples = (documents, samples) =>
  new Map([
    ...projectOf(documents).files,
    ...Object.entries(samples).map(([path, text]) => [`samples/${path}.csv`, text]),
  ]);

onEachEngine((engine) => {
  describe('hard rules', () => {
    const document = pipelineOf(
      {
        id: [
          ruled('INTEGER', "'CRM-' || id -- keeps the keys apart"),
          { table_name: 'item', column_type: 'VARCHAR(6)' },
        ],
        price: [
          ruled('VARCHAR(10)', "replace(price, ',', '.')"),
          { table_name: 'info', column_type: 'DECIMAL(5,2)' },
        ],
        cents: [{ field_type: 'INTEGER', xvw_ignored: true }],
        label: [
          computed('VARCHAR(8)', {
            default: 'no_such(price)',
            postgres: "id || '/' || price",
            duckdb: "concat(id, '/', price)",
          }),
          'info',
        ],
        euros: [computed('DECIMAL(5,1)', 'cents * 0.01'), 'info'],
      },
      [hubOf('item'), satelliteOf('info', 'item')],
    );

    test('read the delivered values, and reject a result that does not fit', async () => {
      const vault = await TestVault.of(engine(), document);
      await vault.load([
        [1, '1,50', 150],
        [2, 'n/a', 0],
        [3, '2', 155],
        [4, '123,450', 0],
        [500, '1', 0],
      ]);
      expect(
        await vault.lines(
          'SELECT id, price, label, euros FROM vault.info_current JOIN vault.item USING (hk_item)',
        ),
      ).toEqual(['CRM-1 1.50 1/1,50 1.5']);
      expect(await vault.column("SELECT id FROM vault.item WHERE hk_item = md5('CRM-1')")).toEqual([
        'CRM-1',
      ]);
      expect(
        await vault.lines(
          "SELECT reason, row_values FROM vault_meta.rejects WHERE table_name = 'vault.info' ORDER BY 2",
        ),
      ).toEqual([
        'price does not fit DECIMAL(5,2) {"id": "2", "price": "n/a", "cents": "0"}',
        'euros does not fit DECIMAL(5,1) {"id": "3", "price": "2", "cents": "155"}',
        'label does not fit VARCHAR(8) {"id": "4", "price": "123,450", "cents": "0"}',
        'id does not fit VARCHAR(6) {"id": "500", "price": "1", "cents": "0"}',
      ]);
    });

    test('pass the checks, and the hashed text is that of the result', async () => {
      const { sandbox } = await loadedSandbox(
        engine(),
        withSamples(document, { 'feed/1': 'id,price,cents\n1,"1,5",10\n2,x,0\nbad,1,0' }),
      );
      expect(await failedChecks(sandbox)).toEqual({});
      const { columns } = await sandbox.browser.open('vault.item', 'CRM-1');
      const [row] = await sandbox.browser.page(0, 1);
      const explained = await sandbox.hashedText(
        'vault.item',
        columns.findIndex(({ isHash }) => isHash),
        row,
      );
      expect(explained).toMatchObject({ isConfirmed: true, inputs: [{ text: 'CRM-1' }] });
      const lacking = { pipeline: 'feed', name: '2', file: '2.csv', text: 'id,price\n1,2' };
      await expect(sandbox.load(lacking)).rejects.toThrow('The header has no column "cents"');
    });

    test('are named where the embedded database cannot run them', async () => {
      const foreign = itemPipeline({
        colour: [ruled('TEXT', "iff(colour = '', NULL, colour)"), 'info'],
      });
      await expect(
        loadedSandbox(engine(), withSamples(foreign, { 'feed/1': 'id,colour\n1,red' })),
      ).rejects.toThrow(/cannot run the hard rule of colour in feed: .*iff.*add a text for/s);
    });
  });

  describe('the persistent stage', () => {
    const history = async (vault) => [
      await vault.lines(
        'SELECT hk_item, dv_load_date, dv_record_source, colour FROM vault.info ORDER BY 1, 2',
      ),
      await vault.lines(
        'SELECT hk_item, dv_load_date, dv_record_source FROM vault.item ORDER BY 1',
      ),
      await vault.lines(
        'SELECT pipeline, load_date, table_name, rows_read, rows_inserted, rows_rejected FROM vault_meta.loads ORDER BY 1, 2, 3',
      ),
    ];
    const kept = (vault) =>
      vault.lines(
        'SELECT CAST(xvw_load_date AS DATE), id, colour FROM persistent_stage.feed ORDER BY 1, 2, 3',
      );

    test('keeps deliveries as they came, and rebuilds the same history from all pipelines', async () => {
      const vault = await TestVault.of(engine(), [
        itemPipeline({ colour: [ruled('VARCHAR(10)', 'upper(colour)'), 'info'] }, {}, KEPT),
        itemPipeline(
          undefined,
          {},
          {
            ...KEPT,
            pipeline_name: 'other',
            data_extraction: { source_object_schema: 'erp', source_object_name: 'items' },
          },
        ),
      ]);
      await vault.load([['b', 'grey']], { pipeline: 1 });
      await vault.loadEach(
        [
          [' a', 'red'],
          [' a', 'red'],
          ['b', 'x'],
          ['b', 'y'],
        ],
        [],
      );
      await vault.load([['a', 'blue']], { pipeline: 1 });
      await vault.load([['a', 'red']]);
      await expect(vault.load([['z', 'late']], { date: '2024-01-02' })).rejects.toThrow(
        'not after',
      );
      const [before, deliveries] = [await history(vault), await kept(vault)];
      expect(deliveries).toEqual([
        '2024-01-02  a red',
        '2024-01-02  a red',
        '2024-01-02 b x',
        '2024-01-02 b y',
        '2024-01-05 a red',
      ]);

      await rebuild(vault, 2);
      expect(await history(vault)).not.toEqual(before);
      await rebuild(vault, 0);
      expect(await history(vault)).toEqual(before);
      expect(await kept(vault)).toEqual(deliveries);
      expect(await vault.column('SELECT count(*) FROM persistent_stage.xvw_deliveries')).toEqual([
        '5',
      ]);
    });

    test('knows of the loads from before it was turned on, and of those while it was off', async () => {
      const vault = await TestVault.of(engine(), itemPipeline());
      for (const more of [{}, KEPT, KEPT, {}, KEPT]) {
        await migrateTo(vault, projectOf(itemPipeline(undefined, {}, more)));
        await vault.load([['a', 'red']]);
      }
      const { project } = vault;
      const { dialect } = engine();
      await engine().run('DELETE FROM vault_meta.loads');
      const text = (
        await vault.rows(projectScripts(project, dialect).get('kept-deliveries.sql'))
      ).join('\n');
      expect(
        unkeptHistory(project, readKeptDeliveries(project, dialect, { file: 'list.csv', text })),
      ).toEqual(
        [1, 4].map((day) => expect.stringContaining(`feed was loaded up to 2024-01-0${day}`)),
      );
    });

    test('stops rather than round what a source object delivers', async () => {
      const object = {
        ...KEPT,
        data_extraction: { source_object_schema: 'erp', source_object_name: 'items' },
      };
      const vault = await TestVault.of(
        engine(),
        itemPipeline({ price: 'DECIMAL(5,1)' }, {}, object),
      );
      await engine().run('CREATE SCHEMA erp; CREATE TABLE erp.items (id TEXT, price DECIMAL(9,3))');
      await vault.load([['longer than its field', 1.5]]);
      await expect(vault.load([['a', 1.55]])).rejects.toThrow('cannot keep a value of price');
      expect(await vault.lines('SELECT id, price FROM persistent_stage.feed')).toEqual([
        'longer than its field 1.5',
      ]);
    });

    test('follows a migration, and still rebuilds what came before it', async () => {
      const vault = await TestVault.of(
        engine(),
        itemPipeline({ colour: [ruled('VARCHAR(10)', 'upper(colour)'), 'info'] }, {}, KEPT),
      );
      await vault.load([['a', 'red']]);
      const file = '0.dvpd.json';
      const migration = (edit) =>
        migrationScript(
          compareProjects({ before: vault.project, after: edit(vault.project) }, engine().dialect),
        );
      const edit = chain(
        renameField(file, 'colour', 'hue'),
        retypeField(file, 'hue', 'VARCHAR(20)'),
        addField(file, 'size', 'INTEGER'),
        renameSource(file, 'items'),
      );
      await engine().run(migration(edit).script);
      vault.project = edit(vault.project);
      await vault.load([['a', 'a long shade of blue', 7]]);
      const before = await history(vault);
      await rebuild(vault);
      expect(await history(vault)).toEqual(before);
      expect(await vault.versions()).toEqual(['a RED', 'a A LONG SHADE OF BLUE']);
      expect(migration(retypeField(file, 'size', 'SMALLINT')).refusals).toEqual([
        expect.stringContaining('has kept size as INTEGER'),
      ]);
    });
  });

  describe('source queries', () => {
    test('feed a computed satellite under the stored key, and can be kept and replayed', async () => {
      const vault = await TestVault.of(engine(), [
        itemPipeline(undefined, {}, KEPT),
        queryPipeline(SHOUT, 'shout', KEPT),
      ]);
      const { dialect } = engine();
      for (const colour of ['red', 'RED', 'blue']) {
        await vault.load([['a', colour]]);
        await engine().run(
          `${setLoadDate(dialect, `2024-01-0${vault.day} 12:00:00`)}${loadScript(vault.project.vault.pipelines[1], dialect)}`,
        );
      }
      const versions = () =>
        vault.lines(
          'SELECT id, loud, dv_valid_from FROM vault.shout_history JOIN vault.item USING (hk_item) ORDER BY 3',
        );
      expect(await versions()).toEqual(['a RED 2024-01-01 12:00:00', 'a BLUE 2024-01-03 12:00:00']);
      await rebuild(vault);
      expect(await versions()).toEqual(['a RED 2024-01-01 12:00:00', 'a BLUE 2024-01-03 12:00:00']);
    });

    test('run after what they read in each round of samples, which can be rebuilt', async () => {
      const echo = queryPipeline(
        "SELECT hk_item, loud || '!' AS loud FROM vault.shout_current",
        'echo',
      );
      const files = withSamples([itemPipeline(undefined, {}, KEPT), echo, queryPipeline(SHOUT)], {
        'feed/1': 'id,colour\na,red',
        'feed/2': 'id,colour\na,blue\nb,far too long a colour',
      });
      const { sandbox, reports, rows } = await loadedSandbox(engine(), files);
      expect(reports.map(({ pipeline }) => pipeline)).toEqual([
        'feed',
        'shout',
        'echo',
        'feed',
        'shout',
        'echo',
      ]);
      expect(await rows('SELECT loud FROM vault.echo_history ORDER BY dv_valid_from')).toEqual([
        ['RED!'],
        ['BLUE!'],
      ]);
      expect(await sandbox.rebuild()).toEqual({ replayed: 2, reloaded: 4, differing: [] });
      expect(await failedChecks(sandbox)).toEqual({});
      await rows("UPDATE persistent_stage.feed SET colour = 'pink' WHERE colour = 'red'");
      expect((await sandbox.rebuild()).differing).toEqual(['info', 'echo', 'shout']);
    });

    test('give no ghost row a version, even where they read its table', async () => {
      const files = withSamples(
        [itemPipeline(), queryPipeline("SELECT hk_item, 'x' AS loud FROM vault.item")],
        { 'feed/1': 'id,colour\na,red' },
      );
      const { sandbox, reports } = await loadedSandbox(engine(), files);
      expect(reports[1]).toMatchObject({ rows: 3, added: 1, rejected: 2 });
      expect(await failedChecks(sandbox)).toEqual({});
    });

    test('have their columns found by the database', async () => {
      const sandbox = await Sandbox.open(
        await emptied(engine()),
        projectOf(itemPipeline({ colour: 'VARCHAR(10)', size: 'DECIMAL(5,1)' })),
      );
      const columns = await sandbox.describe(
        'SELECT i.hk_item, colour AS hue, size, count(*) n, max(dv_load_date) AS seen FROM vault.info i GROUP BY 1, 2, 3',
      );
      expect(columns.map(({ name, type }) => `${name} ${type}`)).toEqual([
        'hk_item CHAR(32)',
        'hue VARCHAR(10)',
        'size DECIMAL(5,1)',
        'n BIGINT',
        'seen TIMESTAMP',
      ]);
      await expect(sandbox.describe('SELECT count(*) FROM vault.info')).rejects.toThrow(
        'Column 1 of the query needs a name',
      );
      await expect(sandbox.describe('SELECT nothing FROM vault.info')).rejects.toThrow(
        /cannot run the query: .*nothing/,
      );
    });
  });

  describe('counter records', () => {
    const BOOKED =
      'FROM vault.tally t JOIN vault.booking USING (hk_booking) JOIN vault.account USING (hk_account) WHERE counter IS NOT NULL';

    test('book what comes, changes, leaves and returns', async () => {
      const vault = await TestVault.of(engine(), counterPipeline());
      const twice = [
        ['a', '5'],
        ['a', '5.00'],
        ['b', null],
      ];
      await vault.loadEach(
        twice,
        twice,
        [
          ['a', '5'],
          ['a', '7'],
          ['b', 'n/a'],
        ],
        twice,
      );
      expect(
        await vault.lines(
          `SELECT extract(day FROM t.dv_load_date), account, amount, counter ${BOOKED} ORDER BY 1, 2, 3`,
        ),
      ).toEqual([
        ...['1 a 5.00 2', '1 b - 1'],
        ...['3 a 5.00 -1', '3 a 7.00 1', '3 b - -1'],
        ...['4 a 5.00 1', '4 a 7.00 -1', '4 b - 1'],
      ]);
      expect(await vault.rejects()).toContain('vault.tally amount does not fit DECIMAL(8,2)');
      await expect(vault.load([])).rejects.toThrow('the delivery is empty');
    });

    test('stop where more rows would leave than the rule allows', async () => {
      const vault = await TestVault.of(
        engine(),
        counterPipeline(fullExtract('tally', { xvw_max_deleted_share: 0.5 })),
      );
      await vault.loadEach(
        [
          ['a', 1],
          ['a', 1],
          ['a', 1],
          ['b', 1],
        ],
        [
          ['a', 1],
          ['a', 1],
          ['b', 1],
        ],
      );
      await expect(vault.load([['b', 1]])).rejects.toThrow('more than 50%');
    });

    test.each([false, true])(
      'always add up to the source’s total (in partitions: %s)',
      async (isPartitioned) => {
        const vault = await TestVault.of(
          engine(),
          counterPipeline(
            isPartitioned ? fullExtract('tally', { partitioning_fields: ['account'] }) : {},
          ),
        );
        const row = fc.tuple(
          fc.constantFrom('a', 'b', 'c'),
          fc.constantFrom('1', '1.0', '-2.5', '40', null, 'n/a'),
        );
        const source = new Map();
        for (const rows of fc.sample(fc.array(row, { minLength: 1, maxLength: 7 }), {
          seed: 8,
          numRuns: 12,
        })) {
          await vault.load(rows);
          if (!isPartitioned) source.clear();
          for (const [account] of rows)
            source.set(
              account,
              rows.filter(([other, amount]) => other === account && amount !== 'n/a'),
            );
          const totals = [...source]
            .sort()
            .filter(([, own]) => own.length > 0)
            .map(([account, own]) => [
              account,
              own.length,
              own.reduce((sum, [, amount]) => sum + Number(amount), 0),
            ]);
          const booked = await vault.rows(
            `SELECT account, sum(counter), sum(counter * amount) ${BOOKED} GROUP BY 1 HAVING sum(counter) <> 0 OR sum(counter * amount) <> 0 ORDER BY 1`,
          );
          expect(
            booked.map(([account, count, total]) => [account, Number(count), Number(total)]),
          ).toEqual(totals);
        }
      },
    );

    test('pass the checks, which notice a wrong counter', async () => {
      const files = withSamples(counterPipeline(), {
        'feed/1': 'account,amount\na,5\na,5\nb,1',
        'feed/2': 'account,amount\na,5\nb,x\nb,far too long',
      });
      const { sandbox, rows } = await loadedSandbox(engine(), files);
      expect(await failedChecks(sandbox)).toEqual({});
      await rows('UPDATE vault.tally SET counter = 1 WHERE counter = 2');
      expect((await failedChecks(sandbox)).rebuild[0].message).toContain('do not add up');
    });
  });
});
