import { groupBy } from '../collections';
import type { SourceProfiles } from '../profiling/source-profile';
import type { Project } from '../project/project';
import { codeListReason } from './code-lists';
import { isAmong } from './field-sets';
import { ownKeys } from './own-keys';
import { findReferences, type Reference } from './references';
import { type Neighbourhood, type RowKey, rowKeyOf } from './row-keys';
import { readSources, type Source } from './source';
import { soundsLikeList } from './words';

/** How the sources hang together: their keys, their references, and which are code lists. */
export class Survey {
  readonly sources: readonly Source[];
  private readonly around = new Map<Source, Neighbourhood>();
  private readonly keys = new Map<Source, RowKey>();
  private readonly lists = new Map<Source, string | undefined>();

  constructor(project: Project, profiles: SourceProfiles) {
    this.sources = readSources(project, profiles);
    const own = ownKeys(this.sources);
    const references = findReferences(project, this.sources, own);
    const outgoing = groupBy(references, ({ from }) => from);
    const incoming = groupBy(
      references.filter(
        ({ from, fields }) => from.status !== 'ignored' && !isAmong(from.decision.unlinked, fields),
      ),
      ({ to }) => to,
    );
    for (const source of this.sources) {
      this.around.set(source, {
        own: own.get(source) ?? [],
        outgoing: outgoing.get(source) ?? [],
        incoming: incoming.get(source) ?? [],
      });
    }
  }

  neighbourhood(source: Source): Neighbourhood {
    return this.around.get(source) ?? { own: [], outgoing: [], incoming: [] };
  }

  keyOf(source: Source): RowKey {
    const key = this.keys.get(source) ?? rowKeyOf(source, this.neighbourhood(source));
    this.keys.set(source, key);
    return key;
  }

  /** Why the source is a code list. Undefined when it is none. */
  listReason(source: Source): string | undefined {
    if (!this.lists.has(source)) {
      // Sources that refer to each other, or to themselves, are no code lists.
      this.lists.set(source, undefined);
      this.lists.set(source, this.judgeList(source));
    }
    return this.lists.get(source);
  }

  leadsToList({ to }: Reference): boolean {
    return typeof to === 'string' ? soundsLikeList(to) : this.listReason(to) !== undefined;
  }

  private judgeList(source: Source): string | undefined {
    const { status, outline, decision } = source;
    if (status === 'modelled') {
      const isList = outline.tables.every(({ stereotype }) => stereotype === 'ref');
      return isList ? 'It is loaded into a reference table.' : undefined;
    }
    // Nobody could be erased from a reference table.
    if (decision.hub !== undefined || source.personal.size > 0) return undefined;
    if (decision.shape)
      return decision.shape === 'reference' ? 'You chose a reference table.' : undefined;
    const { outgoing } = this.neighbourhood(source);
    if (!outgoing.every((reference) => this.leadsToList(reference))) return undefined;
    return codeListReason(
      source,
      this.keyOf(source),
      outgoing.flatMap(({ fields }) => fields),
    );
  }
}
