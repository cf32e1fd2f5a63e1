import { memoize } from '../collections';
import { isKeyPart } from '../compiler/columns';
import {
  type DataColumn,
  type Field,
  MAIN_RELATION,
  type Reference,
  type Satellite,
  type Table,
} from '../compiler/outline';
import type { ColumnValue, Hash, LoadOperation, Pipeline } from '../compiler/pipeline';
import type { Dialect } from '../dialects/dialect';
import { type DataType, formatDataType, parseDataType } from '../sql/data-type';
import {
  aliased,
  allOf,
  anyOf,
  type Branch,
  caseOf,
  cast,
  type Name,
  name,
  number,
  onlyIf,
  type Sql,
  sql,
  text,
} from '../sql/fragment';
import { printSql } from '../sql/printer';
import { type NamedQuery, type Statement, select } from '../sql/statement';
import { TEXT } from '../sql/type-fit';
import { deliveredTable } from '../staging/delivery';
import { hardRules } from '../staging/hard-rules';
import { constantValue } from './constants';
import { conventionsOf, EXACT_RULES, typeOf } from './conventions';
import { asKey, convert, isOutOfRange } from './conversion';
import {
  asHashColumn,
  contentDigest,
  digestOf,
  encodeDigest,
  hashInput,
  type TypedValue,
  valueText,
} from './hash-sql';
import { keyModeOf, NO_BUSINESS_KEY } from './key-modes';
import { nameGiver, sourceColumns, stageTable, WORK_PREFIX } from './names';
import {
  asDelivered,
  defectOf,
  deliveredValue,
  readColumn,
  ruleLayers,
  sourceColumn,
} from './source-fields';
import { ghostKey } from './technical-columns';

interface StagedValue extends TypedValue {
  /** When the delivered value does not fit, and the reason to give. */
  readonly misfit: Branch | undefined;
}

/** A sequence key: the stage column that it gets, and the one that it is looked up by. */
export interface NumberedKey {
  readonly owner: Table;
  readonly column: string;
  readonly businessKey: Sql;
}

type Layer = 'typed' | 'hashed';

function misfitsOf(values: readonly StagedValue[]): Branch[] {
  return values.flatMap(({ misfit }) => (misfit ? [misfit] : []));
}

/**
 * The delivery with all that is computed per row. The patterns ask for what they need, and each
 * distinct expression becomes one column, so no key is hashed twice.
 */
export class Stage {
  readonly table: Name;
  private readonly columns = { typed: new Map<string, Sql>(), hashed: new Map<string, Sql>() };
  private readonly namesByCode = new Map<string, string>();
  private readonly numbered = new Map<string, NumberedKey>();
  private readonly readFields = new Set<Field>();
  /** Reading a text costs more than the parallel hashing that a fence gives up. */
  private readsText = false;
  private readonly giveName: (wanted: string) => string;
  private readonly relations: ReadonlyMap<ColumnValue, string>;

  constructor(
    private readonly pipeline: Pipeline,
    private readonly dialect: Dialect,
  ) {
    this.table = stageTable(pipeline);
    this.giveName = nameGiver(sourceColumns(pipeline).values());
    this.relations = new Map(
      pipeline.operations.flatMap(({ values, relation }) =>
        values.map((value) => [value, relation]),
      ),
    );
  }

  /** A field as it was delivered, or the result of its hard rule. */
  field(field: Field, relation = MAIN_RELATION): TypedValue {
    const { pipeline, dialect } = this;
    if (field.constant !== undefined) return constantValue(field.constant, relation, dialect);
    this.readFields.add(field);
    for (const read of hardRules(pipeline).get(field)?.reads ?? []) this.readFields.add(read);
    return deliveredValue(pipeline, field, dialect);
  }

  /** Whether the delivered value is none of the field's type. Undefined where it always is one. */
  defect(field: Field): Sql | undefined {
    return field.constant === undefined ? defectOf(this.pipeline, field, this.dialect) : undefined;
  }

  /** The text of a delivered field, before its hard rule, and even where it has a defect. */
  deliveredText(ruled: Field): Sql {
    const field = asDelivered(ruled);
    const exact = this.exactText(this.field(field));
    const defect = this.defect(field);
    if (!defect) return exact;
    return caseOf(
      [[defect, this.dialect.ownText(sourceColumn(this.pipeline, field), typeOf(field.type))]],
      exact,
    );
  }

