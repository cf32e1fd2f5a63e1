import { defineConfig } from 'vite';

// The benchmarks are built like the command line, so that they time production code.
export default defineConfig({
  publicDir: false,
  logLevel: 'warn',
  // As deep as src/testing, whose code finds the public data sets by a relative path.
  build: { ssr: 'bench/main.ts', outDir: 'dist/bench', assetsDir: '' },
});
