import { unique } from '../collections';
import { allColumns, hashedColumns } from '../compiler/columns';
import { type Mapping, parentsOf, type Table } from '../compiler/outline';
import { type Dialect, META_SCHEMA, type NameKind } from '../dialects/dialect';
import { DIALECT_LABELS } from '../dialects/dialect-names';
import type { JsonPath } from '../json/json-value';
import { type Problem, pathOf, Report } from '../problem';
import { type DataType, parseDataType } from '../sql/data-type';
import { quoted } from '../wording';
import { conventionsOf } from './conventions';
import type { AbsenceRule } from './load-rules';
import { byteLength, hasViews, VALID_FROM, VALID_TO, WORK_PREFIX } from './names';

const VIEW_SUFFIX = '_current';

/** The checks of names and types, for one dialect and one file. */
export class SqlChecks {
  private readonly label: string;

  constructor(
    private readonly dialect: Dialect,
    readonly report: Report,
  ) {
    this.label = DIALECT_LABELS[dialect.name];
  }

  type(text: string, place: JsonPath): DataType | undefined {
    const type = parseDataType(text);
    const { decimalDigits, textLength } = this.dialect.limits;
    if (!type) {
      const message = `${quoted(text)} is not a column type. Use one such as VARCHAR(100), INTEGER, DECIMAL(10,2), DATE or TIMESTAMP.`;
      this.report.error('bad-type', place, message);
    } else if (type.kind === 'decimal' && this.lacksDigits(type)) {
      this.report.error(
        'unsupported-type',
        place,
        `${this.label} keeps at most ${decimalDigits} digits. Lower the precision.`,
      );
    } else if (type.kind === 'text' && (type.length ?? 0) > textLength) {
      this.report.error(
        'unsupported-type',
        place,
        `${this.label} takes no length above ${textLength}. Use TEXT.`,
      );
    }
    return type;
  }

  /** A type that the dialect narrows is usable: the values that it cannot hold are rejected. */
  private lacksDigits(type: DataType): boolean {
    const held = this.dialect.heldType(type);
    const digits = held.kind === 'decimal' ? Math.max(held.precision ?? 0, held.scale ?? 0) : 0;
    return digits > this.dialect.limits.decimalDigits;
  }

  name(name: string, place: JsonPath, suffix = '', kind: NameKind = 'table'): void {
    const [pattern, rule] = this.dialect.limits.spellings?.[kind] ?? [];
    const room = this.dialect.limits.nameBytes - suffix.length;
    if (name === '' || /\p{Cc}/u.test(name)) {
      const message = `${JSON.stringify(name)} is empty or holds a control character, so it cannot be a name in SQL. Rename it.`;
      this.report.error('bad-name', place, message);
    } else if (pattern?.test(name.toLowerCase()) === false) {
      const message = `${quoted(name)} cannot be a ${kind} name on ${this.label}. Rename it, and ${rule}.`;
      this.report.error('bad-name', place, message);
    } else if (byteLength(name.toLowerCase()) > room) {
      const because = suffix === '' ? '' : `, as its views add ${quoted(suffix)}`;
      this.report.error(
        'name-too-long',
        place,
        `${quoted(name)} is too long for ${this.label}. Shorten it to ${room} bytes${because}.`,
      );
    }
  }

  schema(name: string, place: JsonPath): void {
    this.name(name, place, '', 'schema');
    const folded = name.toLowerCase();
    if (folded === META_SCHEMA || this.dialect.limits.reservedSchemas.test(folded)) {
      const owner = folded === META_SCHEMA ? 'the load log' : this.label;
      this.report.error(
        'reserved-name',
        place,
        `The schema ${quoted(name)} belongs to ${owner}. Choose another.`,
      );
    }
  }

  column(name: string, place: JsonPath, alsoReserved: readonly string[] = []): void {
    this.name(name, place, '', 'column');
    const folded = name.toLowerCase();
    const isOurs = folded.startsWith(WORK_PREFIX) || alsoReserved.includes(folded);
    if (isOurs || this.dialect.limits.reservedColumns.includes(folded)) {
      const owner = isOurs ? 'the generated SQL' : this.label;
      this.report.error(
        'reserved-name',
        place,
        `The column name ${quoted(name)} is taken by ${owner}. Rename it.`,
      );
    }
  }

  columnCount(count: number, place: JsonPath): void {
    const { columns } = this.dialect.limits;
    if (count <= columns) return;
    const message = `This needs a table of ${count} columns, and ${this.label} allows ${columns}. Split it.`;
    this.report.error('too-many-columns', place, message);
  }

