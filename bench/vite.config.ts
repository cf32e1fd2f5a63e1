import { defineConfig } from 'vite';

// The benchmarks are built like the command line, so that they time production code.
export default defineConfig({
  publicDir: false,
  logLevel: 'warn',
  build: { ssr: 'bench/main.ts', outDir: 'dist/bench' },
});
