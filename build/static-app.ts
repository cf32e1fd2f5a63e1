import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Plugin } from 'vite';
import { CONTENT_POLICY } from '../src/core/content-policy.ts';

/** A static host sends no policy, so the page carries it. The dev server needs inline scripts. */
export const contentPolicy: Plugin = {
  name: 'content-policy',
  apply: 'build',
  transformIndexHtml: (page) =>
    page.replace(
      '<title>',
      `<meta http-equiv="Content-Security-Policy" content="${CONTENT_POLICY}" />\n    $&`,
    ),
};

/** Writes the service worker for exactly the files that the build has left in its folder. */
export const serviceWorker: Plugin = {
  name: 'service-worker',
  apply: (_config, { command, isSsrBuild }) => command === 'build' && !isSsrBuild,
  writeBundle({ dir = '' }, bundle) {
    const sizeOf = (path: string): number => statSync(join(dir, path)).size;
    const files = readdirSync(dir, { recursive: true, encoding: 'utf8' })
      .filter((path) => statSync(join(dir, path)).isFile() && path !== 'service-worker.js')
      .map((path) => path.replaceAll(sep, '/'))
      .sort()
      .sort((a, b) => sizeOf(a) - sizeOf(b));
    const hash = createHash('sha256').update(files.join());
    for (const path of files)
      if (!path.startsWith('assets/')) hash.update(readFileSync(join(dir, path)));
    const constants = Object.entries({
      VERSION: hash.digest('hex').slice(0, 12),
      ENTRY: Object.values(bundle).find((each) => each.type === 'chunk' && each.isEntry)?.fileName,
      FILES: files,
    }).map(([name, value]) => `const ${name} = ${JSON.stringify(value)};\n`);
    const code = readFileSync('src/app/service-worker.js', 'utf8');
    writeFileSync(join(dir, 'service-worker.js'), `${constants.join('')}\n${code}`);
  },
};
