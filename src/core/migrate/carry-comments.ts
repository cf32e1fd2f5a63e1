import { idOf } from '../generate/names';
import { type Name, onlyIf } from '../sql/fragment';
import type { Change } from './change';
import { COMMENT_FORMS, type NewComment } from './comment-forms';
import type { Both, Pairing } from './pairing';
import type { ScriptWriter } from './script-writer';

interface Commented {
  readonly name: string;
  readonly comment?: string | undefined;
}

const isRewritten = ({ before, after }: Both<Omit<Commented, 'name'>>): boolean =>
  (before.comment ?? '') !== (after.comment ?? '');

export function commentChanges(columns: Pairing<Commented>, tables?: Both<Commented>): Change[] {
  const texts = [
    ...onlyIf(tables && isRewritten(tables), 'Its comment changes.'),
    ...columns.kept
      .filter(isRewritten)
      .map(({ after }) => `The comment on ${after.name.toLowerCase()} changes.`),
  ];
  return texts.map((text) => ({ impact: 'additive', text, isCommentOnly: true }));
}

/** For a table that is altered in place. `CREATE TABLE IF NOT EXISTS` would leave its comments. */
export function carryComments(
  writer: ScriptWriter,
  table: Name,
  { kept, added }: Pairing<Commented>,
  tables?: Both<Commented>,
): void {
  const columns = [
    ...kept.filter(isRewritten).map(({ after }) => after),
    ...added.filter(({ comment }) => comment),
  ];
  const comments: NewComment[] = [
    ...onlyIf(tables && isRewritten(tables), { comment: tables?.after.comment }),
    ...columns.map(({ name, comment }) => ({ column: name, comment })),
  ];
  if (comments.length === 0) return;
  const code = COMMENT_FORMS[writer.dialect.name](table, comments);
  writer.command('reshape', `write the comments of ${idOf(table)}`, code);
}
