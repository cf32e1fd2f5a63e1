import { printCsv } from '../sources/print-csv';
import { type Catalogue, type EntryColumn, entriesOf, type Flow } from './catalogue';

const HEADER = [
  ...['from_kind', 'from', 'from_column', 'from_type', 'rule', 'way', 'relation'],
  ...['to_kind', 'to', 'to_column', 'to_type', 'to_role', 'personal', 'description'],
];

/** A spreadsheet may also start a cell after a semicolon, a tab or a line break, even in quotes. */
function asText(cell: string | undefined = ''): string {
  return cell.replace(/^(?=\s*[=+\-@])|(?<=[;\t\r\n])(?=["']*[=+\-@])/g, "'");
}

function described({ entry, name, type }: EntryColumn): string[] {
  return [entry.label, entry.id, name, type];
}

function row(from: EntryColumn, flow?: Flow): (string | undefined)[] {
  const to = flow ? [...described(flow.to), flow.to.role] : ['', '', '', '', from.role];
  const description = flow?.to.description ?? from.description;
  const personal = from.isPersonal ? 'yes' : 'no';
  return [...described(from), from.rule, flow?.way, flow?.relation, ...to, personal, description];
}

/** A row for each flow, and for each field that goes nowhere. Excel needs the byte-order mark. */
export function mappingCsv(catalogue: Catalogue): string {
  const rows = entriesOf(catalogue).flatMap(({ kind, columns }) =>
    [...columns.values()].flatMap((column) =>
      kind === 'source' && column.to.length === 0
        ? [row(column)]
        : column.to.map((flow) => row(column, flow)),
    ),
  );
  return `\uFEFF${printCsv([HEADER, ...rows.map((cells) => cells.map(asText))], HEADER.length)}`;
}
