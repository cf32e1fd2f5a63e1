import type { DataType } from '../sql/data-type';
import { list, over, type Sql, sql, text } from '../sql/fragment';
import { spells, TEXT } from '../sql/type-fit';
import type { TypedValue } from './hash-sql';
import type { LoadContext } from './table-load';

type FeedContext = Pick<LoadContext, 'rules' | 'stage' | 'dialect'>;

/** Whether the row's operation is one of `values`. Letter case and outer spaces do not count. */
export function isOperation(
  { rules: { operations }, stage, dialect }: FeedContext,
  kind: 'deletions' | 'beforeImages',
): Sql | undefined {
  if (!operations?.[kind].length) return undefined;
  const field = stage.field(operations.field);
  const words = operations[kind].map((word) => operationWord(word.trim(), field.type));
  const delivered = sql`coalesce(${dialect.trim(stage.exactText(field))}, '')`;
  return sql`upper(${delivered}) IN (${list(words.map((word) => sql`upper(${text(word)})`))})`;
}

function operationWord(word: string, type: DataType): string {
  if (type.kind !== 'boolean' || !spells(word, type)) return word;
  return String(/^[ty1]/i.test(word));
}

export function sequenceType(type: DataType): DataType {
  return type.kind === 'text' || type.kind === 'binary' ? TEXT : type;
}

/** The staged value that orders a key's versions. */
export function stagedSequence(context: FeedContext): Sql | undefined {
  const { rules, stage, dialect } = context;
  if (!rules.sequence) return undefined;
  const field = stage.field(rules.sequence);
  const asText = (value: TypedValue): Sql =>
    dialect.padDigits(
      sql`(nullif(${dialect.trim(stage.exactText(value))}, '')${dialect.byteOrder})`,
    );
  const ordered = sequenceType(field.type) === TEXT ? asText(field) : field.value;
  const defect = stage.defect(rules.sequence);
  const own = defect ? sql`CASE WHEN NOT (${defect}) THEN ${ordered} END` : ordered;
  const isBefore = isOperation(context, 'beforeImages');
  if (!isBefore) return own.kind === 'name' ? own : stage.computed('sequence', own);
  // A before-image belongs to the change that follows it, even where it has a number of its own.
  const next = over(
    sql`min(CASE WHEN NOT ${isBefore} THEN ${own} END)`,
    [sql`CASE WHEN ${own} IS NULL THEN 1 ELSE 0 END`],
    [sql`${own} DESC`],
  );
  return stage.computed('sequence', sql`coalesce(${next}, ${own})`);
}
