import { formatProblem, isError, type Problem } from '../problem';
import type { ProjectFiles } from '../project/paths';
import { slug } from './addresses';
import type { Entry, EntryColumn } from './catalogue';
import { type Content, type Html, html, separated } from './html';

export function entryLink({ kind, page, name, label, id }: Entry): Html {
  return html`<a class="${kind}" href="${page}" title="${label} ${id}">${name}</a>`;
}

/** No section's id begins so. */
export function columnAnchor({ name }: EntryColumn): string {
  return `c-${slug(name)}`;
}

export function columnLink(column: EntryColumn): Html {
  const { kind, page, name } = column.entry;
  return html`<a class="${kind}" href="${page}#${columnAnchor(column)}"><span>${name}.</span>${column.name}</a>`;
}

export function columnName({ name, isPersonal }: EntryColumn): Content {
  return [name, isPersonal && html` <mark>personal</mark>`];
}

export function sectionAnchor(title: string): string {
  return title.toLowerCase().replaceAll(' ', '-');
}

export function section(title: string, ...content: readonly Content[]): Html {
  return html`<section id="${sectionAnchor(title)}"><h2>${title}</h2>${content}</section>`;
}

export interface Row {
  readonly id?: string;
  readonly cells: readonly Content[];
}

/** A column in which no row has anything is left out. The first cell names its row. */
export function grid(headings: readonly string[], rows: readonly Row[]): Content {
  const isUsed = headings.map((_, at) => rows.some(({ cells }) => cells[at]));
  const used = <T>(items: readonly T[]): T[] => items.filter((_, at) => isUsed[at]);
  const body = rows.map(({ id, cells }) => {
    const [first, ...rest] = used(cells);
    const start = id === undefined ? html`<tr>` : html`<tr id="${id}">`;
    return html`${start}<th>${first}${rest.map((cell) => html`<td>${cell}`)}`;
  });
  const head = used(headings).map((heading) => html`<th>${heading}`);
  return (
    rows.length > 0 && html`<div class="grid"><table><thead><tr>${head}<tbody>${body}</table></div>`
  );
}

export function facts(pairs: readonly (readonly [label: string, value: Content])[]): Html {
  const given = pairs.filter(([, value]) => value);
  return html`<dl>${given.map(([label, value]) => html`<dt>${label}<dd>${value}`)}</dl>`;
}

export function links(entries: Iterable<Entry>): Content {
  const all = [...entries].map(entryLink);
  return all.length > 0 && html`<span class="links">${separated(all, ' ')}</span>`;
}

export function heading(kind: Content, title: string, description?: string): Html {
  return html`<p class="kind">${kind}</p><h1>${title}</h1>${description && html`<p class="lead">${description}</p>`}`;
}

export function note(content: Content): Html {
  return html`<p class="note">${content}</p>`;
}

export function callout(tone: 'error' | 'warning', content: Content): Html {
  return html`<p class="callout ${tone}">${content}</p>`;
}

export function problemCallout(problem: Problem, files: ProjectFiles): Html {
  const text = formatProblem(problem, files.get(problem.file) ?? '');
  return callout(isError(problem) ? 'error' : 'warning', text);
}

export function code(text: string | undefined): Content {
  return text !== undefined && html`<code>${text}</code>`;
}
