import {
  INDEX_FILE,
  INDEX_PAGE,
  MAPPING_FILE,
  MART_FILE,
  PROBLEMS_PAGE,
  SCRIPT_FILE,
  SOURCES_PAGE,
  STYLE_FILE,
  TABLES_PAGE,
} from './addresses';
import script from './assets/site.js?raw';
import { type Catalogue, entriesOf } from './catalogue';
import { sourcePage, tablePage } from './entry-pages';
import { type Content, html, printHtml } from './html';
import { mappingCsv } from './mapping-csv';
import { metadataMartScript } from './metadata-mart';
import { areaPage, indexPage, problemsPage, sourcesPage, tablesPage } from './overview-pages';
import { columnAnchor } from './parts';
import { STYLES } from './site-styles';

/** Path → its text. Each file is made when it is asked for, so one page of a huge site is quick. */
export type Site = ReadonlyMap<string, () => string>;

/** How every page begins, and so how an earlier run's pages are known. */
export const PAGE_START =
  '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="generator" content="Vaultwright">';

// A page from a folder has no origin that 'self' could name in every browser.
const POLICY =
  "default-src 'none'; script-src 'self' file:; style-src 'self' file:; font-src data:; img-src data:";

function page(catalogue: Catalogue, path: string, title: string, content: Content): string {
  const tabs = [
    [INDEX_PAGE, 'Overview'],
    [TABLES_PAGE, 'Tables'],
    [SOURCES_PAGE, 'Sources'],
    ...(catalogue.problems.length > 0 ? [[PROBLEMS_PAGE, 'Problems']] : []),
  ];
  const current = path.replace(/^areas\/.*/, INDEX_PAGE).replace(/\/.*/, '.html');
  const links = tabs.map(
    ([href, label]) =>
      html`<a href="${href}" aria-current="${String(href === current)}">${label}</a>`,
  );
  // With the base, every address is written from the root of the site.
  const rest = html`${path.includes('/') && html`<base href="../">`}
    <meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title} · ${catalogue.name}</title>
    <link rel="stylesheet" href="${STYLE_FILE}"><link rel="icon" href="data:,">
    <script defer src="${SCRIPT_FILE}"></script>
    <header>
      <strong>${catalogue.name}</strong><nav>${links}</nav>
      <div role="search">
        <input type="search" role="combobox" aria-label="Search" aria-controls="found" aria-expanded="false" placeholder="Search tables and columns" autocomplete="off"><kbd>/</kbd>
        <div id="found" role="listbox" aria-label="Results" hidden></div>
      </div>
    </header>
    <main>${content}</main>`;
  return `${PAGE_START}${printHtml(rest)}</html>\n`;
}

/** Rows of name, kind, its label, page, description and columns, as `assets/site.js` reads them. */
export function searchIndex(catalogue: Catalogue): unknown[] {
  const areas = catalogue.areas.map(({ view, page: path }) => [
    ...[view.name, 'area', 'Subject area', path, `${view.owner ?? ''} ${view.description ?? ''}`],
    [],
  ]);
  const entries = entriesOf(catalogue).map((entry) => [
    ...[
      entry.name,
      entry.kind,
      entry.label,
      entry.page,
      `${entry.schema ?? ''} ${entry.description ?? ''}`,
    ],
    [...entry.columns.values()].map((each) => [
      each.name,
      columnAnchor(each),
      each.description ?? '',
    ]),
  ]);
  return [...areas, ...entries];
}

/** A project with errors gets a site too, which says what is missing. */
export function siteOf(catalogue: Catalogue): Site {
  const site = new Map<string, () => string>();
  const add = (path: string, title: string, content: () => Content): void =>
    void site.set(path, () => page(catalogue, path, title, content()));
  add(INDEX_PAGE, 'Overview', () => indexPage(catalogue));
  add(TABLES_PAGE, 'Tables', () => tablesPage(catalogue));
  add(SOURCES_PAGE, 'Sources', () => sourcesPage(catalogue));
  if (catalogue.problems.length > 0) add(PROBLEMS_PAGE, 'Problems', () => problemsPage(catalogue));
  for (const area of catalogue.areas)
    add(area.page, area.view.name, () => areaPage(area, catalogue));
  for (const table of catalogue.tables.values())
    add(table.page, table.name, () => tablePage(table, catalogue));
  for (const source of catalogue.sources)
    add(source.page, source.name, () => sourcePage(source, catalogue));
  return site
    .set(STYLE_FILE, () => STYLES)
    .set(
      SCRIPT_FILE,
      () => `${script.replace('export function', 'function')}startSearch(document);\n`,
    )
    .set(INDEX_FILE, () => `window.searchIndex = ${JSON.stringify(searchIndex(catalogue))};\n`)
    .set(MAPPING_FILE, () => mappingCsv(catalogue))
    .set(MART_FILE, () => metadataMartScript(catalogue));
}

export function* filesOf(site: Site): Generator<[path: string, text: string]> {
  for (const [path, text] of site) yield [path, text()];
}
