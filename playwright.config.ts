import { defineConfig } from '@playwright/test';
import { findChromium } from './e2e/support/find-chromium.js';

const port = Number(process.env.PORT ?? 4173);
const app = process.env.APP_DIR ?? 'dist/app';

// The tests run against the production build.
export default defineConfig({
  testDir: 'e2e',
  timeout: 90_000,
  expect: { timeout: 15_000 },
  fullyParallel: true,
  workers: 2,
  forbidOnly: process.env.CI === 'true',
  // A test that passes only at its second try is listed as flaky.
  retries: process.env.CI === 'true' ? 1 : 0,
  reporter: 'list',
  use: {
    baseURL: `http://127.0.0.1:${port}`,
    viewport: { width: 1366, height: 768 },
    permissions: ['clipboard-read', 'clipboard-write'],
    // Each test's browser would otherwise copy the whole app. install.spec.ts allows it.
    serviceWorkers: 'block',
    actionTimeout: 15_000,
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findChromium() },
  },
  webServer: {
    command: `node e2e/support/serve-app.js ${app} ${port}`,
    port,
  },
});
