import { parseDataType } from '../sql/data-type';
import { listed } from '../wording';
import type { RowKey } from './row-keys';
import { describingFields, isText, type Source, typeOf } from './source';
import { isLabel, isMarkedAsList, keyStem, soundsLikeList, wordsOf } from './words';

const MOST_DESCRIBING = 3;
const MOST_ROWS = 1000;
const LONGEST_CODE = 6;

function isCode(source: Source, field: string): boolean {
  const type = parseDataType(typeOf(source, field));
  if (type?.kind !== 'text') return false;
  return (type.length ?? Infinity) <= LONGEST_CODE || wordsOf(field).join() === 'code';
}

/**
 * A reference table ends the rows that a delivery lacks, so a source is never taken for one when
 * anything says that its deliveries are partial.
 */
function mayBeWhole({ decision, profile }: Source): boolean {
  if (decision.delivery !== undefined && decision.delivery !== 'full') return false;
  if (!profile) return true;
  return profile.rows <= MOST_ROWS * profile.deliveries && (profile.returningShare ?? 1) >= 0.5;
}

/**
 * Why the source is a code list, if it is. It must refer to nothing but code lists, in the fields
 * `listFields`.
 */
export function codeListReason(
  source: Source,
  key: RowKey,
  listFields: readonly string[],
): string | undefined {
  if (!mayBeWhole(source)) return undefined;
  if (isMarkedAsList(source.table)) return 'Its name marks it as a code list.';
  if (!key.isUnique) return undefined;
  const describing = describingFields(source, [...key.fields, ...listFields]);
  if (describing.length > MOST_DESCRIBING) return undefined;
  if (key.fields.length > 1) {
    const isPairing = key.fields.every((field) => listFields.includes(field));
    return isPairing ? 'It only pairs the codes of other code lists.' : undefined;
  }
  const isLabelled =
    describing.some(isLabel) ||
    (describing.length <= 1 && describing.every((field) => isText(source, field)));
  // `account_status` with the key `account_id` is about accounts, and lists no statuses.
  const keyWord = keyStem(key.fields[0] ?? '')?.at(-1);
  const isNamedList =
    soundsLikeList(source.subject) && (keyWord === undefined || source.subject.endsWith(keyWord));
  const hasCode = [...key.fields, ...describing].some(
    (field, index) => (index === 0 || /code$/i.test(field)) && isCode(source, field),
  );
  if (!isLabelled || !(hasCode || isNamedList)) return undefined;
  const content =
    describing.length > 0 ? `gives each code only ${listed(describing)}` : 'holds only codes';
  return `It is a code list: it ${content}, and refers to no business object.`;
}
