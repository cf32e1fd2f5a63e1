import { memoize } from '../collections';
import type { Field, Outline } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import { flag } from '../dvpd/scalars';
import { hasLandingTable, shortened, sourceColumns } from '../generate/names';
import { type DataType, parseDataType } from '../sql/data-type';
import { type Name, name } from '../sql/fragment';
import { TEXT } from '../sql/type-fit';

export const IS_PERSISTENT = 'xvw_persistent_stage';

/** A schema apart from the vault and its load log, so that it outlasts both. */
export const PERSISTENT_SCHEMA = 'persistent_stage';
/** One row for each kept delivery, even an empty one. It holds no delivered value. */
export const DELIVERIES_TABLE = name(PERSISTENT_SCHEMA, 'xvw_deliveries');
/** The two columns that every persistent stage has before its fields. */
export const KEPT_LOAD_DATE = 'xvw_load_date';
export const KEPT_LOAD_ID = 'xvw_load_id';

export interface PersistentStage {
  readonly table: Name;
  /** One for each delivered field, named as in the source. The values are those before hard rules. */
  readonly columns: readonly {
    readonly field: Field;
    readonly name: string;
    readonly type: DataType;
  }[];
}

export function isPersistent({ raw }: Outline): boolean {
  return IS_PERSISTENT in raw && flag.safeParse(raw[IS_PERSISTENT]).data === true;
}

export function persistentTable(outline: Outline): Name {
  return name(PERSISTENT_SCHEMA, shortened(outline.name));
}

export const persistentStageOf: (pipeline: Pipeline) => PersistentStage | undefined = memoize(
  (pipeline) => {
    if (!isPersistent(pipeline)) return undefined;
    const columns = [...sourceColumns(pipeline)].map(([field, column]) => {
      const declared = parseDataType(field.type) ?? TEXT;
      // Only a landing table is known to keep to the declared lengths.
      const isOpen = !hasLandingTable(pipeline) && 'length' in declared;
      const open = declared.kind === 'binary' ? { kind: declared.kind } : TEXT;
      return { field, name: column, type: isOpen ? open : declared };
    });
    return { table: persistentTable(pipeline), columns };
  },
);
