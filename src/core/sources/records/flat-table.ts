import { MOST_COLUMNS, requireCells, requireTables, tooManyColumns } from '../../limits';
import { InputError } from '../../problem';
import { freeName } from '../../project/naming';
import { quoted } from '../../wording';
import { columnKey } from '../csv-layout';
import { isList, isRecord, type Value } from './value';

export interface FlatColumn {
  readonly name: string;
  readonly index: number;
  /** The keys that lead to it from the top record, through objects and lists. */
  readonly path: readonly string[];
  hasText: boolean;
  hasLiteral: boolean;
}

export interface FlatRow {
  readonly cells: (string | undefined)[];
  readonly delivery: number;
  readonly parent: FlatRow | undefined;
  /** In its list or file, counted from 1. */
  readonly position: number;
}

/** A place in the records: a column, the objects below it, or a list that is a table. */
interface Slot {
  readonly members: Map<string, Slot>;
  column?: FlatColumn;
  child?: FlatTable;
}

/** What the tables of one source share: where they are from, and how large they have grown. */
interface Family {
  file: string;
  tables: number;
  cells: number;
}

/** Nested records as tables: the members of objects are columns, and each list is a child. */
export class FlatTable {
  readonly columns: FlatColumn[] = [];
  readonly rows: FlatRow[] = [];
  readonly children: FlatTable[] = [];
  private readonly root: Slot = { members: new Map() };
  private readonly takenNames = new Set<string>();

  constructor(
    readonly name: string,
    private readonly family: Family = { file: name, tables: 1, cells: 0 },
    private readonly path: readonly string[] = [],
  ) {}

  addDelivery(file: string, delivery: number, records: Iterable<Value>): void {
    this.family.file = file;
    this.addRows(records, delivery, undefined);
  }

  /** A name that no column has yet, which is then taken. */
  claimName(wanted: string): string {
    const tidy =
      wanted
        .normalize('NFC')
        .replace(/[\s\p{Cc}]+/gu, ' ')
        .trim() || 'column';
    const name = freeName(tidy, (candidate) => this.takenNames.has(columnKey(candidate)));
    this.takenNames.add(columnKey(name));
    return name;
  }

  /** Without those that were only ever null where other records have an object or a list. */
  valueColumns(slot = this.root): FlatColumn[] {
    const { column, child, members } = slot;
    const isStandIn = !column?.hasText && !column?.hasLiteral && (child || members.size > 0);
    const below = [...members.values()].flatMap((member) => this.valueColumns(member));
    return column && !isStandIn ? [column, ...below] : below;
  }

  private addRows(records: Iterable<Value>, delivery: number, parent: FlatRow | undefined): void {
    let position = 0;
    for (const record of records) {
      const row = { cells: [], delivery, parent, position: ++position };
      this.rows.push(row);
      this.put(record, this.root, [], row);
      this.grow(this.columns.length + 1);
    }
  }

  private grow(cells: number): void {
    this.family.cells += cells;
    requireCells(this.family.file, this.family.cells);
  }

  private put(value: Value, slot: Slot, keys: readonly string[], row: FlatRow): void {
    if (isRecord(value)) {
      for (const [key, member] of value) {
        const below = slot.members.get(key) ?? { members: new Map() };
        slot.members.set(key, below);
        this.put(member, below, [...keys, key], row);
      }
    } else if (isList(value)) {
      slot.child ??= this.addChild(keys);
      slot.child.addRows(value, row.delivery, row);
    } else {
      slot.column ??= this.addColumn(keys);
      if (value === null) return;
      const isText = typeof value === 'string';
      slot.column[isText ? 'hasText' : 'hasLiteral'] = true;
      row.cells[slot.column.index] = isText ? value : value.text;
    }
  }

  private addColumn(keys: readonly string[]): FlatColumn {
    if (this.columns.length === MOST_COLUMNS)
      throw new InputError(`${this.family.file}: ${tooManyColumns(quoted(this.name))}`);
    this.grow(this.rows.length);
    const column = {
      name: this.claimName(keys.join('_') || 'value'),
      index: this.columns.length,
      path: [...this.path, ...keys],
      hasText: false,
      hasLiteral: false,
    };
    this.columns.push(column);
    return column;
  }

  private addChild(keys: readonly string[]): FlatTable {
    requireTables(this.family.file, ++this.family.tables);
    const name = `${this.name}_${keys.join('_') || 'item'}`;
    const child = new FlatTable(name, this.family, [...this.path, ...keys]);
    this.children.push(child);
    return child;
  }
}
