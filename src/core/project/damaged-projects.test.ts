import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { damagedText, mutatedJson, mutationRuns } from '../../testing/damage';
import { readFolder } from '../../testing/shared-data';
import { printDvpi } from '../compiler/dvpi';
import { DIALECT_NAMES } from '../dialects/dialect-names';
import { buildCatalogue } from '../documentation/build-catalogue';
import { filesOf, siteOf } from '../documentation/site';
import { projectScripts } from '../generate/scripts';
import { printBaseline, readBaseline } from '../migrate/baseline';
import { compareProjects } from '../migrate/compare-projects';
import { migrationScript } from '../migrate/migration-script';
import { erasure } from '../privacy/erasure-script';
import { formatProblem, InputError, isError } from '../problem';
import { loadOrder } from '../schedule/load-order';
import { withLoadOrder } from '../schedule/schedule-files';
import { checkHeader } from '../sources/read-delivery';
import { sqlFault, userSql } from '../sql/user-sql';
import { userTokens } from '../sql/user-tokens';
import { readKeptDeliveries, rebuildScript } from '../staging/rebuild-script';
import { sqlNames } from '../staging/sql-names';
import { deployed } from './deployed';
import { fileKind } from './paths';
import { openProject, withChanges } from './project';
import { projectProblems } from './project-problems';

const EXAMPLE = fileURLToPath(new URL('../../../examples/bookshop', import.meta.url));
const FILES = readFolder(EXAMPLE).filter(([path]) => path.endsWith('.json'));
const SOUND = openProject(new Map(FILES));
const dialects = fc.constantFrom(...DIALECT_NAMES);

/** Undefined when the input is refused. Any other error is a defect. */
function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return undefined;
  }
}

