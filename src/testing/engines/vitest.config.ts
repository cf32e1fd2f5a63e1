import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const HOUR = 3_600_000;

export default defineConfig({
  root: fileURLToPath(new URL('../../..', import.meta.url)),
  test: {
    include: ['src/testing/engines/*.check.ts'],
    // One engine at a time, since each takes what processor it can get.
    fileParallelism: false,
    reporters: ['verbose'],
    testTimeout: HOUR,
    hookTimeout: HOUR,
  },
});
