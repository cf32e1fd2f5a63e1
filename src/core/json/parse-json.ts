import { printParseErrorCode } from 'jsonc-parser';
import { DEEPEST_NESTING } from '../limits';
import { UNMERGED } from '../merge-conflict';
import type { Report } from '../problem';
import { isJsonObject, type JsonObject } from './json-value';
import type { TextRange } from './locate';
import { syntaxTree, withoutMark } from './syntax-tree';

const CAUSES: Record<ReturnType<typeof printParseErrorCode>, string> = {
  InvalidSymbol: 'this is not a JSON value. Put text and keys in double quotes',
  InvalidNumberFormat: 'this is not a valid number',
  PropertyNameExpected: 'a key in double quotes is expected here. Look for a comma too many',
  ValueExpected: 'a value is expected here. Look for a comma too many',
  ColonExpected: 'a colon is missing after the key',
  CommaExpected: 'a comma is missing before this',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more text after the end of the document',
  InvalidCommentToken: 'JSON has no comments. Remove this one',
  UnexpectedEndOfComment: 'JSON has no comments. Remove this one',
  UnexpectedEndOfString: 'this text has no closing quote',
  UnexpectedEndOfNumber: 'this number is incomplete',
  InvalidUnicode: '\\u must be followed by four hexadecimal digits',
  InvalidEscapeCharacter: 'this text has a backslash that escapes nothing. Write it as \\\\',
  InvalidCharacter: 'this text holds a tab or another control character. Write it as an escape',
  '<unknown ParseErrorCode>': 'it cannot be read from here on',
};

/** The object that `text` holds. Anything else is reported, with its place and cause. */
export function parseJsonObject(text: string, report: Report): JsonObject | undefined {
  const tooDeep = firstTooDeep(text);
  if (tooDeep) {
    report.error(
      'json-too-deep',
      tooDeep,
      `The JSON nests more than ${DEEPEST_NESTING} levels deep.`,
    );
    return undefined;
  }
  let value: unknown;
  try {
    value = JSON.parse(withoutMark(text), text.includes('toString') ? printable : undefined);
  } catch {
    reportSyntaxError(text, report);
    return undefined;
  }
  if (isJsonObject(value)) return value;
  report.error('json-not-object', [], 'The file must hold one JSON object, in { and }.');
  return undefined;
}

const [QUOTE, BACKSLASH] = [0x22, 0x5c];
/** With this bit set, [ is { and ] is }. */
const [CURLY_BIT, OPEN, CLOSE] = [0x20, 0x7b, 0x7d];

/** An object with a key "toString" would throw wherever a wrong value is put into a message. */
function printable(_key: string, value: unknown): unknown {
  return isJsonObject(value) && Object.hasOwn(value, 'toString')
    ? Object.defineProperty(value, Symbol.toPrimitive, { value: () => JSON.stringify(value) })
    : value;
}

/** Runs over every document at each opening, so it compares codes, not strings. */
function firstTooDeep(text: string): TextRange | undefined {
  let depth = 0;
  let inString = false;
  for (let offset = 0; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    if (code === QUOTE) inString = !inString;
    else if (inString) offset += code === BACKSLASH ? 1 : 0;
    else if ((code | CURLY_BIT) === CLOSE) depth--;
    else if ((code | CURLY_BIT) === OPEN && ++depth > DEEPEST_NESTING) return { offset, length: 1 };
  }
  return undefined;
}

function reportSyntaxError(text: string, report: Report): void {
  // In JSON, even one marker that a merge has left cannot be anything else.
  const offset = text.search(/^(<{7}|={7}|>{7})( |$)/m);
  if (offset >= 0) {
    report.error('merge-conflict', { offset, length: 7 }, UNMERGED);
    return;
  }
  const [first] = syntaxTree(text).errors;
  const cause =
    text.trim() === ''
      ? 'the file is empty'
      : CAUSES[first ? printParseErrorCode(first.error) : '<unknown ParseErrorCode>'];
  const place = { offset: first?.offset ?? 0, length: first?.length ?? 0 };
  report.error('json-syntax', place, `The JSON is broken: ${cause}.`);
}
