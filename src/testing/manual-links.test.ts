import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';

const CHECKOUT = resolve(import.meta.dirname, '../..');

const pagesIn = (folder, recursive) =>
  readdirSync(join(CHECKOUT, folder), { recursive })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(CHECKOUT, folder, name));
const PAGES = [...pagesIn('.', false), ...pagesIn('docs', true), ...pagesIn('examples', true)];

const captures = (page, pattern) =>
  [
    ...readFileSync(page, 'utf8')
      .replace(/^```.*?^```/gms, '')
      .matchAll(pattern),
  ].map(([, text]) => text);

/** As GitHub makes them from the headings. */
const anchorsOf = (page) =>
  captures(page, /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );

const LINKS = PAGES.flatMap((page) =>
  captures(page, /\]\((?!https?:)([^)]+)\)/g).map((address) => {
    const [path, anchor] = address.split('#');
    return { page, target: path ? resolve(dirname(page), path) : page, anchor };
  }),
);

test('every relative link and anchor in the manual leads somewhere', () => {
  const broken = LINKS.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test('the README links to every page of the manual', () => {
  const linked = LINKS.filter(({ page }) => page === join(CHECKOUT, 'README.md'));
  expect(linked.map(({ target }) => target)).toEqual(expect.arrayContaining(pagesIn('docs', true)));
});