  hashCount(count: number): void {
    const { hashesInRow = Infinity } = this.dialect.limits;
    if (count <= hashesInRow) return;
    const message = `The stage would have ${count} hashes in each row, and ${this.label} has room for ${hashesInRow}. Load the source with several pipelines.`;
    this.report.error('too-many-columns', ['data_vault_model'], message);
  }

  private insertOnly(table: Table): void {
    const refuse = (place: JsonPath, cause: string): void =>
      this.report.error('needs-update', place, `${this.label} can only insert rows, and ${cause}`);
    const own = [...table.path, 'table_name'];
    if (table.stereotype === 'ref' && table.isEnddated) {
      refuse(
        own,
        `the reference table ${quoted(table.name)} ends some. Set "is_enddated" to false, or keep its history in a hub with a satellite.`,
      );
    } else if (table.stereotype === 'sat' && table.isEnddated) {
      refuse(
        own,
        `${quoted(table.name)} is end-dated. Set "is_enddated" to false: its history view gives the end dates.`,
      );
    }
    for (const column of table.dataColumns.filter((each) => each.isUpdatedOnEveryLoad)) {
      refuse(
        column.mappings[0].path,
        `${quoted(column.name)} is updated. Remove "update_on_every_load".`,
      );
    }
  }

  /** An overwrite that fails half way would lose the partitions that no second run brings back. */
  partitions(table: Table, rules: readonly AbsenceRule[]): void {
    const isPartitioned = rules.length > 0 && rules.every(({ partition }) => partition);
    if (!this.dialect.limits.isInsertOnly || table.stereotype !== 'ref' || !isPartitioned) return;
    const message = `${this.label} can only replace the reference table ${quoted(table.name)} as a whole. Remove "partitioning_fields", or model it as a hub with a satellite.`;
    this.report.error('needs-update', ['deletion_detection_rules'], message);
  }

  table(table: Table): void {
    const own = [...table.path, 'table_name'];
    const placeOf = ({ raw, path }: Mapping, ownKey: string, fieldKey: string): JsonPath =>
      raw[ownKey] == null ? [...path.slice(0, 2), fieldKey] : [...path, ownKey];
    for (const column of table.dataColumns) {
      this.type(column.type, placeOf(column.mappings[0], 'column_type', 'field_type'));
    }
    if (table.isStructural) return;
    this.schema(table.schema, [...table.path.slice(0, 2), 'schema_name']);
    this.name(table.name, own, hasViews(table) ? VIEW_SUFFIX : '');
    if (this.dialect.limits.isInsertOnly) this.insertOnly(table);
    const columns = allColumns(table);
    this.columnCount(columns.length, own);
    const { orderedTextLength = Infinity } = this.dialect.limits;
    const { type: keyType } = conventionsOf(table.profile).key;
    if (
      'keyColumn' in table &&
      'length' in keyType &&
      (keyType.length ?? Infinity) > orderedTextLength
    ) {
      const message = `${this.label} cannot index the key of ${quoted(table.name)}. Give "table_key_column_type" in the profile a length of at most ${orderedTextLength}.`;
      this.report.error('unsupported-type', own, message);
    }
    for (const column of columns) {
      const declaredAt = Object.keys(table.raw).find(
        (key) =>
          key.endsWith('column_name') && String(table.raw[key]).toUpperCase() === column.name,
      );
      const place =
        'mappings' in column
          ? placeOf(column.mappings[0], 'column_name', 'field_name')
          : [...table.path, declaredAt ?? 'table_name'];
      this.column(column.name, place, hasViews(table) ? [VALID_FROM, VALID_TO] : []);
    }
  }
}

/** A profile's timestamp format is held against it only where a timestamp is hashed. */
export function profileProblems(table: Table): Problem[] {
  const ancestors = parentsOf(table).flatMap((parent) => [parent, ...parentsOf(parent)]);
  return unique([table, ...ancestors].map(({ profile }) => profile)).flatMap((profile) =>
    conventionsOf(profile).problems.filter(
      ({ place }) =>
        pathOf(place)[0] !== 'hash_timestamp_format_sqlstyle' ||
        (profile === table.profile &&
          [table, ...(table.stereotype === 'lnk' ? ancestors : [])]
            .flatMap(hashedColumns)
            .some(({ type }) => parseDataType(type)?.kind === 'timestamp')),
    ),
  );
}

/** Why no DDL can be written for the table. */
export function tableProblems(table: Table, dialect: Dialect): Problem[] {
  const checks = new SqlChecks(dialect, new Report(''));
  checks.table(table);
  return [...checks.report.problems, ...profileProblems(table)];
}
