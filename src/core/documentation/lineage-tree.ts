import { type EntryColumn, type Flow, WAYS } from './catalogue';
import { type Content, html } from './html';
import { code, columnAnchor, columnLink } from './parts';

type Direction = 'from' | 'to';

/**
 * How many farther columns one direct flow unfolds to. Without a limit, a hub with many sources
 * and many marts would put each pair of them on a page.
 */
const MOST_UNFOLDED = 8;

function step(flow: Flow, direction: Direction): Content {
  const column = flow[direction];
  const remarks = [flow.way !== 'copy' && WAYS[flow.way], flow.relation && `as ${flow.relation}`];
  const remark = remarks.filter(Boolean).join(', ');
  const rule = code(column.rule);
  return [columnLink(column), remark && html` <small>${remark}</small>`, rule && [' ', rule]];
}

function branch(first: Flow, direction: Direction): Content {
  // Breadth first, so that the limit takes the farthest columns. A cycle ends at the limit too.
  const root = { flow: first, children: [] as Branch[] };
  const queue: Branch[] = [root];
  for (const { flow, children } of queue) {
    for (const next of flow[direction][direction].slice(0, MOST_UNFOLDED + 1 - queue.length)) {
      const child = { flow: next, children: [] };
      children.push(child);
      queue.push(child);
    }
  }
  return printBranch(root, direction);
}

interface Branch {
  readonly flow: Flow;
  readonly children: Branch[];
}

function printBranch({ flow, children }: Branch, direction: Direction): Content {
  const column = flow[direction];
  const hidden = column[direction].length - children.length;
  const items = [
    children.map((child) => printBranch(child, direction)),
    hidden > 0 &&
      html`<li><a href="${column.entry.page}#${lineageAnchor(column)}">${hidden} more</a>`,
  ];
  return html`<li>${step(flow, direction)}${column[direction].length > 0 && html`<ul>${items}</ul>`}`;
}

/** A source has one table for fields and lineage. */
export function lineageAnchor(column: EntryColumn): string {
  return `${column.entry.kind === 'source' ? '' : 'l'}${columnAnchor(column)}`;
}

/** Every direct flow of the column in one direction, each followed onward. */
export function lineageTree(column: EntryColumn, direction: Direction): Content {
  const flows = column[direction];
  return (
    flows.length > 0 && html`<ul class="tree">${flows.map((flow) => branch(flow, direction))}</ul>`
  );
}
