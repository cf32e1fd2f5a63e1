import AxeBuilder from '@axe-core/playwright';
import { expect, file, test } from './support/app';

const SCHEMA = `
  CREATE TABLE fleet.boats (id int PRIMARY KEY, hull text, owner_email text, rowguid uuid);
  CREATE TABLE fleet.vessels (call_sign varchar(20) PRIMARY KEY, tons int);
  CREATE TABLE land.ports (id int PRIMARY KEY, depth int);
  CREATE TABLE land.trips (id int PRIMARY KEY, boat_id int REFERENCES fleet.boats,
    port_id int REFERENCES land.ports, miles int);
  CREATE TABLE land.scratch (note text);`;

async function review(app, files) {
  await app.importFiles(files);
  // Small data files need no preview, and are imported at once.
  if (files[0].name.endsWith('.sql')) await app.submit('Import and propose a model');
  else await app.page.locator('.notices').getByRole('button', { name: 'Propose a model' }).click();
  const dialog = app.page.getByRole('dialog', { name: 'Propose a model' });
  const pane = dialog.getByRole('region', { name: 'Proposal' });
  const button = (name, within = dialog) => within.getByRole('button', { name, exact: true });
  const show = (name) => dialog.getByRole('rowheader', { name, exact: true }).click();
  await expect(dialog.getByRole('grid')).toBeFocused();
  return { dialog, pane, button, show };
}

const tablesOf = (document) =>
  document.data_vault_model.flatMap(({ tables }) => tables.map((each) => each.table_name));

test('a schema becomes a drawn vault with a view per schema, as one undo step', async ({
  app,
  page,
}) => {
  const { pane, button, show } = await review(app, [file('harbour.sql', SCHEMA)]);
  await show('trips');
  await expect(pane).toContainText('boat_id is a declared foreign key to boats');
  const { violations } = await new AxeBuilder({ page }).include('.review').analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual(
    [],
  );

  await button('Accept all').click();
  await expect(app.table('trip_boat_lnk')).toBeVisible();
  await app.expectNoErrors();
  expect(JSON.parse((await app.exported())['diagrams/land.json']).tables).toContain(
    'vault.trip_port_esat',
  );
  await page.keyboard.press('ControlOrMeta+z');
  await expect(page.locator('[data-table]')).toHaveCount(0);
  await expect(app.source('trips')).toContainText('0/4');
});

test('changes, merges, rejections and bulk settings survive a reload, and shape the model', async ({
  app,
  page,
}) => {
  const { dialog, pane, button, show } = await review(app, [file('harbour.sql', SCHEMA)]);
  await button('Add the rule: rowguid is ignored').click();
  await show('trips');
  await pane.getByLabel('Named after').fill('voyage');
  await page.keyboard.press('Enter');
  await pane.getByLabel('voyage_port_lnk').click();
  await show('vessels');
  await button('Merge into…', pane).click();
  await page.getByRole('option', { name: /boat_hub/ }).click();
  await expect(pane).toContainText('You merged it into boat_hub');
  await show('scratch');
  await page.keyboard.press('r');
  await dialog.getByLabel('Select boats').check();
  await dialog.getByLabel('Select ports').check();
  await button('Delivery').click();
  await page.getByRole('menuitem', { name: 'Full extract' }).click();
  await expect(dialog.getByLabel('Delivery of ports')).toHaveValue('full');
  await button('Close').click();

  await expect(app.saveStatus).toHaveText('Saved');
  await page.reload();
  await button('Propose a model', app.inspector).click();
  await expect(dialog.getByRole('status')).toContainText('4 of 5 sources open');
  await button('Accept all').click();
  const files = await app.exported();
  const document = (name) => JSON.parse(files[`pipelines/${name}.dvpd.json`]);
  expect(tablesOf(document('trips'))).toEqual([
    'voyage_hub',
    'boat_hub',
    'voyage_sat',
    'voyage_boat_lnk',
    'voyage_boat_esat',
  ]);
  expect(tablesOf(document('vessels'))).toEqual(['boat_hub', 'boat_vessel_sat']);
  expect(tablesOf(document('scratch'))).toEqual([]);
  expect(document('boats').fields.at(-1)).toMatchObject({
    field_name: 'rowguid',
    xvw_ignored: true,
  });
  expect(
    ['boats', 'ports', 'trips'].map((name) => 'deletion_detection_rules' in document(name)),
  ).toEqual([true, true, false]);
});

test('samples are profiled for the source list, the inspector and the proposal', async ({
  app,
  page,
}) => {
  const { pane, button, show } = await review(app, [
    file('boats_2025-01-01.csv', 'boat_id,colour\n1,red \n2,\n3,blue\n4,blue'),
    file('boats_2025-01-02.csv', 'boat_id,colour\n1,red \n2,\n3,green\n4,blue'),
    file('trips_2025-01-01.csv', 'trip_id,boat_id\n1,1\n2,1\n3,9'),
  ]);
  await show('boats');
  await expect(pane).toContainText('is unique in 8 sample rows');
  await page.keyboard.press('a');
  await expect(pane.getByRole('heading')).toHaveText('trips');
  await button('Close').click();

  await expect(app.field('boats', 'colour').getByRole('img')).toHaveAccessibleName(
    '75% filled, 83% distinct, 25% changed',
  );
  await app.field('boats', 'colour').click();
  await expect(app.inspector).toContainText('Stray spaces2 rows, 25%');
  await app.field('trips', 'boat_id').click();
  await expect(
    app.inspector.getByRole('list', { name: 'Hubs that hold its values' }),
  ).toContainText('boat_hubhas 50%');
});
