import AxeBuilder from '@axe-core/playwright';
import { expect, test } from './support/app';

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds no serious violation in the ${colorScheme} theme`, async ({ app, page }) => {
    test.slow();
    const audit = async (screen) => {
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
      const serious = violations.filter(
        ({ impact }) => impact === 'serious' || impact === 'critical',
      );
      expect
        .soft(
          serious.map(
            ({ id, nodes }) =>
              `${screen}: ${id} at ${nodes.slice(0, 3).map(({ target }) => target)}`,
          ),
        )
        .toEqual([]);
    };
    await page.emulateMedia({ colorScheme });
    await page.goto('/');
    await audit('first screen');
    await app.startExample();
    await app.header('customer_crm_sat').click();
    await expect(page.locator('.view-line').first()).toBeVisible();
    await audit('model');
    await app.command('loyalty_tier');
    await page.keyboard.press('m');
    await app.tab('Problems');
    await audit('mapping');
    for (const [command, screen] of [
      ['model profiles', 'profiles'],
      ['List the keys', 'keys'],
    ]) {
      await app.command(command);
      await audit(screen);
      await page.keyboard.press('Escape');
    }
    await app.command('store_hub');
    await page.keyboard.press('l');
    await audit('type-ahead');
    await page.keyboard.press('Enter');
    await expect(app.dialog).toContainText('Driving key');
    await audit('link dialog');
  });
}
