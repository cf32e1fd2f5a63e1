import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';
import { BUILT_IN_PARTS } from './built-in-parts.ts';

const RULE = '='.repeat(80);

function noticeOf(folder: string): string {
  const { name, version, license, author, homepage, repository } = JSON.parse(
    readFileSync(join(folder, 'package.json'), 'utf8'),
  );
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice|third.?party)/i.test(file))
    .sort()
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  if (!license && texts.length === 0) throw new Error(`${name} is bundled, and has no licence.`);
  const parts = BUILT_IN_PARTS[name]?.map((part) => `- ${part}`);
  const head = [
    `${name} ${version}${license ? ` (${license})` : ''}`,
    author?.name ?? author,
    homepage ?? repository?.url ?? repository,
  ];
  return [
    head.filter(Boolean).join('\n'),
    ...(parts ? [`It holds:\n${parts.join('\n')}`] : []),
    ...(texts.length > 0
      ? texts
      : [`The package names its licence, ${license}, and has no text of it.`]),
  ].join('\n\n');
}

/**
 * Lists every package with code, a style, a font or WebAssembly in the output. Vite's own
 * `build.license` leaves out workers and assets, so each worker's build gets `collect` too.
 */
export function thirdPartyNotices(): { collect: () => Plugin; write: Plugin } {
  const folders = new Set<string>();
  const collect = (): Plugin => ({
    name: 'collect-packages',
    generateBundle(_options, bundle) {
      for (const output of Object.values(bundle)) {
        for (const path of output.type === 'chunk' ? output.moduleIds : output.originalFileNames) {
          const folder = /^\0?(.*node_modules\/(?:@[^/]+\/)?[^/]+)/.exec(path)?.[1];
          if (folder) folders.add(folder);
        }
      }
    },
  });
  const write: Plugin = {
    name: 'third-party-notices',
    generateBundle() {
      const notices = [...new Set([...folders].map(noticeOf))].sort();
      const source = `${['Vaultwright holds the following work of others.', ...notices].join(`\n\n${RULE}\n`)}\n`;
      // A host may name no character set for a text file.
      this.emitFile({
        type: 'asset',
        fileName: 'third-party-notices.txt',
        source: `\uFEFF${source}`,
      });
    },
  };
  return { collect, write };
}
