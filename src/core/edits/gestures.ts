import { hashedColumns } from '../compiler/columns';
import type { Table } from '../compiler/outline';
import type { Stereotype } from '../dvpd/document-schema';
import type { Project } from '../project/project';
import { counted } from '../wording';
import {
  addColumns,
  isMappedTo,
  mapAsKeyHash,
  moveColumns,
  newSatellite,
  splitSatellite,
} from './content';
import { addDraft, type NewTable, newTableId } from './declare';
import { chain, declaredIn, type Edit, fieldOf, outlineOf, vaultTable } from './edit';
import { feedHub, hubFeeds, type KeyChoice } from './feed-hub';
import { addParent } from './link-parents';
import { adoptDrawnLinks, feedLink, obviousKeys } from './links';
import { storedKeyFields } from './stored-keys';
import { subjectOfKey, suggestName } from './table-names';

// The meaning of every drag, which the keyboard shares: what is held, where it is let go.

export type Held =
  | { readonly kind: 'fields'; readonly file: string; readonly fields: readonly string[] }
  | { readonly kind: 'columns'; readonly table: string; readonly columns: readonly string[] }
  | { readonly kind: 'connector'; readonly table: string }
  | { readonly kind: 'new-table'; readonly stereotype: Stereotype };

export type Target =
  | { readonly kind: 'canvas'; readonly asReference?: boolean }
  | { readonly kind: 'key' | 'body'; readonly table: string };

/** What must be asked before a gesture can be carried out. */
export type Question =
  /** Which fields hold the keys of this hub or link. `next` then does what the user came for. */
  | {
      readonly kind: 'keys';
      readonly file: string;
      readonly table: string;
      readonly offered: readonly string[];
      readonly next?: (choices: readonly KeyChoice[]) => Step;
    }
  | {
      readonly kind: 'new-link';
      readonly hubs: readonly [string, string];
      /** Source columns that hold the second hub's key. */
      readonly offered?: { readonly file: string; readonly fields: readonly string[] };
    }
  | { readonly kind: 'new-parent'; readonly link: string; readonly hub: string };

export interface Step {
  readonly edit: Edit;
  /** The table to select afterwards. */
  readonly table: string;
  /** The table is new, and its name only a suggestion. */
  readonly isNew?: boolean;
}

export type Gesture = { readonly summary: string } & (
  | { readonly kind: 'refused' }
  | ({ readonly kind: 'step' } & Step)
  | { readonly kind: 'question'; readonly question: Question }
);

const refused = (summary: string): Gesture => ({ kind: 'refused', summary });
const step = (summary: string, what: Step): Gesture => ({ kind: 'step', summary, ...what });
const ask = (summary: string, question: Question): Gesture => ({
  kind: 'question',
  summary,
  question,
});

function creating(table: NewTable, then: Edit = chain()): Step {
  return { edit: chain(addDraft(table), then), table: newTableId(table), isNew: true };
}

export function planGesture(project: Project, held: Held, target: Target): Gesture {
  const table = target.kind === 'canvas' ? undefined : vaultTable(project, target.table).table;
  switch (held.kind) {
    case 'fields':
      if (table) return fieldsOnTable(project, held, table, target.kind === 'key');
      return fieldsOnCanvas(project, held, target.kind === 'canvas' && target.asReference === true);
    case 'columns':
      return columnsOnTable(project, held, table);
    case 'connector':
      return connect(project, vaultTable(project, held.table).table, table);
    case 'new-table':
      return draw(project, held.stereotype, table);
  }
}

type Fields = Extract<Held, { kind: 'fields' }>;

function describe(names: readonly string[]): string {
  return names.length === 1 ? String(names[0]) : counted(names.length, 'column');
}

function fieldsOnCanvas(project: Project, { file, fields }: Fields, asReference: boolean): Gesture {
  const source = outlineOf(project, file).name;
  const { schema } = project.manifest.naming;
  if (asReference) {
    const table: NewTable = {
      stereotype: 'ref',
      schema,
      name: suggestName(project, 'reference', source),
    };
    return step(
      `New reference table with ${describe(fields)}`,
      creating(table, addColumns(file, newTableId(table), fields)),
    );
  }
  const subject = fields.length === 1 ? subjectOfKey(String(fields[0]), source) : source;
  const table: NewTable = { stereotype: 'hub', schema, name: suggestName(project, 'hub', subject) };
  return step(
    `New hub with ${describe(fields)} as its key`,
    creating(table, feedHub(file, { hub: newTableId(table), fields })),
  );
}

