import { availableParallelism, cpus } from 'node:os';

const SUITES: Record<string, () => Promise<{ run(): Promise<void> }>> = {
  canvas: () => import('./browser/canvas'),
  edits: () => import('./browser/edits'),
  jobs: () => import('./browser/jobs'),
  compile: () => import('./compile'),
  run: () => import('./browser/run'),
  importers: () => import('./importers'),
  scale: () => import('./scale'),
  loads: () => import('./loads/orders'),
  patterns: () => import('./loads/patterns'),
};

const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !Object.hasOwn(SUITES, name));
if (unknown.length > 0) {
  console.error(
    `No such suite: ${unknown.join(', ')}. There are: ${Object.keys(SUITES).join(', ')}.`,
  );
  process.exit(2);
}

console.log(`${availableParallelism()} cores, ${cpus()[0]?.model}, Node.js ${process.version}`);
for (const [name, load] of Object.entries(SUITES)) {
  if (asked.length === 0 || asked.includes(name)) await (await load()).run();
}