  /** A field in the type of its column. */
  readonly value = memoize((columnValue: ColumnValue): StagedValue => {
    const { field, column, table } = columnValue;
    const delivered = this.field(field, this.relations.get(columnValue));
    const type = typeOf(column.type);
    const isUpperCase = table.profile.settings.xvw_key_case === 'upper';
    const source = isKeyPart(column) ? asKey(delivered, isUpperCase, this.dialect) : delivered;
    return this.converted(field, source, type, isKeyPart(column) ? 'key' : 'value');
  });

  /** The null ghost's key where all parts are NULL, and NULL where one does not fit. */
  readonly key = memoize((hash: Hash): Sql => {
    const { dialect } = this;
    const rules = conventionsOf(hash.table.profile).key;
    const parts = this.keyParts(hash);
    const misfits = this.keyMisfits(hash).map(([condition]) => condition);
    const settled = (ghost: Sql, key: Sql): Sql =>
      caseOf(
        [
          ...onlyIf<Branch>(misfits.length > 0, [anyOf(misfits), sql`NULL`]),
          [allOf(parts.map(({ value }) => sql`${value} IS NULL`)), ghost],
        ],
        key,
      );
    const [delivered] = hash.directField ? parts : [];
    const mode = keyModeOf(hash.table);
    const plain = delivered?.value ?? hashInput(parts, rules, dialect);
    if (mode === 'sequence' && !delivered)
      return this.numberedKey(hash, settled(text(NO_BUSINESS_KEY), plain));
    const orGhost = (key: Sql): Sql => settled(ghostKey(hash.table, 'nullKey', dialect), key);
    const key =
      delivered || mode === 'natural'
        ? asHashColumn(orGhost(asHashColumn(plain, rules, dialect)), rules, dialect)
        : encodeDigest(digestOf(parts, rules, dialect), rules, dialect, orGhost);
    return this.column('hashed', hash.stageColumn, key);
  });

  /** The key columns that `statement` leaves out, because they have to be looked up. */
  numberedKeys(): NumberedKey[] {
    return [...this.numbered.values()];
  }

  /** The digest of the row's content, in hex. */
  content(
    table: Satellite | Reference,
    { values, diffHash }: LoadOperation,
    options?: Parameters<typeof contentDigest>[3],
  ): Sql {
    const staged = new Map(values.map((value) => [value.column, value]));
    const read = (column: DataColumn): Sql => {
      const value = staged.get(column);
      return value ? this.value(value).value : cast(sql`NULL`, typeOf(column.type));
    };
    const wanted = diffHash && !options ? diffHash.stageColumn : `${table.name}_content`;
    return this.column('hashed', wanted, contentDigest(table, read, this.dialect, options));
  }

  /** Why the row does not fit the table, or NULL. Undefined where every row fits. */
  readonly misfit = memoize(
    ({ table, key, parentKeys, values }: LoadOperation): Sql | undefined => {
      const misfits = [
        ...[...(key ? [key] : []), ...parentKeys].flatMap((hash) => this.keyMisfits(hash)),
        ...misfitsOf(values.map((value) => this.value(value))),
      ];
      const branches = new Map(
        misfits.map((misfit) => [printSql(misfit[0], this.dialect), misfit]),
      );
      if (branches.size === 0) return undefined;
      return this.column('hashed', `${table.name}_misfit`, caseOf([...branches.values()]));
    },
  );

  /** A column that is computed from fields and values. */
  computed(wanted: string, value: Sql): Sql {
    return this.column('hashed', wanted, value);
  }

  /** The text of a value, with nothing lost. */
  exactText(value: TypedValue): Sql {
    return valueText(value, EXACT_RULES, this.dialect);
  }

  /** The fields that the stage holds. One that is ignored on purpose stays in the source. */
  fields(): Field[] {
    return [...sourceColumns(this.pipeline).keys()].filter(
      (field) => this.readFields.has(field) || (!field.isIgnored && parseDataType(field.type)),
    );
  }

  /** The columns that were asked for beside the fields, by name, in the stage's order. */
  computedColumns(): Map<string, Sql> {
    return new Map([...this.columns.typed, ...this.columns.hashed]);
  }