/** Feeds a hub or link from the chosen keys. */
export function feedKeys(file: string, table: Table, choices: readonly KeyChoice[]): Edit {
  if (table.stereotype === 'lnk') return feedLink(file, table.id, choices);
  return chain(...choices.map((choice) => feedHub(file, choice)), adoptDrawnLinks(file, table.id));
}

function fieldsOnTable(project: Project, held: Fields, table: Table, isOnKey: boolean): Gesture {
  const { file, fields } = held;
  const outline = outlineOf(project, file);
  const storedKey = storedKeyFields(project, outline, table).find((name) => fields.includes(name));
  if (storedKey !== undefined) return storedKeyOnTable(project, held, storedKey, table);
  const keyCount = hashedColumns(table).length;
  if (table.stereotype === 'hub' && (isOnKey || keyCount === 0))
    return fieldsOnHubKey(project, held, table, keyCount);
  if (table.stereotype === 'lnk' && table.parents.length === 0)
    return refused('Connect a hub to this link first');
  const isParent = table.stereotype === 'hub' || table.stereotype === 'lnk';
  if (isParent && !isOnKey) {
    const satellite = newSatellite(project, table.id, outline.name);
    return withKeys(
      project,
      file,
      table,
      `New satellite of ${table.name} with ${describe(fields)}`,
      (role) => creating(satellite, addColumns(file, newTableId(satellite), fields, { role })),
    );
  }
  if (fields.every((name) => isMappedTo(fieldOf(outline, name), table)))
    return refused(`Already mapped to ${table.name}`);
  const adding = (role?: string): Step => ({
    edit: addColumns(file, table.id, fields, { role }),
    table: table.id,
  });
  if (table.stereotype === 'lnk')
    return withKeys(project, file, table, `Add ${describe(fields)} as a dependent child key`, () =>
      adding(),
    );
  const summary = `Add ${describe(fields)} to ${table.name}`;
  if (table.stereotype !== 'sat' || declaredIn(project, file, table.id))
    return step(summary, adding());
  return withKeys(project, file, vaultTable(project, table.parent.id).table, summary, adding);
}

/** A query's stored key is used as it is. The columns that come with it become a satellite. */
function storedKeyOnTable(project: Project, held: Fields, key: string, table: Table): Gesture {
  const { file } = held;
  const outline = outlineOf(project, file);
  const others = held.fields.filter((name) => name !== key);
  const isUsed = isMappedTo(fieldOf(outline, key), table);
  if (isUsed ? others.length === 0 : declaredIn(project, file, table.id))
    return refused(`This query already gives the key of ${table.name}`);
  const reuse = isUsed ? chain() : mapAsKeyHash(file, key, table.id);
  if (others.length === 0)
    return step(`Use ${key} as the stored key of ${table.name}`, { edit: reuse, table: table.id });
  const satellite = newSatellite(project, table.id, outline.name);
  return step(
    `New satellite of ${table.name} with ${describe(others)}, under the stored key`,
    creating(satellite, chain(reuse, addColumns(file, newTableId(satellite), others))),
  );
}

function fieldsOnHubKey(
  project: Project,
  { file, fields }: Fields,
  hub: Table,
  keyCount: number,
): Gesture {
  const feeds = hubFeeds(project, file, hub.id).filter((feed) => feed.fields.length > 0);
  if (feeds.some((feed) => feed.fields.join() === fields.join()))
    return refused(`Already the key of ${hub.name}`);
  const question: Question = { kind: 'keys', file, table: hub.id, offered: fields };
  if (feeds.length > 0) return ask(`Use ${hub.name} again, in another role`, question);
  if (keyCount > 1 || (keyCount === 1 && fields.length > 1))
    return ask(`Pair with the key of ${hub.name}`, question);
  const summary =
    keyCount === 0
      ? `Make ${describe(fields)} the key of ${hub.name}`
      : `Also feed ${hub.name} from ${describe(fields)}`;
  return step(summary, { edit: feedKeys(file, hub, [{ hub: hub.id, fields }]), table: hub.id });
}

