import type { Catalogue, Entry, Source } from './catalogue';
import { developerSheet } from './developer-sheet';
import { type Content, html, separated } from './html';
import { lineageAnchor, lineageTree } from './lineage-tree';
import {
  callout,
  code,
  columnAnchor,
  columnName,
  facts,
  grid,
  heading,
  links,
  problemCallout,
  section,
} from './parts';
import { neighbourPicture } from './pictures';

function top(entry: Entry, { project }: Catalogue): Content {
  const areas = entry.areas.map(({ page, view: { name, owner } }) => [
    html`<a href="${page}">${name}</a>`,
    owner && ` (${owner})`,
  ]);
  const isSource = entry.kind === 'source';
  return [
    heading(html`<span class="${entry.kind}">${entry.label}</span>`, entry.name, entry.description),
    entry.gaps.map((gap) => callout('warning', gap)),
    entry.problems.map((problem) => problemCallout(problem, project.files)),
    neighbourPicture(entry),
    facts([
      ['Schema', entry.schema],
      ['Subject areas', areas.length > 0 && separated(areas)],
      ['Refers to', links(entry.parents)],
      ['Referred to by', links(entry.children)],
      [isSource || entry.kind === 'derived' ? 'Reads' : 'Loaded from', links(entry.inputs)],
      [isSource ? 'Loads' : 'Read by', links(entry.outputs)],
      ...entry.facts,
    ]),
  ];
}

export function tablePage(entry: Entry, catalogue: Catalogue): Content {
  const columns = [...entry.columns.values()];
  const listed = columns.map((column) => ({
    id: columnAnchor(column),
    cells: [columnName(column), code(column.type || undefined), column.role, column.description],
  }));
  const traced = columns
    .filter(({ from, to }) => from.length + to.length > 0)
    .map((column) => ({
      id: lineageAnchor(column),
      cells: [column.name, lineageTree(column, 'from'), lineageTree(column, 'to')],
    }));
  return [
    top(entry, catalogue),
    listed.length > 0 &&
      section('Columns', grid(['Column', 'Type', 'Role', 'Description'], listed)),
    traced.length > 0 && section('Lineage', grid(['Column', 'Comes from', 'Goes to'], traced)),
  ];
}

export function sourcePage(source: Source, catalogue: Catalogue): Content {
  const mapped = [...source.columns.values()].map((field) => ({
    id: columnAnchor(field),
    cells: [
      [columnName(field), field.description && html`<p>${field.description}</p>`],
      code(field.type),
      code(field.rule),
      lineageTree(field, 'from'),
      lineageTree(field, 'to') || html`<small>${field.role}</small>`,
    ],
  }));
  return [
    top(source, catalogue),
    source.query !== undefined && section('Query', html`<pre class="query">${source.query}</pre>`),
    mapped.length > 0 &&
      section('Mapping', grid(['Field', 'Type', 'Rule', 'Comes from', 'Goes to'], mapped)),
    developerSheet(source, catalogue),
  ];
}
