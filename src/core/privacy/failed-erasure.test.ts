import { expect, it } from 'vitest';
import { erase, everything, holding, personal } from '../../testing/erasing';
import { hubOf, linkOf, pipelineOf, satelliteOf, TestVault } from '../../testing/test-vault';
import { withoutTransactions } from '../../testing/without-transactions';
import { erasure } from './erasure-script';

const engine = withoutTransactions();

const CARDS = pipelineOf(
  {
    mail: [personal(), 'person'],
    town: ['TEXT', 'info'],
    card: [personal(), 'card'],
    brand: ['TEXT', 'card_info'],
    since: ['TEXT', 'terms'],
  },
  [
    hubOf('person'),
    satelliteOf('info', 'person'),
    hubOf('card'),
    satelliteOf('card_info', 'card'),
    linkOf('owns', ['person', { table_name: 'card', xvw_is_dependent: true }]),
    satelliteOf('terms', 'owns'),
  ],
);

it('completes an erasure that failed after any of its updates, with every row still joined', async () => {
  let updates = 1;
  for (let done = 1; done <= updates; done++) {
    const vault = await TestVault.of(engine(), CARDS);
    await vault.load([
      ['SECRET', 'Ulm', 'SECRET 1', 'gold', 'May'],
      ['other', 'Kiel', 'other 2', 'plain', 'June'],
    ]);
    const oldKeys = await vault.column(`SELECT unnest([hk_owns, hk_person, hk_card])
      FROM vault.owns JOIN vault.person USING (hk_person) WHERE mail = 'SECRET'`);
    const { script } = erasure(vault.project, { hub: 'person', key: ['SECRET'] }, 'duckdb');
    const ends = [...script.matchAll(/^UPDATE [^;]*;/gm)].map(
      (each) => each.index + each[0].length,
    );
    updates = ends.length;
    await engine().run(script.slice(0, ends[done - 1]));
    // The session ends with the failure.
    for (const table of await vault.column(
      'SELECT table_name FROM duckdb_tables() WHERE temporary',
    ))
      await engine().run(`DROP TABLE temp.${table}`);
    await erase(vault, 'person', 'SECRET');

    const left = await everything(vault);
    expect(
      ['SECRET', ...oldKeys].flatMap((each) => holding(left, each)),
      `after ${done}`,
    ).toEqual([]);
    expect(
      await vault.lines(`SELECT mail, town, card, brand, since FROM vault.terms_current
        JOIN vault.owns USING (hk_owns) JOIN vault.person USING (hk_person) JOIN vault.card USING (hk_card)
        JOIN vault.info_current USING (hk_person) JOIN vault.card_info_current USING (hk_card) ORDER BY town`),
      `after ${done}`,
    ).toEqual(['other Kiel other 2 plain June', '- Ulm - gold May']);
  }
  expect(updates).toBeGreaterThan(8);
});
