import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { expect, it } from 'vitest';
import { chainProject, NASTY, wideProject } from '../../testing/documented';
import { exampleFiles } from '../../testing/sandbox-runs';
import { hubOf, itemPipeline, pipelineOf, projectOf } from '../../testing/test-vault';
import { allColumns } from '../compiler/columns';
import { DIALECT_NAMES } from '../dialects/dialect-names';
import { loadScript } from '../generate/scripts';
import { openProject, withChanges } from '../project/project';
import { buildCatalogue } from './build-catalogue';
import { filesOf, siteOf } from './site';

const written = (project) => new Map(filesOf(siteOf(buildCatalogue(project, 'postgres'))));
const pagesOf = (files) => [...files].filter(([path]) => path.endsWith('.html'));
const textOf = (markup) =>
  markup
    .replace(/<(li|td|th|dt|dd|p)\b/g, ' $&')
    .replace(/<[^>]*>/g, '')
    .replace(/ +/g, ' ')
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
const rowOf = (page, id) =>
  textOf(page.split(`<tr id="${id}">`)[1].split(/<tr|<\/table/)[0]).trim();

function brokenLinks(files) {
  return pagesOf(files).flatMap(([path, page]) =>
    [...page.matchAll(/(?<!<base) (?:href|src)="(?!data:)([^"#]*)#?([^"]*)"/g)]
      .filter(([, target, id]) => !files.get(target)?.includes(id && ` id="${id}"`))
      .map(([link]) => `${path}:${link}`),
  );
}

it.each(['bookshop', 'willibald'])('lists every column of %s, with no broken link', (example) => {
  const project = openProject(exampleFiles(example));
  const files = written(project);
  for (const [id, { table }] of project.vault.tables)
    for (const { name } of allColumns(table))
      expect(files.get(`tables/${id}.html`)).toContain(`<th>${name.toLowerCase()}`);
  expect(brokenLinks(files)).toEqual([]);
  expect(written(openProject(new Map([...project.files].reverse())))).toEqual(files);
});

it('follows a column both ways through a rule, the vault, a query and a mart', () => {
  const files = written(chainProject());
  expect(rowOf(files.get('tables/mart.dim.html'), 'lc-score')).toBe(
    "score rating.score scores.score info.label by a query feed.label first || ' ' || last feed.first by a hard rule feed.last by a hard rule",
  );
  expect(rowOf(files.get('sources/feed.html'), 'c-last')).toMatch(
    /feed\.label by a hard rule .* info\.label scores\.score by a query rating\.score dim\.score/,
  );
  expect(rowOf(files.get('tables/mart.dim.html'), 'c-surname')).toContain('personal');
  expect(brokenLinks(files)).toEqual([]);
});

it.each(DIALECT_NAMES)('names the stage columns that the load for %s has', (dialect) => {
  const project = openProject(exampleFiles('bookshop'));
  const pipeline = project.vault.pipelines.find(({ name }) => name === 'shop_order_lines');
  const page = siteOf(buildCatalogue(project, dialect)).get('sources/shop_order_lines.html')();
  const [, stage, hashes] = page.split('<h3>');
  const names = [...stage.split('<tbody>')[1].matchAll(/<th>(\w+)/g)].map(([, name]) => name);
  expect(names).toContain('lk_order_line');
  const script = loadScript(pipeline, dialect).toLowerCase();
  for (const name of names) expect(script).toContain(name);
  expect(textOf(hashes)).toMatch(
    /lk_order_line order_line_lnk +line_no .* order_no .* isbn .*MD5/i,
  );
});

it('keeps users’ text as text in pages, the index and the mapping', () => {
  const files = written(chainProject(NASTY));
  for (const [, page] of pagesOf(files)) expect(page).not.toMatch(/<img|<\/script><img/);
  expect(textOf(files.get('index.html'))).toContain(NASTY);
  const window = {};
  new Function('window', files.get('assets/search-index.js'))(window);
  expect(window.searchIndex.find(([name]) => name === 'rating')[4]).toContain(NASTY);
  const { data } = Papa.parse(files.get('mapping.csv'), { header: true, skipEmptyLines: true });
  expect(data.find((row) => row.to === 'vault.info' && row.to_column === 'first')).toMatchObject({
    from: 'feed',
    rule: 'upper(first)',
    description: `'${NASTY}`,
  });
});

it.each(['=a', '+a', '-a', '@a', ' =a', '\t=a', 'a;=b', 'a\n=b', 'a;"=b'])(
  'lets no spreadsheet take the field %j for a formula',
  (name) => {
    const csv = written(projectOf(itemPipeline({ [name]: ['TEXT'] }))).get('mapping.csv');
    expect(csv).toContain('Not mapped');
    expect(csv).not.toMatch(/(^|[,;\t\n])"*[=+\-@]/);
  },
);

it('gives each name a file of its own, inside the site', () => {
  const names = [
    'index',
    'Index',
    'CON',
    'con',
    'con.x',
    '../x',
    '.._x',
    'é',
    'e\u0301',
    '',
    '__proto__',
    'x'.repeat(300),
    'x'.repeat(301),
    'twin',
    'twin',
  ];
  const documents = names.map((name) =>
    pipelineOf({ id: ['TEXT', 'item'] }, [hubOf('item')], { pipeline_name: name }),
  );
  const files = written(projectOf(documents));
  const sources = [...files.keys()].filter((path) => path.startsWith('sources/'));
  expect(sources).toHaveLength(names.length);
  for (const path of sources) expect(path).toMatch(/^sources\/(?!con\.|\.)[a-z\d_.-]{1,110}$/);
  expect(brokenLinks(files)).toEqual([]);
});

it('says what errors have left out, and documents the rest', () => {
  const project = openProject(exampleFiles('bookshop'));
  const orders = 'pipelines/shop_orders.dvpd.json';
  const files = written(
    withChanges(project, [
      ['pipelines/crm_phones.dvpd.json', '{ "pipeline_name": '],
      [orders, project.files.get(orders).replace('"TIMESTAMP"', '"TIMESTUMP"')],
    ]),
  );
  expect(textOf(files.get('index.html'))).toMatch(/has \d+ errors, so parts of it are missing/);
  expect(textOf(files.get('problems.html'))).toMatch(/crm_phones All of it.*TIMESTUMP/s);
  expect(files.has('tables/vault.customer_phone_msat.html')).toBe(false);
  expect(files.get('tables/vault.order_shop_sat.html')).toContain('shop_orders has errors');
  expect(files.get('sources/crm_customers.html')).toContain('Load operations');
  expect(brokenLinks(files)).toEqual([]);
  expect(brokenLinks(written(openProject(new Map())))).toEqual([]);
});

it('grows in step with the project, even where all sources and marts share one hub', () => {
  const size = (sources) =>
    [...written(wideProject(sources)).values()].reduce((sum, { length }) => sum + length, 0);
  const [small, middle, large] = [61, 76, 91].map(size);
  expect((large - middle) / (middle - small)).toBeLessThan(1.005);
});

it('has the colours of the app', () => {
  const tokens = (text) => text.match(/^ {2}--[\w-]+: light-dark.*/gm);
  const own = tokens(readFileSync('src/core/documentation/assets/base.css', 'utf8'));
  expect(tokens(readFileSync('src/ui/tokens.css', 'utf8'))).toEqual(expect.arrayContaining(own));
  expect(own.length).toBeGreaterThan(20);
});