  /** To be called last, when every column has been asked for. */
  statement(): Statement {
    const fields = this.fields().map((field) => readColumn(this.pipeline, field, this.dialect));
    const columnsOf = (layer: Layer): Sql[] =>
      [...this.columns[layer]].map(([column, value]) => aliased(value, column));
    const rules = ruleLayers(this.pipeline, this.readFields, this.dialect, sql`xvw_delivery`);
    const layers: NamedQuery[] = [
      {
        name: `${WORK_PREFIX}delivery`,
        query: select({
          columns: fields.length > 0 ? fields : [sql`1 AS xvw_row`],
          from: sql`${deliveredTable(this.pipeline)} AS xvw_source`,
        }),
      },
      ...rules.layers,
      {
        name: `${WORK_PREFIX}typed`,
        comment: 'Keys trimmed, and values in the types of their columns',
        query: select({
          columns: [sql`*`, ...columnsOf('typed')],
          from: rules.last,
          isFenced: this.readsText,
        }),
      },
    ];
    // Most steps read only hashes, and a row store reaches a row's first columns soonest.
    const columns = [...columnsOf('hashed'), sql`xvw_typed.*`];
    const query = select({ with: layers, columns, from: sql`xvw_typed` });
    return {
      kind: 'stage',
      comment: 'Stage the delivery with its hashes',
      table: this.table,
      query,
      compared: [...this.columns.hashed.keys(), ...this.numberedKeys().map(({ column }) => column)],
    };
  }

  private numberedKey({ table: owner, stageColumn }: Hash, value: Sql): Sql {
    const exact = asHashColumn(value, EXACT_RULES, this.dialect);
    const businessKey = this.column('hashed', `${stageColumn}_text`, exact);
    const id = `${owner.id}\n${printSql(businessKey, this.dialect)}`;
    const column = this.numbered.get(id)?.column ?? this.giveName(stageColumn);
    this.numbered.set(id, { owner, column, businessKey });
    return name(column);
  }

  /** A natural key is never cut: that would merge keys that begin alike. */
  private keyMisfits(hash: Hash): Branch[] {
    const { dialect } = this;
    const parts = this.keyParts(hash);
    const { key: rules } = conventionsOf(hash.table.profile);
    const room = rules.type.kind === 'text' ? rules.type.length : undefined;
    if (keyModeOf(hash.table) !== 'natural' || hash.directField || room === undefined)
      return misfitsOf(parts);
    const isTooLong = sql`${dialect.length(hashInput(parts, rules, dialect))} > ${number(room)}`;
    const reason = `The natural key of ${hash.table.name} does not fit ${formatDataType(rules.type)}`;
    return [...misfitsOf(parts), [isTooLong, text(reason)]];
  }

  private keyParts(hash: Hash): StagedValue[] {
    if (!hash.directField) return hash.parts.map((part) => this.value(part));
    const source = asKey(this.field(hash.directField), false, this.dialect);
    return [
      this.converted(hash.directField, source, conventionsOf(hash.table.profile).key.type, 'key'),
    ];
  }

  private converted(field: Field, source: TypedValue, type: DataType, role: string): StagedValue {
    const conversion = convert(source, type, this.dialect);
    this.readsText ||= conversion.mayFail && source.type.kind === 'text';
    const value =
      conversion.value.kind === 'name'
        ? conversion.value
        : this.column('typed', `${field.name}_${role}`, conversion.value);
    const isShifted = conversion.mayFail && type.kind === 'timestamp' && type.isZoned;
    const conditions = [
      this.defect(field),
      conversion.mayFail
        ? sql`${value} IS NULL AND ${source.value} IS NOT NULL`
        : conversion.isTooLong?.(value),
      // An offset can move the first or the last day out of the years.
      isShifted ? isOutOfRange({ value, type }, this.dialect) : undefined,
    ].flatMap((condition) => condition ?? []);
    const reason = text(`${field.name} does not fit ${formatDataType(type)}`);
    // Padding is gone by now.
    const held = type.kind === 'text' ? TEXT : type;
    return {
      value,
      type: held,
      misfit: conditions.length > 0 ? [anyOf(conditions), reason] : undefined,
    };
  }

  private column(layer: Layer, wanted: string, value: Sql): Sql {
    const code = printSql(value, this.dialect);
    const column = this.namesByCode.get(code) ?? this.giveName(wanted);
    if (!this.namesByCode.has(code)) this.columns[layer].set(column, value);
    this.namesByCode.set(code, column);
    return name(column);
  }
}
