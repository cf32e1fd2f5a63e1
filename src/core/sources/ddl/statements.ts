import type { Flavour } from './flavour';
import { type Token, words } from './token';
import { Tokenizer } from './tokenize';

export type Statement = readonly [Token, ...Token[]] & {
  /** The `CREATE SCHEMA` that this statement is a part of. */
  readonly enclosing?: Statement;
};

const ROUTINES = words('PROCEDURE PROC FUNCTION TRIGGER PACKAGE EVENT BODY');
const OBJECTS = words(
  'TABLE VIEW INDEX TYPE DOMAIN SCHEMA DATABASE SEQUENCE USER ROLE SYNONYM EXTENSION AGGREGATE LANGUAGE RULE POLICY CATALOG STAGE STREAM TASK',
);
const STARTERS = words('INSERT EXEC EXECUTE GRANT PRINT USE COMMIT BULK DECLARE');
const QUERIES = words('SELECT UPDATE DELETE RAISERROR');
const DATA_STATEMENTS = words('INSERT REPLACE');
const PRIVILEGE_STATEMENTS = words('GRANT REVOKE DENY');
const UNCOUNTED_ENDS = words('IF LOOP WHILE REPEAT FOR');
const TRANSACTION_WORDS = words('TRAN TRANSACTION DISTRIBUTED WORK');
const HEAD_LENGTH = 12;

export function objectKind(tokens: readonly Token[]): string | undefined {
  return tokens.slice(1, HEAD_LENGTH).find(({ key }) => OBJECTS.has(key) || ROUTINES.has(key))?.key;
}

/** A token with the one behind it in sight. */
class Lookahead {
  upcoming: Token | undefined;

  constructor(readonly tokenizer: Tokenizer) {
    this.upcoming = tokenizer.next();
  }

  take(): Token | undefined {
    const token = this.upcoming;
    this.upcoming = this.tokenizer.next();
    return token;
  }
}

/** Of a routine or an `INSERT` only the first tokens are kept. */
export function* readStatements(text: string, flavour: Flavour, line = 1): Generator<Statement> {
  const input = new Lookahead(new Tokenizer(text, flavour, line));
  const hasBatches =
    (flavour === 'sqlserver' && /^[ \t]{0,40}GO\b/im.test(text)) ||
    (flavour === 'oracle' && /^[ \t]{0,40}\/[ \t]{0,40}$/m.test(text));
  let tokens: Token[] = [];
  let depth = 0;
  let enclosing: Statement | undefined;
  function* flush(): Generator<Statement> {
    const [first, ...rest] = tokens;
    [tokens, depth] = [[], 0];
    if (!first) return;
    const statement: Statement = [first, ...rest];
    const isSchema = first.key === 'CREATE' && objectKind(statement) === 'SCHEMA';
    yield enclosing && !isSchema ? Object.assign(statement, { enclosing }) : statement;
    if (isSchema) enclosing = statement;
  }
  for (let token = input.take(); token; token = input.take()) {
    if (token.kind === 'end' || token.kind === 'batch-end') {
      yield* flush();
      enclosing = undefined;
      continue;
    }
    if (token.kind === 'command' || startsAnother(tokens, token, input.upcoming, depth))
      yield* flush();
    const isData = tokens.length >= HEAD_LENGTH && DATA_STATEMENTS.has(tokens[0]?.key ?? '');
    if (!isData || token.kind === 'broken') tokens.push(token);
    if (token.key === '(') depth++;
    if (token.key === ')') depth--;
    if (isRoutineHead(tokens, flavour)) {
      skipRoutine(input, tokens, hasBatches || input.tokenizer.delimiter !== undefined);
      yield* flush();
    } else if (token.kind === 'command') yield* flush();
  }
  yield* flush();
}

/** Semicolons are optional in T-SQL, and often forgotten elsewhere. */
function startsAnother(
  tokens: readonly Token[],
  { key, startsLine }: Token,
  next: Token | undefined,
  depth: number,
): boolean {
  const head = tokens[0]?.key;
  if (head === undefined || key === '') return false;
  if (PRIVILEGE_STATEMENTS.has(head) && (!startsLine || tokens.length === 1)) return false;
  const isOfTable = next?.key === 'TABLE';
  if (key === 'CREATE') return depth <= 0 || isOfTable;
  if (key === 'ALTER' && tokens.at(-1)?.key === 'OR') return false;
  if (key === 'ALTER' || key === 'DROP') {
    const isAction = head === 'ALTER' && next?.key === 'INDEX';
    return isOfTable || (depth <= 0 && startsLine && !isAction && OBJECTS.has(next?.key ?? ''));
  }
  if (depth > 0) return false;
  if (key === 'COMMENT') return next?.key === 'ON';
  if (head === 'ALTER' && QUERIES.has(key)) return startsLine && tokens.at(-1)?.key !== 'ON';
  const isAfterCondition = head === 'IF' && key.startsWith('EXEC');
  return isAfterCondition || (startsLine && STARTERS.has(key) && next?.key !== 'ON');
}

function isRoutineHead(tokens: readonly Token[], flavour: Flavour): boolean {
  if (tokens.length > HEAD_LENGTH) return false;
  const [head, last] = [tokens[0]?.key, tokens.at(-1)?.key ?? ''];
  if (tokens.length === 1) return flavour === 'oracle' && (head === 'DECLARE' || head === 'BEGIN');
  const defines = head === 'CREATE' || (head === 'ALTER' && flavour === 'sqlserver');
  return defines && ROUTINES.has(last) && objectKind(tokens) === last;
}

/** A body holds statements of its own, which make no table of the schema. */
function skipRoutine(input: Lookahead, head: Token[], endsWithBatch: boolean): void {
  let depth = head[0]?.key === 'BEGIN' ? 1 : 0;
  let previous = '';
  for (let token = input.take(); token; token = input.take()) {
    if (token.kind === 'batch-end') return;
    if (head.length < HEAD_LENGTH || token.kind === 'broken') head.push(token);
    if (endsWithBatch) continue;
    const next = input.upcoming;
    if (token.key === 'BEGIN' && !TRANSACTION_WORDS.has(next?.key ?? '')) depth++;
    if (token.key === 'CASE' && previous !== 'END') depth++;
    if (token.key === 'END' && (next?.startsLine || !UNCOUNTED_ENDS.has(next?.key ?? ''))) depth--;
    const isBeforeNext = next?.key === 'CREATE' && next.startsLine;
    if (depth <= 0 && (token.kind === 'end' || isBeforeNext)) return;
    previous = token.key;
  }
}
