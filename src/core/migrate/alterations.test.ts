import { expect, it } from 'vitest';
import { migrationOf } from '../../testing/migrating';
import { changeFeed, FEED_FIELDS, itemPipeline, projectOf } from '../../testing/test-vault';
import { renameColumn } from '../edits/columns';
import { chain } from '../edits/edit';
import { renameTable } from '../edits/tables';
import { withChanges } from '../project/project';

const priced = (type) => projectOf(itemPipeline({ price: type }));
const change = chain(
  renameColumn('vault.info', 'PRICE', 'cost'),
  renameTable('vault.info', 'facts'),
);

/** The commands that change the satellite. */
function alterations(dialect, type) {
  const { script } = migrationOf(priced('DECIMAL(9,2)'), change(priced(type)), dialect);
  return script
    .split('\n')
    .filter(
      (line) => /^(ALTER|EXEC|INSERT).*vault\.(info|facts)\b/.test(line) && !line.includes('VIEW'),
    );
}

it.each([
  [
    'snowflake',
    'ALTER TABLE vault.info RENAME TO vault.facts;',
    'ALTER TABLE vault.facts RENAME COLUMN price TO cost;',
    'ALTER TABLE vault.facts ALTER COLUMN cost SET DATA TYPE DECIMAL(12,2);',
  ],
  [
    'sqlserver',
    "EXEC sys.sp_rename N'vault.info', N'facts', N'OBJECT';",
    "EXEC (N'EXEC sys.sp_rename N''vault.facts.price'', N''cost'', N''COLUMN''');",
    "EXEC (N'ALTER TABLE vault.facts ALTER COLUMN cost DECIMAL(12,2) NULL');",
  ],
  [
    'bigquery',
    'ALTER TABLE vault.info DROP PRIMARY KEY IF EXISTS;',
    'ALTER TABLE vault.info RENAME TO facts;',
    'ALTER TABLE vault.facts ADD PRIMARY KEY (hk_item, dv_load_date) NOT ENFORCED;',
    'ALTER TABLE vault.facts RENAME COLUMN price TO cost;',
    'ALTER TABLE vault.facts ALTER COLUMN cost SET DATA TYPE NUMERIC(12, 2);',
  ],
])('%s renames and widens in its own words', (dialect, ...commands) => {
  expect(alterations(dialect, 'DECIMAL(12,2)')).toEqual(commands);
});

it('copies the rows for another scale on Snowflake', () => {
  const { script } = migrationOf(priced('DECIMAL(9,2)'), priced('DECIMAL(12,4)'), 'snowflake');
  expect(script).toMatch(/CAST\(price AS DECIMAL\(12,4\)\).*FROM vault\.info_old_/s);
  expect(script).not.toContain('SET DATA TYPE');
});

it('refuses on Spark what needs an update', () => {
  const feed = (more) =>
    projectOf(itemPipeline({ a: 'TEXT', ...FEED_FIELDS, ...more }, {}, changeFeed('info')));
  expect(migrationOf(feed({}), feed({ b: 'TEXT' }), 'spark').refusals[0]).toMatch(
    /Spark cannot update the hashes that feed has seen of vault\.info/,
  );
});

it.each(['snowflake', 'sqlserver', 'bigquery', 'databricks'])(
  'replaces a view on %s, since dropping it would drop its grants',
  (dialect) => {
    const { script } = migrationOf(priced('INTEGER'), priced('DECIMAL(12,2)'), dialect);
    expect(script).toContain('VIEW vault.info_history');
    expect(script).not.toContain('DROP VIEW');
  },
);

it("adds a table's columns in one statement on BigQuery, which limits their rate", () => {
  const grown = projectOf(itemPipeline({ price: 'INTEGER', a: 'TEXT', b: 'DATE' }));
  expect(migrationOf(priced('INTEGER'), grown, 'bigquery').script).toContain(
    'ALTER TABLE vault.info\n  ADD COLUMN a STRING,\n  ADD COLUMN b DATE;',
  );
});

it.each(['snowflake', 'bigquery'])(
  'copies a table on %s to rename its clustering column',
  (dialect) => {
    const clustered = (project, column) =>
      withChanges(project, [
        [
          'vaultwright.json',
          JSON.stringify({
            renames: project.manifest.renames,
            physical: { [dialect]: { 'vault.info': { cluster_by: [column] } } },
          }),
        ],
      ]);
    const before = priced('INTEGER');
    const after = renameColumn('vault.info', 'PRICE', 'cost')(before);
    const { script } = migrationOf(clustered(before, 'price'), clustered(after, 'cost'), dialect);
    expect(script).toMatch(/CLUSTER BY \(?cost.*price AS cost.*FROM vault\.info_old_/s);
    expect(script).not.toContain('RENAME COLUMN');
  },
);
