import { memoize, sameItems } from '../collections';
import { isKeyPart } from '../compiler/columns';
import { type Hub, type Link, MAIN_RELATION, type Outline } from '../compiler/outline';
import { mappedRelations } from '../compiler/relations';
import type { Problem } from '../problem';
import type { Manifest } from '../project/manifest';
import { matchPattern, TABLE_PATTERNS } from '../project/naming';
import { parseDataType } from '../sql/data-type';
import { listed, quoted } from '../wording';
import { satellitesOf, type Vault, type VaultTable } from './vault';

type Rule = (subject: VaultTable, vault: Vault, manifest: Manifest) => string | undefined;

const RULES: Readonly<Record<string, Rule>> = {
  'link-without-satellite': ({ id, table, declarations }, vault) => {
    if (table.stereotype !== 'lnk' || satellitesOf(vault, id).length > 0) return undefined;
    if (
      declarations.some(
        (each) => each.table.stereotype === 'lnk' && each.table.isMeantWithoutSatellite,
      )
    )
      return undefined;
    return `The link ${quoted(table.name)} has no satellite, so the vault cannot tell when a relation ends. Add an effectivity satellite.`;
  },

  'link-without-driving-key': (subject, vault) => {
    const { table } = subject;
    if (table.stereotype !== 'lnk' || table.parents.length < 2 || table.dataColumns.some(isKeyPart))
      return undefined;
    const isSettled = satellitesOf(vault, subject.id).some(
      (each) =>
        each.table.stereotype === 'sat' &&
        (each.table.drivingKeys?.length || each.table.compareCriteria === 'key'),
    );
    const hub = isSettled ? undefined : manySide(subject);
    return (
      hub &&
      `Each ${quoted(hub.name)} seems to have one relation in ${quoted(table.name)} at a time. Make it the driving key of the link's satellite, so that a new relation ends the old one.`
    );
  },

  'satellite-with-several-sources': ({ table, declarations }) => {
    if (table.stereotype !== 'sat' || declarations.length < 2) return undefined;
    const sources = listed(declarations.map(({ outline }) => outline.name));
    return `${sources} all feed ${quoted(table.name)}, so they replace each other's versions. Give each source its own satellite.`;
  },

  'floating-point-key': ({ table }) => {
    const column = table.dataColumns.find(
      (each) => isKeyPart(each) && parseDataType(each.type)?.kind === 'float',
    );
    return (
      column &&
      `The key column ${quoted(column.name)} of ${quoted(table.name)} is a floating-point number, and equal keys may differ in their last digit. Use a decimal or text.`
    );
  },

  'name-against-convention': ({ table }, _vault, { naming, declaresNaming }) => {
    const kinds = TABLE_PATTERNS[table.stereotype];
    if (!declaresNaming || matchPattern(naming, kinds, table.name) !== undefined) return undefined;
    return `${quoted(table.name)} does not follow the project's pattern ${quoted(naming[kinds[0]])}. Rename it.`;
  },
};

/** The hubs, with their relations, that an ordinary satellite of the document describes. */
const describedHubs = memoize(
  ({ tables }: Outline) =>
    new Set(
      tables.flatMap((table) =>
        table.stereotype === 'sat' && !table.isMultiActive
          ? mappedRelations(table).map((relation) => `${table.parent.id}\n${relation}`)
          : [],
      ),
    ),
);

/** A source that fills a hub's ordinary satellite has one row per key, and so one relation each. */
function manySide({ declarations }: VaultTable): Hub | undefined {
  for (const { outline, table } of declarations) {
    const parents: Link['parents'] = table.stereotype === 'lnk' ? table.parents : [];
    const described = parents.find(({ hub, relation }) =>
      describedHubs(outline).has(`${hub.id}\n${relation ?? MAIN_RELATION}`),
    );
    if (described) return described.hub;
  }
  return undefined;
}

export function silenceKey(problem: Problem): string {
  return `${problem.code}:${problem.table}`;
}

function adviceFor(subject: VaultTable, vault: Vault, manifest: Manifest): Problem[] {
  const declaration = subject.declarations.find(({ table }) => !table.isStructural);
  if (!declaration) return [];
  const { file } = declaration.outline;
  const place = [...declaration.table.path, 'table_name'];
  const silenced = silencedIn(manifest);
  return Object.entries(RULES)
    .flatMap(([code, rule]): Problem[] => {
      const message = silenced.has(code) ? undefined : rule(subject, vault, manifest);
      return message ? [{ code, severity: 'advice', message, file, place, table: subject.id }] : [];
    })
    .filter((problem) => !silenced.has(silenceKey(problem)));
}

const silencedIn = memoize(({ silencedAdvice }: Manifest) => new Set(silencedAdvice));

/** A rule reads a table, the manifest and a link's satellites, so its advice holds while they do. */
const lastAdvice = new WeakMap<VaultTable, { basis: readonly unknown[]; problems: Problem[] }>();

export function modellingAdvice(vault: Vault, manifest: Manifest): Problem[] {
  const all: Problem[] = [];
  for (const subject of vault.tables.values()) {
    const basis =
      subject.table.stereotype === 'lnk'
        ? [manifest, ...satellitesOf(vault, subject.id)]
        : [manifest];
    let last = lastAdvice.get(subject);
    if (!last || !sameItems(last.basis, basis)) {
      last = { basis, problems: adviceFor(subject, vault, manifest) };
      lastAdvice.set(subject, last);
    }
    all.push(...last.problems);
  }
  return all;
}