/** What check, compile, generate, docs, erase and migrate do. */
function runCommands(opened, dialect) {
  const project = deployed(opened);
  const problems = projectProblems(project, dialect);
  for (const problem of problems)
    expect(formatProblem(problem, opened.files.get(problem.file) ?? '')).toMatch(/^\S+:\d+:\d+: /);
  for (const { pipeline } of opened.documents.values()) if (pipeline) printDvpi(pipeline);
  const scripts = withLoadOrder(loadOrder(project, dialect), projectScripts(project, dialect));
  expect(scripts.get('run-all.sql')).not.toMatch(/\bundefined\b|\[object Object/);
  expect(new Map(filesOf(siteOf(buildCatalogue(opened, dialect)))).has('index.html')).toBe(true);
  if (problems.some(isError)) return;
  unlessRefused(() => erasure(project, { hub: 'customer_hub', key: ['1'] }, dialect));
  for (const pair of [
    { before: SOUND, after: project },
    { before: project, after: SOUND },
  ])
    unlessRefused(() => migrationScript(compareProjects(pair, dialect), { successors: true }));
}

it.each([
  ['document', 20],
  ['profile', 8],
  ['manifest', 8],
  ['diagram', 5],
])('a project with a damaged %s goes through every command', (kind, runs) => {
  const files = FILES.filter(([path]) => fileKind(path) === kind);
  const donors = files.map(([, text]) => text);
  const changes = files.map(([path, text]) =>
    fc
      .oneof({ weight: 5, arbitrary: mutatedJson(text, donors) }, damagedText(text))
      .map((changed) => [path, changed]),
  );
  const property = fc.property(fc.oneof(...changes), dialects, (change, dialect) =>
    runCommands(withChanges(SOUND, [change]), dialect),
  );
  fc.assert(property, { ...mutationRuns(runs), endOnFailure: true });
});

it.each([
  ['vaultwright.json', '"pit"', '{ "toString": 1 }'],
  ['profiles/_default.model_profile.json', '"TIMESTAMP"', '"*"'],
])('%s with %s as %s has errors, and still goes through every command', (path, sound, odd) => {
  const project = withChanges(SOUND, [[path, SOUND.files.get(path).replace(sound, odd)]]);
  expect(projectProblems(project).some(isError)).toBe(true);
  runCommands(project, 'duckdb');
});

it('conflict markers in any file are named with their line and what to do', () => {
  const conflicted = (text) => text.replace('\n', '\n<<<<<<< HEAD\n=======\n>>>>>>> theirs\n');
  const advice = 'This file has git conflict markers. Finish the merge';
  for (const [path, text] of FILES) {
    const problems = projectProblems(withChanges(SOUND, [[path, conflicted(text)]]));
    const own = problems.find(({ file }) => file === path);
    expect(formatProblem(own, conflicted(text))).toMatch(`${path}:2:1: ${advice}`);
  }
  const csv = { file: 'a.csv', text: conflicted('id\n1\n') };
  expect(() => checkHeader(csv, [])).toThrow(`a.csv:2: ${advice}`);
  expect(() => readKeptDeliveries(SOUND, 'duckdb', csv)).toThrow(`a.csv:2: ${advice}`);
  expect(() => readBaseline('b', conflicted('{\n}'))).toThrow(`b:2:1: ${advice}`);
});

it('a damaged baseline is refused, or opens as a project', () => {
  const text = printBaseline({ label: 'Live', files: new Map(FILES.slice(-3)) });
  const property = fc.property(fc.oneof(damagedText(text), mutatedJson(text, [text])), (each) => {
    const baseline = unlessRefused(() => readBaseline('baseline.json', each));
    if (baseline) expect(projectProblems(openProject(baseline.files))).toBeInstanceOf(Array);
  });
  fc.assert(property, mutationRuns(60));
});

const KEPT =
  'pipeline,load_time\nshop_returns,2025-03-03 06:00:00\nshop_returns,2025-03-04 06:00:00\n';
const keptIn = (text) => readKeptDeliveries(SOUND, 'postgres', { file: 'a.csv', text });

it('sees a load that was not kept, however the list spells its date or its absence', () => {
  const list = ['', 'NULL', '(null)', '2025-03-02 06:00:00', '02.03.2025 06:00']
    .map((unkept) => `shop_returns;2025-03-03 06:00:00;${unkept}`)
    .join('\n');
  expect(
    keptIn(`PIPELINE;LOAD_TIME;UNKEPT_LOAD\n${list}`).map(
      ({ unkeptLoad }) => unkeptLoad !== undefined,
    ),
  ).toEqual([false, false, false, true, true]);
});

it('a damaged list of deliveries is refused, or gives a script', () => {
  const property = fc.property(damagedText(KEPT), (text) => {
    const deliveries = unlessRefused(() => keptIn(text)) ?? [];
    expect([...rebuildScript(deliveries, 'postgres')]).toHaveLength(deliveries.length + 1);
  });
  fc.assert(property, mutationRuns(100));
});

it.each([';', '\t', ' | ', ', '])('a list of deliveries may be separated by %j', (separator) => {
  const text = `\uFEFF${KEPT.replaceAll(',', separator).replace('\n', '\r\n')}  \n`;
  expect(keptIn(text).map(({ loadDate }) => loadDate)).toEqual([
    '2025-03-03 06:00:00',
    '2025-03-04 06:00:00',
  ]);
});

it.each([
  ['expression', `CASE WHEN "a b" LIKE 'x''%' THEN f(c, 1.5e3) /* why */ END -- so`],
  ['query', "WITH t (a) AS (SELECT 'x') SELECT t.*, h.k AS b FROM t JOIN v.h h ON (h.k = t.a)"],
])('a damaged %s has a fault, or stays inside its parentheses', (form, sound) => {
  const property = fc.property(damagedText(sound), dialects, (text, dialect) => {
    sqlNames(text, dialect);
    if (sqlFault(text, dialect, form)) return;
    const tokens = userTokens(`(${userSql(text, dialect, form).lines.join('\n')})`, dialect);
    expect(tokens.filter(({ depth, key }) => depth < 1 || key === ';')).toHaveLength(2);
    expect(tokens.at(-1).key).toBe(')');
  });
  fc.assert(property, mutationRuns(500));
});
