import { groupBy } from '../collections';
import { DIALECT_LABELS } from '../dialects/dialect-names';
import { isError } from '../problem';
import { diagramPath, MAIN_VIEW } from '../project/paths';
import { counted } from '../wording';
import { MAPPING_FILE, MART_FILE, PROBLEMS_PAGE, SOURCES_PAGE, TABLES_PAGE } from './addresses';
import type { Area, Catalogue, Entry } from './catalogue';
import { type Content, html } from './html';
import {
  callout,
  entryLink,
  facts,
  grid,
  heading,
  note,
  problemCallout,
  section,
  sectionAnchor,
} from './parts';
import { viewPicture } from './pictures';

const KIND_TITLES: Record<Exclude<Entry['kind'], 'source'>, string> = {
  hub: 'Hubs',
  lnk: 'Links',
  sat: 'Satellites',
  ref: 'Reference tables',
  derived: 'Derived tables',
};

function byKind(tables: Iterable<Entry>): { kind: string; title: string; entries: Entry[] }[] {
  const groups = groupBy(tables, ({ kind }): string => kind);
  return Object.entries(KIND_TITLES).flatMap(([kind, title]) => {
    const entries = groups.get(kind);
    return entries ? { kind, title, entries } : [];
  });
}

function entryList(entries: readonly Entry[], unit: string): Content {
  const rows = entries.map((entry) => {
    const personal = [...entry.columns.values()].filter(({ isPersonal }) => isPersonal).length;
    const hasGaps = entry.gaps.length > 0 || entry.problems.some(isError);
    return {
      cells: [
        [entryLink(entry), hasGaps && html` <mark>incomplete</mark>`],
        entry.schema,
        [entry.columns.size, personal > 0 && html` <mark>${personal} personal</mark>`],
        entry.description,
      ],
    };
  });
  return html`<div class="list">${grid(['Name', 'Schema', unit, 'Description'], rows)}</div>`;
}

function tableLists(tables: Iterable<Entry>): Content {
  return byKind(tables).map(({ title, entries }) => section(title, entryList(entries, 'Columns')));
}

export function indexPage(catalogue: Catalogue): Content {
  const { name, tables, sources, areas, problems, project } = catalogue;
  const main = project.diagrams.get(diagramPath(MAIN_VIEW));
  const errors = problems.filter(isError).length;
  const figure = (kind: string, href: string, count: number, title: string): Content =>
    html`<a href="${href}"><strong>${count}</strong><span class="${kind}">${title}</span></a>`;
  const areaRows = areas.map(({ page, view, tables: members }) => ({
    cells: [
      html`<a href="${page}">${view.name}</a>`,
      view.owner,
      String(members.length),
      view.description,
    ],
  }));
  return [
    heading('Data Vault documentation', name, main?.description),
    main?.owner && facts([['Owner', main.owner]]),
    errors > 0 &&
      callout(
        'error',
        html`The project has ${counted(errors, 'error')}, so parts of it are missing here. <a href="${PROBLEMS_PAGE}">See which.</a>`,
      ),
    html`<div class="figures">
      ${figure('source', SOURCES_PAGE, sources.length, 'Sources')}
      ${byKind(tables.values()).map(({ kind, title, entries }) =>
        figure(kind, `${TABLES_PAGE}#${sectionAnchor(title)}`, entries.length, title),
      )}
    </div>`,
    areas.length > 0 &&
      section('Subject areas', grid(['Name', 'Owner', 'Tables', 'Description'], areaRows)),
    main && section('Model', viewPicture(catalogue, main)),
    section(
      'Files',
      facts([
        [
          'Mapping',
          html`<a href="${MAPPING_FILE}" download>${MAPPING_FILE}</a>: every source field and where it goes, for a spreadsheet.`,
        ],
        [
          'Metadata mart',
          html`<a href="${MART_FILE}" download>${MART_FILE}</a>: this catalogue and its lineage as tables, for ${DIALECT_LABELS[catalogue.dialect]}.`,
        ],
      ]),
    ),
  ];
}

export function tablesPage({ tables }: Catalogue): Content {
  return [
    heading(counted(tables.size, 'table'), 'Tables'),
    tables.size === 0 && note('There is no table yet. Map a source to a hub.'),
    tableLists(tables.values()),
  ];
}

export function sourcesPage({ sources }: Catalogue): Content {
  const lead = 'Each source has its mapping to the vault, and the developer sheet of its pipeline.';
  return [
    heading(counted(sources.length, 'source'), 'Sources', lead),
    sources.length === 0
      ? note('There is no source yet. Import one.')
      : entryList(sources, 'Fields'),
  ];
}

export function areaPage({ view, tables }: Area, catalogue: Catalogue): Content {
  return [
    heading('Subject area', view.name, view.description),
    view.owner && facts([['Owner', view.owner]]),
    viewPicture(catalogue, view),
    tableLists(tables),
  ];
}

export function problemsPage({ problems, sources, project }: Catalogue): Content {
  const rows = sources
    .filter((source) => source.problems.some(isError))
    .map((source) => ({
      cells: [
        entryLink(source),
        source.document.outline
          ? 'The developer sheet, and perhaps some tables, columns and lineage.'
          : 'All of it: its fields, and the tables that only it declares.',
      ],
    }));
  return [
    heading(counted(problems.length, 'problem'), 'Problems'),
    rows.length > 0 && section('What is missing', grid(['Source', 'Missing'], rows)),
    section(
      'Errors and warnings',
      problems.map((each) => problemCallout(each, project.files)),
    ),
  ];
}
