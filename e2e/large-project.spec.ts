import { strToU8, zipSync } from 'fflate';
import { largeProject } from '../src/testing/large-project';
import { expect, file, test } from './support/app';

/** Counts the components that React renders, through the hook that it offers its developer tools. */
function countRenders() {
  const PERFORMED_WORK = 1;
  const visit = (first) => {
    for (let fiber = first; fiber; fiber = fiber.sibling) {
      if (fiber.flags & PERFORMED_WORK) globalThis.renders++;
      if (fiber.child !== fiber.alternate?.child) visit(fiber.child);
    }
  };
  globalThis.renders = 0;
  globalThis.__REACT_DEVTOOLS_GLOBAL_HOOK__ = {
    supportsFiber: true,
    inject: () => 1,
    onCommitFiberRoot: (_, root) => visit(root.current),
  };
}

test('with 2,000 tables, only what is in sight is mounted and rendered', async ({ app, page }) => {
  await page.addInitScript(countRenders);
  const rendersDuring = async (work) => {
    await page.evaluate(() => {
      globalThis.renders = 0;
    });
    await work();
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(resolve)));
    return page.evaluate(() => globalThis.renders);
  };
  const files = [...largeProject(2000)].map(([path, text]) => [path, strToU8(text)]);
  await app.importFiles([file('large.zip', zipSync(Object.fromEntries(files)))]);
  await expect(page.getByRole('img', { name: /Overview of the model/ })).toBeVisible();
  await expect(page.locator('.card')).toHaveCount(0);

  await app.command('spare source3');
  await app.command('topic3_main_sat');
  const satellite = app.table('topic3_main_sat');
  await expect(satellite).toContainText('8 more columns');
  expect(await page.locator('.card').count()).toBeLessThan(30);
  expect(await page.locator('.table-lines path').count()).toBeLessThan(200);
  expect(await page.getByRole('treeitem').count()).toBeLessThan(70);

  await app.hold(app.field('source3', 'spare'), app.header('topic3_main_sat'));
  const drop = await rendersDuring(async () => {
    await page.mouse.up();
    await expect(satellite).toContainText('9 more columns');
  });
  expect(drop).toBeGreaterThan(0);
  expect(drop).toBeLessThan(2000);

  // The place is not in the diagram's file yet, and a rename must keep it all the same.
  const place = await satellite.boundingBox();
  await app.header('topic3_main_sat').dblclick();
  await page.getByLabel('Table name').fill('topic3_core_sat');
  await page.keyboard.press('Enter');
  await expect(app.table('topic3_core_sat')).toBeVisible();
  expect(await app.table('topic3_core_sat').boundingBox()).toEqual(place);

  const { x, y } = await app.centre(app.header('topic3_core_sat'));
  await app.hold({ x, y }, { x: x + 16, y });
  const step = await rendersDuring(() => page.mouse.move(x + 32, y));
  await page.mouse.up();
  expect(step).toBeGreaterThan(0);
  expect(step).toBeLessThan(150);

  await page.getByRole('img', { name: 'Minimap' }).click({ position: { x: 20, y: 40 } });
  await expect(app.table('topic3_core_sat')).toHaveCount(0);
  await expect(page.locator('.card').first()).toBeAttached();
});
