import { isKeyPart } from '../compiler/columns';
import { type Mapping, mappingsOf, type Outline, type Table } from '../compiler/outline';
import type { Project } from '../project/project';
import { hardRules } from '../staging/hard-rules';

/** One field's way into one column. */
export interface Flow {
  readonly file: string;
  readonly field: string;
  readonly table: string;
  readonly column: string;
  /** Undefined where the field only goes into a link's key, by way of a hub, or into a hard rule. */
  readonly mapping: Mapping | undefined;
  /** The field whose hard rule reads this one. */
  readonly via?: string;
}

function flowsInto(file: string, table: Table, isWanted: (mapping: Mapping) => boolean): Flow[] {
  return mappingsOf(table)
    .filter(isWanted)
    .map((mapping) => ({
      file,
      field: mapping.field,
      table: table.id,
      column: mapping.column?.name ?? ('keyColumn' in table ? table.keyColumn : ''),
      mapping,
    }));
}

/** The flows, and one from each other field that a hard rule on their way reads. */
function withRuleInputs(outline: Outline | undefined, flows: readonly Flow[]): Flow[] {
  const reads = new Map(
    [...(outline ? hardRules(outline) : [])].map(([{ name }, rule]) => [name, rule.reads]),
  );
  return flows.flatMap((flow) => [
    flow,
    ...(reads.get(flow.field) ?? []).flatMap(({ name }) =>
      name === flow.field
        ? []
        : { ...flow, field: name, mapping: undefined, via: flow.mapping && flow.field },
    ),
  ]);
}

export function flowsFromFields(project: Project, file: string, fields: readonly string[]): Flow[] {
  const document = project.documents.get(file);
  const chosen = new Set(fields);
  const ruled = [...(document?.drawn ? hardRules(document.drawn) : [])].filter(([, { reads }]) =>
    reads.some(({ name }) => chosen.has(name)),
  );
  const wanted = new Set([...fields, ...ruled.map(([{ name }]) => name)]);
  const direct = (document?.drawn?.tables ?? []).flatMap((table) =>
    flowsInto(file, table, ({ field }) => wanted.has(field)),
  );
  const throughHubs = (document?.pipeline?.operations ?? []).flatMap(({ table, parentKeys }) =>
    parentKeys.flatMap(({ parts }, index) => {
      const column = table.stereotype === 'lnk' ? table.parents[index]?.column : undefined;
      return parts.flatMap(({ field }) =>
        column && wanted.has(field.name)
          ? { file, field: field.name, table: table.id, column, mapping: undefined }
          : [],
      );
    }),
  );
  return withRuleInputs(document?.drawn, [...direct, ...throughHubs]).filter(({ field }) =>
    chosen.has(field),
  );
}

/** The flows into some columns of a table, or into all. A hash key stands for the parts it is made of. */
export function flowsToTable(project: Project, id: string, columns?: readonly string[]): Flow[] {
  return (project.vault.tables.get(id)?.declarations ?? []).flatMap(({ outline, table }) => {
    const hasKey = 'keyColumn' in table && columns?.includes(table.keyColumn);
    const names = hasKey
      ? [...(columns ?? []), ...table.dataColumns.filter(isKeyPart).map(({ name }) => name)]
      : columns;
    const flows = flowsInto(outline.file, table, () => true);
    return withRuleInputs(
      outline,
      flows.filter(({ column }) => names?.includes(column) ?? true),
    );
  });
}
