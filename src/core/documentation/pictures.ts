import { derivedTables } from '../derived/derived-tables';
import { packedLayout } from '../diagram/auto-layout';
import type { DiagramColours } from '../diagram/diagram-svg';
import { horizontalCurve } from '../diagram/geometry';
import { placedRects, placeNewTables } from '../diagram/placement';
import { modelScene } from '../diagram/scene';
import type { Diagram } from '../project/diagram';
import { counted } from '../wording';
import type { Catalogue, Entry } from './catalogue';
import { type Content, diagramHtml, html } from './html';
import { note } from './parts';

/** With more cards than this, none could be read at the width of a page. */
const MOST_CARDS = 60;
const MOST_NEIGHBOURS = 9;

const COLOURS: DiagramColours = {
  hub: 'var(--blue)',
  lnk: 'var(--green)',
  sat: 'var(--amber)',
  ref: 'var(--violet)',
  canvas: 'none',
  surface: 'var(--raised)',
  text: 'var(--text)',
  muted: 'var(--muted)',
  line: 'var(--line)',
  note: 'var(--note)',
};

/** A view as the user arranged it. A large one shows its hubs and links, and a huge one nothing. */
export function viewPicture({ project, tables }: Catalogue, view: Diagram): Content {
  const { vault } = project;
  const { tables: marts } = derivedTables(project);
  const derived = (view.tables ?? [...marts.keys()]).flatMap((id) => marts.get(id) ?? []);
  const members = (view.tables ?? [...vault.tables.keys()]).flatMap(
    (id) => vault.tables.get(id) ?? [],
  );
  const isWhole = members.length + derived.length <= MOST_CARDS;
  const shown = isWhole ? members : members.filter(({ table }) => 'keyColumn' in table);
  if (members.length + derived.length === 0) return note('There is no table here yet.');
  if (!isWhole && (shown.length === 0 || shown.length > MOST_CARDS))
    return note(
      `${counted(members.length + derived.length, 'table')} are too many for one diagram. The page of each shows its neighbours.`,
    );

  // Only the view's own tables are walked, as a project may have thousands of views.
  const part = { ...vault, tables: new Map(shown.map((each) => [each.id, each])) };
  const scene = modelScene(
    part,
    {
      ...view,
      tables: undefined,
      detail: isWhole ? view.detail : 'name',
    },
    isWhole ? derived : [],
  );
  const isArranged = isWhole && [...shown, ...derived].some(({ id }) => view.positions.has(id));
  const positions = isArranged
    ? new Map([...view.positions, ...placeNewTables(scene, view.positions)])
    : packedLayout([...scene.tables.values()]);
  const drawing = {
    scene,
    rects: placedRects(scene, positions),
    notes: isArranged ? view.notes : [],
    linkOf: (id: string) => tables.get(id)?.page ?? '',
  };
  return [
    html`<figure><label><input type="checkbox"> Full size</label><div>${diagramHtml(drawing, COLOURS)}</div></figure>`,
    !isWhole && note('Only hubs and links are drawn. The page of each shows its satellites.'),
  ];
}

const CHIP = { width: 250, height: 28, pitch: 36, gap: 70, letters: 32 };

/** An entry between what it refers to or reads, and what refers to it or reads it. */
export function neighbourPicture(entry: Entry): Content {
  const sides = [
    [...entry.parents, ...entry.inputs],
    [...entry.children, ...entry.outputs],
  ].map((side) => [...new Set(side)]);
  const rows = Math.min(MOST_NEIGHBOURS, Math.max(...sides.map(({ length }) => length)));
  if (rows === 0) return undefined;
  const stride = CHIP.width + CHIP.gap;
  const middle = (rows * CHIP.pitch) / 2;
  const centre = sides[0]?.length ? stride : 0;
  const chip = ({ name, kind }: Entry, x: number, y: number): Content => {
    const letters = [...name];
    const label =
      letters.length > CHIP.letters ? `${letters.slice(0, CHIP.letters - 1).join('')}…` : name;
    return html`<g class="${kind}" transform="translate(${x} ${y - CHIP.height / 2})">
      <rect width="${CHIP.width}" height="${CHIP.height}" rx="6"/><text x="10" y="18">${label}</text></g>`;
  };
  const drawn = sides.map((side, isRight) => {
    const shown = side.length > MOST_NEIGHBOURS ? side.slice(0, MOST_NEIGHBOURS - 1) : side;
    const x = isRight ? centre + stride : 0;
    const yOf = (row: number): number =>
      middle + (row - (Math.min(rows, side.length) - 1) / 2) * CHIP.pitch;
    const neighbours = shown.map((each, row) => {
      const path = isRight
        ? horizontalCurve([centre + CHIP.width, middle], [x, yOf(row)])
        : horizontalCurve([CHIP.width, yOf(row)], [centre, middle]);
      const isKeyed = entry.parents.has(each) || entry.children.has(each);
      return html`<path class="${isKeyed ? 'key' : 'rows'}" d="${path}"/>
        <a href="${each.page}"><title>${each.label} ${each.id}</title>${chip(each, x, yOf(row))}</a>`;
    });
    const hidden = side.length - shown.length;
    return [
      neighbours,
      hidden > 0 &&
        html`<text x="${x + 10}" y="${yOf(shown.length) + 4}">and ${hidden} more</text>`,
    ];
  });
  const [width, height] = [centre + CHIP.width + (sides[1]?.length ? stride : 0) + 2, 2 * middle];
  return html`<figure class="neighbours"><svg width="${width}" height="${height}" viewBox="-1 0 ${width} ${height}">
    ${drawn}${chip(entry, centre, middle)}</svg></figure>`;
}
