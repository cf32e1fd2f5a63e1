import { strToU8, zipSync } from 'fflate';

const FORMATS = {
  zip: '00000',
  grouped: '&quot;K&quot;00\\-000;@',
  money: '#,##0.00',
  unit: '0\\ &quot;kg&quot;',
};

type Cell =
  | string
  | number
  | boolean
  | null
  | { serialDate: number }
  | { stored: string }
  | { number: number; format: keyof typeof FORMATS };

function cellXml(cell: Cell, address: string): string {
  if (cell === null) return '';
  if (typeof cell === 'string')
    return `<c r="${address}" t="inlineStr"><is><t xml:space="preserve">${cell}</t></is></c>`;
  if (typeof cell === 'boolean') return `<c r="${address}" t="b"><v>${Number(cell)}</v></c>`;
  if (typeof cell === 'number') return `<c r="${address}"><v>${cell}</v></c>`;
  if ('stored' in cell) return `<c r="${address}"><v>${cell.stored}</v></c>`;
  if ('format' in cell)
    return `<c r="${address}" s="${2 + Object.keys(FORMATS).indexOf(cell.format)}"><v>${cell.number}</v></c>`;
  return `<c r="${address}" s="1"><v>${cell.serialDate}</v></c>`;
}

/** An .xlsx file with these sheets. `extraRow` is raw XML at the end of each. */
export function workbook(sheets: Record<string, Cell[][]>, extraRow = ''): Uint8Array {
  const entries = Object.entries(sheets);
  const each = (xml: (name: string, id: number) => string): string =>
    entries.map(([name], at) => xml(name, at + 1)).join('');
  const relation = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const rowXml = (cells: Cell[], row: number): string =>
    `<row r="${row + 1}">${cells.map((cell, at) => cellXml(cell, String.fromCharCode(65 + at) + (row + 1))).join('')}</row>`;
  const formats = Object.values(FORMATS);
  const files = {
    'xl/workbook.xml': `<workbook xmlns:r="${relation}"><sheets>${each((name, id) => `<sheet name="${name}" sheetId="${id}" r:id="rId${id}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="s" Type="${relation}/styles" Target="styles.xml"/>${each((_, id) => `<Relationship Id="rId${id}" Type="${relation}/worksheet" Target="worksheets/sheet${id}.xml"/>`)}</Relationships>`,
    'xl/styles.xml': `<styleSheet><numFmts>${formats.map((code, at) => `<numFmt numFmtId="${164 + at}" formatCode="${code}"/>`).join('')}</numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/>${formats.map((_, at) => `<xf numFmtId="${164 + at}"/>`).join('')}</cellXfs></styleSheet>`,
    ...Object.fromEntries(
      entries.map(([, rows], at) => [
        `xl/worksheets/sheet${at + 1}.xml`,
        `<worksheet><sheetData>${rows.map(rowXml).join('')}${extraRow}</sheetData></worksheet>`,
      ]),
    ),
  };
  const parts = Object.entries(files).map(([path, xml]) => [path, strToU8(xml)]);
  return zipSync(Object.fromEntries(parts), { mtime: new Date(2000, 0, 1) });
}
