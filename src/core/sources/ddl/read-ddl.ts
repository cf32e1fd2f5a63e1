import { requireTables } from '../../limits';
import { quoted } from '../../wording';
import type { Findings } from '../findings';
import { alterTable } from './alter-table';
import { callProcedure, commentOn, createType } from './annotations';
import { createIndex } from './create-index';
import { createTable } from './create-table';
import { Cursor } from './cursor';
import { Database } from './database';
import { detectFlavour, type Flavour } from './flavour';
import { type Script, tableName, UnknownTable } from './script';
import { objectKind, readStatements, type Statement } from './statements';
import { toSources } from './to-sources';
import { Unreadable, words } from './token';

export interface ScriptFile {
  readonly file: string;
  readonly text: string;
}

/** These steer the session or the script, and nobody would look for them in the result. */
const STEERING = words(
  'SET USE PRINT IF ELSE BEGIN END COMMIT START DECLARE REM REMARK PRO PROMPT LOCK UNLOCK PRAGMA',
);
const EXCERPT_LENGTH = 70;
/** Partitions count as tables while a script is read, so the limit has room for them. */
const PARTITIONS_PER_TABLE = 3;

/** Reads the scripts as one database, so that a key in one can name a table of another. */
export function readDdl(
  files: readonly ScriptFile[],
  stated?: Flavour,
): Findings & { flavours: Flavour[] } {
  const reader = new DdlReader();
  const detected = files.map(({ text }) => stated ?? detectFlavour(text));
  // A file that shows nothing of its own is taken to be like its neighbours.
  const usual = detected.find((flavour) => flavour !== 'standard') ?? 'standard';
  const flavours = detected.map((flavour) => (flavour === 'standard' ? usual : flavour));
  for (const [index, file] of files.entries()) reader.read(file, flavours[index] ?? usual);
  return { ...reader.finish(), flavours };
}

class DdlReader {
  private readonly database = new Database();
  private readonly findings: Findings = { sources: [], skipped: [], remarks: [] };
  /** Statements about tables that a later file may still create. */
  private readonly waiting: { statement: Statement; script: Script }[] = [];

  read({ file, text }: ScriptFile, flavour: Flavour): void {
    const script: Script = {
      file,
      flavour,
      database: this.database,
      schema: undefined,
      warn: (line, message) => this.remark('warning', file, line, message),
    };
    for (const statement of readStatements(text.replace(/\r\n?/g, '\n'), flavour)) {
      const [head, body] = statement;
      // Migration tools wrap statements in DO blocks to make them repeatable.
      const isBlock = head.key === 'DO' && body?.kind === 'string';
      const inner = isBlock ? [...readStatements(body.text, flavour, body.line)] : [];
      const ofTables = inner.filter(
        (each) => objectKind(each) === 'TABLE' || objectKind(each) === 'TYPE',
      );
      for (const each of ofTables.length > 0 ? ofTables : [statement]) this.run(each, script, true);
      requireTables(file, this.database.tables.size / PARTITIONS_PER_TABLE);
    }
  }

  finish(): Findings {
    for (const { statement, script } of this.waiting) this.run(statement, script, false);
    return { ...this.findings, sources: toSources(this.database, this.findings.remarks) };
  }

  private remark(severity: 'error' | 'warning', file: string, line: number, cause: string): void {
    this.findings.remarks.push({ severity, message: `${file}:${line}: ${cause}` });
  }

  private run(statement: Statement, script: Script, canWait: boolean): void {
    const [{ line }] = statement;
    try {
      const broken = statement.find(({ kind }) => kind === 'broken');
      if (broken) throw new Unreadable(broken.text, broken.line);
      if (!execute(statement, script)) this.skip(statement, script);
    } catch (error) {
      const what = `${excerpt(statement)} (line ${line}) is skipped.`;
      if (error instanceof Unreadable) {
        const severity = concernsTable(statement) ? 'error' : 'warning';
        this.remark(severity, script.file, error.line ?? line, `${error.message} ${what}`);
      } else if (!(error instanceof UnknownTable)) throw error;
      else if (isRemoval(statement)) this.skip(statement, script);
      else if (canWait) this.waiting.push({ statement, script: { ...script } });
      else {
        const cause = `No statement creates the table ${quoted(error.message)}.`;
        this.remark('warning', script.file, line, `${cause} ${what}`);
      }
    }
  }

