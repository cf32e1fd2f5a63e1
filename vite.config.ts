import { chmodSync } from 'node:fs';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vitest/config';
import { jsonSchemas } from './build/json-schemas.ts';
import { contentPolicy, serviceWorker } from './build/static-app.ts';
import { thirdPartyNotices } from './build/third-party-notices.ts';

const notices = thirdPartyNotices();

const executableCommand: Plugin = {
  name: 'executable-command',
  apply: (_config, { isSsrBuild }) => isSsrBuild === true,
  writeBundle: ({ dir }) => chmodSync(`${dir}/main.js`, 0o755),
};

// One config builds both products: the app by default, the command line with `--ssr`.
export default defineConfig(({ isSsrBuild }) => ({
  base: './',
  plugins: [
    executableCommand,
    react(),
    contentPolicy,
    jsonSchemas,
    notices.collect(),
    notices.write,
    serviceWorker,
  ],
  publicDir: isSsrBuild ? false : 'public',
  // Bundled dependencies start faster. The external ones read files that lie beside their code.
  ssr: isSsrBuild
    ? { noExternal: true, external: ['@duckdb/duckdb-wasm', '@electric-sql/pglite', 'open'] }
    : {},
  worker: { format: 'es', plugins: () => [notices.collect()] },
  optimizeDeps: {
    // The dev server reloads the page when a worker brings a dependency that it has not seen.
    entries: ['index.html', 'src/**/*-worker.ts'],
    // PGlite finds its WebAssembly beside its own modules, so they must stay in place.
    exclude: ['@electric-sql/pglite'],
  },
  build: {
    outDir: isSsrBuild ? 'dist/cli' : 'dist/app',
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    chunkSizeWarningLimit: 4500,
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  test: {
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['src/**/*.test.ts'], exclude: ['src/cli/**'] },
      },
      {
        extends: true,
        test: {
          name: 'cli',
          include: ['src/cli/**/*.test.ts'],
          globalSetup: 'src/testing/build-cli.ts',
        },
      },
    ],
  },
}));