/** Does `then` at once where the source has the parent's keys beyond doubt, and else asks for them. */
function withKeys(
  project: Project,
  file: string,
  parent: Table,
  summary: string,
  then: (role?: string) => Step,
): Gesture {
  const after = (choices: readonly KeyChoice[]): Step => {
    const [choice] = choices;
    const edit: Edit = (before) => {
      const fed = feedKeys(file, parent, choices)(before);
      const feed = hubFeeds(fed, file, parent.id).find(
        ({ fields }) => fields.join() === choice?.fields.join(),
      );
      return then(parent.stereotype === 'hub' ? feed?.relation : undefined).edit(fed);
    };
    return { ...then(), edit };
  };
  const isFed =
    parent.stereotype === 'hub'
      ? hubFeeds(project, file, parent.id).length === 1
      : declaredIn(project, file, parent.id);
  if (isFed) return step(summary, then());
  const [storedKey, rival] = storedKeyFields(project, outlineOf(project, file), parent);
  if (storedKey !== undefined && !rival && !declaredIn(project, file, parent.id)) {
    const edit = chain(mapAsKeyHash(file, storedKey, parent.id), then().edit);
    return step(`${summary}, under the stored key`, { ...then(), edit });
  }
  const isPlainLink = parent.stereotype === 'lnk' && hashedColumns(parent).length === 0;
  const obvious = isPlainLink ? obviousKeys(project, file, parent) : [undefined];
  if (obvious.every((choice) => choice !== undefined)) return step(summary, after(obvious));
  return ask(`${summary}; asks for its key`, {
    kind: 'keys',
    file,
    table: parent.id,
    offered: [],
    next: after,
  });
}

function columnsOnTable(
  project: Project,
  { table: id, columns }: Extract<Held, { kind: 'columns' }>,
  target: Table | undefined,
): Gesture {
  const { table } = vaultTable(project, id);
  const what = describe(columns.map((name) => name.toLowerCase()));
  if (table.stereotype === 'sat' && target?.id === table.parent.id) {
    if (columns.length === table.dataColumns.length)
      return refused('Leave at least one column behind');
    const split = splitSatellite(project, id, columns);
    return step(`Split ${what} into a new satellite`, {
      edit: split.edit,
      table: newTableId(split.table),
      isNew: true,
    });
  }
  if (
    table.stereotype === 'sat' &&
    target?.stereotype === 'sat' &&
    target.id !== id &&
    target.parent.id === table.parent.id
  ) {
    return step(`Move ${what} to ${target.name}`, {
      edit: moveColumns(id, columns, target.id),
      table: target.id,
    });
  }
  return refused('Drop on the parent to split, or on a sibling to move');
}

function connect(project: Project, from: Table, to: Table | undefined): Gesture {
  if (from.stereotype === 'hub' && to?.stereotype === 'hub') {
    const summary =
      from.id === to.id
        ? `New hierarchical or same-as link on ${to.name}`
        : `New link between ${from.name} and ${to.name}`;
    return ask(summary, { kind: 'new-link', hubs: [from.id, to.id] });
  }
  const [hub, link] = from.stereotype === 'hub' ? [from, to] : [to, from];
  if (hub?.stereotype !== 'hub' || link?.stereotype !== 'lnk')
    return refused(from.stereotype === 'hub' ? 'Drop on a hub or a link' : 'Drop on a hub');
  const summary = `Add ${hub.name} to ${link.name}`;
  if (
    !vaultTable(project, link.id).draft ||
    link.parents.some((parent) => parent.hub.id === hub.id)
  ) {
    return ask(summary, { kind: 'new-parent', link: link.id, hub: hub.id });
  }
  const adoptions = vaultTable(project, hub.id).declarations.map(({ outline }) =>
    adoptDrawnLinks(outline.file, hub.id),
  );
  return step(summary, {
    edit: chain(addParent(link.id, hub.id, undefined, new Map()), ...adoptions),
    table: link.id,
  });
}

function draw(project: Project, stereotype: Stereotype, on: Table | undefined): Gesture {
  if (stereotype === 'sat') {
    const parent = on?.stereotype === 'sat' ? on.parent : on;
    if (!parent || parent.stereotype === 'ref')
      return refused('Drop on the hub or link that it describes');
    return step(
      `New satellite of ${parent.name}`,
      creating(newSatellite(project, parent.id, undefined)),
    );
  }
  const kind = ({ hub: 'hub', lnk: 'link', ref: 'reference' } as const)[stereotype];
  const table = {
    stereotype,
    schema: project.manifest.naming.schema,
    name: suggestName(project, kind, 'new'),
  };
  return step(stereotype === 'ref' ? 'New reference table' : `New ${kind}`, creating(table));
}