  private skip(statement: Statement, { file }: Script): void {
    const [head] = statement;
    const verb = head.kind === 'command' ? head.text.split(/\s/, 1)[0]?.toUpperCase() : head.key;
    if (STEERING.has(verb ?? '')) return;
    const second = head.key === 'BULK' ? statement[1]?.key : undefined;
    const object = /^(CREATE|ALTER|DROP)$/.test(head.key) ? objectKind(statement) : second;
    const kind =
      head.kind === 'command' ? 'Client command' : [verb || 'Other', object ?? []].flat().join(' ');
    const last = this.findings.skipped.at(-1);
    if (kind === 'INSERT' && last?.kind === kind && last.file === file) return;
    this.findings.skipped.push({ file, line: head.line, kind, excerpt: excerpt(statement) });
  }
}

function concernsTable(statement: Statement): boolean {
  return objectKind(statement) === 'TABLE' || statement.some(({ kind }) => kind === 'broken');
}

/** Scripts start by dropping what they then create, so this must not be tried again later. */
function isRemoval(statement: Statement): boolean {
  return statement.some(({ key }) => key === 'DROP');
}

function excerpt(statement: Statement): string {
  const head = statement.slice(0, 12).filter(({ kind }) => kind !== 'broken');
  const end = head.findIndex(({ key }, at) => at > 1 && (key === '(' || key === 'AS'));
  const text = (end < 0 ? head : head.slice(0, end))
    .map((token) => token.text.slice(0, EXCERPT_LENGTH))
    .join(' ')
    .replace(/ ?\. ?/g, '.')
    .replace(/[\s\p{Cc}]+/gu, ' ');
  return text.length > EXCERPT_LENGTH
    ? `${text.slice(0, EXCERPT_LENGTH)}…`
    : text || 'The statement';
}

/** With only an owner given, the schema takes the owner's name. */
function createdSchema(statement: Statement): string | undefined {
  const cursor = new Cursor(statement);
  cursor.seek('SCHEMA');
  cursor.accept('IF NOT EXISTS');
  cursor.accept('AUTHORIZATION');
  return cursor.path().at(-1);
}

/** False for a statement that has no bearing on the tables. */
function execute(statement: Statement, script: Script): boolean {
  const cursor = new Cursor(statement);
  const object = objectKind(statement);
  if (cursor.accept('CREATE')) {
    const { enclosing } = statement;
    const scope = enclosing ? { ...script, schema: createdSchema(enclosing) } : script;
    if (object === 'TABLE') return createTable(cursor, scope);
    if (object === 'INDEX') return createIndex(cursor, scope);
    if (object === 'TYPE' || object === 'DOMAIN')
      return cursor.seek(object) && !cursor.sees('BODY') && createType(cursor, script);
    // Snowflake enters a schema by creating it.
    if (object === 'SCHEMA' && script.flavour === 'snowflake')
      script.schema = createdSchema(statement);
    return false;
  }
  if (cursor.accept('ALTER TABLE', 'ALTER FOREIGN TABLE')) return alterTable(cursor, script);
  if (cursor.accept('DROP TABLE')) return dropTables(cursor, script);
  if (cursor.accept('COMMENT ON')) return commentOn(cursor, script);
  if (cursor.accept('EXEC', 'EXECUTE') || /^SP_/.test(cursor.key()))
    return callProcedure(cursor, script);
  const isUse = script.flavour === 'mysql' ? cursor.accept('USE') : cursor.accept('USE SCHEMA');
  if (isUse || cursor.accept('SET SEARCH_PATH =', 'SET SEARCH_PATH TO'))
    script.schema = cursor.peek()?.text ? cursor.path().at(-1) : undefined;
  return false;
}

function dropTables(cursor: Cursor, script: Script): boolean {
  cursor.accept('IF EXISTS');
  const tables = cursor.list().flatMap((part) => {
    const { schema = script.schema, name } = tableName(part.path(), script);
    return script.database.exactly({ schema, name }) ?? [];
  });
  for (const table of tables) {
    script.database.remove(table);
    const { file, line } = table.place;
    const message = `${quoted(table.name)} of ${file}:${line} is dropped here, so it is not imported.`;
    script.warn(cursor.peek(-1)?.line ?? line, message);
  }
  return tables.length > 0;
}
