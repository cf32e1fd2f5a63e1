import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../testing/built-cli';
import { readFolder } from '../testing/shared-data';
import { writeOutput } from './write-output';

test.each([
  ['../beside.sql', 'would lie outside'],
  ['DDL.sql', 'would be the same file'],
  ['load', 'is a folder'],
  ['ddl.sql/below.sql', 'ENOTDIR'],
  [`${'x'.repeat(300)}.sql`, 'ENAMETOOLONG'],
])('the old output stays whole when one file cannot be written (case %#)', async (path, words) => {
  const before = { 'out/ddl.sql': 'old', 'out/load/a.sql': 'old' };
  const { home } = outputFolder(before);
  const changes = new Map([
    ['ddl.sql', 'new'],
    ['load/a.sql', null],
    [path, 'new'],
  ]);
  await expect(writeOutput(join(home, 'out'), changes)).rejects.toThrow(words);
  expect(Object.fromEntries(readFolder(home))).toEqual(before);
});

function outputFolder(files) {
  const home = mkdtempSync(join(tmpdir(), 'vaultwright-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  writeFiles(home, files);
  return { home, out: join(home, 'out') };
}

test.skipIf(process.platform === 'win32')('no link leads out of the folder', async () => {
  const { home, out } = outputFolder({ 'out/note': 'mine', 'beside/a.sql': 'mine' });
  symlinkSync('../beside', join(out, 'load'));
  symlinkSync('../nowhere', join(out, 'refresh'));
  for (const change of [
    ['load/a.sql', 'new'],
    ['load/a.sql', null],
    ['load/below/a.sql', 'new'],
    ['refresh/a.sql', 'new'],
  ])
    await expect(writeOutput(out, [change])).rejects.toThrow('through a symbolic link');
  symlinkSync('../beside/a.sql', join(out, 'ddl.sql'));
  await writeOutput(out, [['ddl.sql', 'new']]);
  expect(Object.fromEntries(readFolder(join(home, 'beside')))).toEqual({ 'a.sql': 'mine' });
  expect(readFileSync(join(out, 'ddl.sql'), 'utf8')).toBe('new');
});

test('a failure leaves no new folder, and the drafts of a killed command are cleared', async () => {
  const { home, out } = outputFolder({ [`out/.vaultwright-${2 ** 30}/0`]: 'half' });
  const failing = [
    ['load/a.sql', 'new'],
    ['load/b.sql', () => JSON.parse('')],
  ];
  await expect(writeOutput(join(home, 'fresh'), failing)).rejects.toThrow();
  await expect(writeOutput(out, failing)).rejects.toThrow();
  expect(readdirSync(home, { recursive: true })).toEqual(['out']);
});
