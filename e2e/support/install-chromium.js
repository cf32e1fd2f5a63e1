import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { findChromium } from './find-chromium.js';

if (!findChromium()) {
  const canUseApt = existsSync('/etc/debian_version') && process.getuid?.() === 0;
  const command = canUseApt
    ? 'apt-get update && apt-get install -y chromium'
    : 'npx playwright install chromium';
  console.log(`No Chromium was found. Running: ${command}`);
  spawnSync(command, {
    shell: true,
    stdio: 'inherit',
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
  if (!findChromium()) {
    console.error(
      'Chromium could not be installed. Install Chromium or Chrome, or set CHROMIUM to its program file.',
    );
    process.exitCode = 1;
  }
}
