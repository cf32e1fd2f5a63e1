import { groupBy, memoize } from '../../collections';
import { InputError } from '../../problem';
import { snakeCase } from '../../project/naming';
import { byDeliveryName } from '../../project/paths';
import { quoted } from '../../wording';
import { columnKey } from '../csv-layout';
import type { Delivery } from '../findings';
import { FlatTable } from '../records/flat-table';
import { splitRecords } from '../records/split-records';
import type { DataSet, Hint } from './data-set';
import type { Piece } from './read-data';

/** The deliveries of each source. Files that share a name but few columns are separate sources. */
export function groupPieces(
  pieces: readonly Piece[],
): { name: string; pieces: [Piece, ...Piece[]] }[] {
  const inOrder = pieces.toSorted((a, b) => byDeliveryName(a.label ?? '', b.label ?? ''));
  const named = groupBy(inOrder, (piece) => `${'text' in piece} ${snakeCase(piece.source)}`);
  return [...named.values()].flatMap((namesakes) => {
    const groups: [Piece, ...Piece[]][] = [];
    for (const piece of namesakes) {
      const group = groups.find(([first]) => isAlike(first.columns, piece.columns));
      if (group) group.push(piece);
      else groups.push([piece]);
    }
    return groups.map((group) => ({
      name: groups.length > 1 ? group[0].ownName : group[0].source,
      pieces: group,
    }));
  });
}

const columnKeys = memoize((names: readonly string[]) => new Set(names.map(columnKey)));

/** At least half of the shorter list of names is in the other. */
export function isAlike(a: readonly string[], b: readonly string[]): boolean {
  const [left, right] = [columnKeys(a), columnKeys(b)];
  const shared = [...left].filter((name) => right.has(name));
  return shared.length * 2 >= Math.min(left.size, right.size);
}

export function toDataSets(name: string, pieces: readonly Piece[]): DataSet[] {
  const deliveries: Delivery[] = [];
  const hints: Hint[] = [];
  const table = new FlatTable(name);
  const types = new Map<string, string>();
  for (const [index, piece] of pieces.entries()) {
    if ('text' in piece) {
      deliveries.push({ file: piece.file, label: piece.label, text: piece.text });
      hints.push(...piece.hints.filter(({ hasNumbers }) => hasNumbers));
    } else {
      table.addDelivery(piece.file, index, piece.records);
      for (const [path, type] of piece.types) types.set(path, type);
    }
  }
  if (deliveries.length > 0) return [{ name, deliveries, hints }];
  const origins = pieces.map(({ file, label }) => ({ file, label }));
  const sets = splitRecords(table, origins, (path) => types.get(JSON.stringify(path)));
  if (sets.length > 0) return sets;
  throw new InputError(
    `${origins[0]?.file}:1: ${quoted(name)} has no records to take columns from.`,
  );
}
