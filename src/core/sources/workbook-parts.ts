import { strFromU8, strToU8 } from 'fflate';
import { requireCells } from '../limits';
import { unzip } from '../unzip';

const tags = (name: string): RegExp => new RegExp(`<(?:\\w{1,9}:)?${name}\\s[^<>]*>`, 'g');
const NUMBER_CELL =
  /<((?:\w{1,9}:)?)c(\s[^<>]*)(?<!\/)>\s*(?:<\1f\b[^<>]*>(?:[^<]*<\/\1f>)?\s*)?<\1v>(\d{1,15})(?:\.0)?</g;
const FORMAT_PIECE = /"[^"]*"|\\.|./g;

function attribute(tag: string, pattern: RegExp): string | undefined {
  return pattern.exec(tag)?.[2];
}

const [ADDRESS, STYLE, TYPE, FORMAT_ID, FORMAT_CODE] = [
  /\sr\s*=\s*(["'])(.*?)\1/,
  /\ss=(["'])(.*?)\1/,
  /\st=(["'])(.*?)\1/,
  /\snumFmtId=(["'])(.*?)\1/,
  /\sformatCode=(["'])(.*?)\1/,
];

/** The XML of a workbook, known to fit in memory, and with its codes written out as text. */
export function workbookParts(
  file: string,
  bytes: Uint8Array,
  damage: string,
): Record<string, Uint8Array> {
  const entries = unzip(file, bytes, (path) => /\.(xml|rels)$/.test(path), { damage });
  const styles = entries.find(([path]) => /(^|\/)styles\d*\.xml$/.test(path));
  const formats = codeFormats(styles ? strFromU8(styles[1]) : '');
  let cells = 0;
  return Object.fromEntries(
    entries.map(([path, content]) => {
      const xml = strFromU8(content);
      if (!xml.includes('sheetData')) return [path, content];
      cells += extent(xml);
      requireCells(file, cells);
      return [path, formats.size > 0 ? strToU8(withCodes(xml, formats)) : content];
    }),
  );
}

/** The library fills every sheet up to its last cell, so one far-off cell could exhaust memory. */
function extent(xml: string): number {
  let [width, height, lastRow] = [0, 0, 0];
  for (const [tag] of xml.matchAll(tags('row')))
    lastRow = Math.max(lastRow, Number(attribute(tag, ADDRESS)) || 0);
  for (const [tag] of xml.matchAll(tags('c'))) {
    const [, letters = '', row] = /^(\D*)(.*)/.exec(attribute(tag, ADDRESS) ?? '') ?? [];
    lastRow = Math.max(lastRow, Number(row) || 0);
    if (tag.endsWith('/>')) continue;
    const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
    [width, height] = [Math.max(width, column), lastRow];
  }
  // An empty row takes as much memory as several cells. Excel's last one still fits.
  return Math.max(width * height, lastRow * 5);
}

/** By style: the pieces of a format such as `00000` or `"K-"0000`, which makes a number a code. */
function codeFormats(xml: string): Map<string, string[]> {
  const byId = new Map(
    [...xml.matchAll(tags('numFmt'))].map(([tag]) => {
      const code = (attribute(tag, FORMAT_CODE) ?? '').replaceAll('&quot;', '"');
      const pieces = code.replace(/^\[\$-\w+\]/, '').match(FORMAT_PIECE) ?? [''];
      const end = pieces.indexOf(';');
      return [attribute(tag, FORMAT_ID), end < 0 ? pieces : pieces.slice(0, end)];
    }),
  );
  const isCode = (pieces: readonly string[]): boolean =>
    pieces.filter((piece) => piece === '0').length > 1 &&
    pieces.every((piece) => /^([0#() -]|".*"|\\[^&])$/.test(piece));
  const cellStyles = xml.slice(xml.search(/<(\w{1,9}:)?cellXfs\b/));
  return new Map(
    [...cellStyles.matchAll(/<(?:\w{1,9}:)?xf\b[^<>]*>/g)].flatMap(([tag], style) => {
      const pieces = byId.get(attribute(tag, FORMAT_ID)) ?? [];
      return isCode(pieces) ? [[String(style), pieces]] : [];
    }),
  );
}

/** Digits fill the places from the right, and the first place takes all that remain. */
function formatted(number: string, pieces: readonly string[]): string {
  const digits = [...number];
  const isPlace = (piece: string): boolean => piece === '0' || piece === '#';
  const first = pieces.findIndex(isPlace);
  return pieces.reduceRight((rest, piece, at) => {
    if (!isPlace(piece)) return piece.replace(/^\\|^"|"$/g, '') + rest;
    return (digits.splice(at === first ? 0 : -1).join('') || piece.replace('#', '')) + rest;
  }, '');
}

/** The library hands out a number without its format, so `00501` would not be the key that CSV has. */
function withCodes(xml: string, formats: ReadonlyMap<string, readonly string[]>): string {
  return xml.replace(NUMBER_CELL, (cell, prefix: string, attributes: string, number: string) => {
    const pieces = formats.get(attribute(attributes, STYLE) ?? '0');
    if (!pieces || (attribute(attributes, TYPE) ?? 'n') !== 'n') return cell;
    return `<${prefix}c${attributes.replace(TYPE, '')} t="str"><${prefix}v>${formatted(number, pieces)}<`;
  });
}
