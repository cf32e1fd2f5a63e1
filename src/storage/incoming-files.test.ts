import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { addView } from '../core/edits/diagrams';
import { newProject } from '../core/edits/settings';
import { addSource } from '../core/edits/sources';
import { InputError } from '../core/problem';
import { fileKind, foldedPath, sampleFolder } from '../core/project/paths';
import { withChanges } from '../core/project/project';
import { ODD_NAMES } from '../testing/odd-names';
import { readIncoming } from './incoming-files';
import { zipFiles } from './zip';

const unpacked = async (bytes) =>
  (await readIncoming([{ path: 'a.zip', file: new File([bytes], 'a.zip') }], () => true)).map(
    ({ path, bytes: content }) => [path, strFromU8(content)],
  );

test('no entry of a zip climbs out, replaces another or gets lost', async () => {
  const entries = ODD_NAMES.map((name, at) => [`${name}.dvpd.json`, strToU8(`${at}`)]);
  const files = await unpacked(zipSync(Object.fromEntries(entries)));
  expect(files.map(([, text]) => Number(text))).toEqual([...ODD_NAMES.keys()]);
  expect(new Set(files.map(([path]) => foldedPath(path))).size).toBe(ODD_NAMES.length);
  for (const [path] of files) {
    expect(fileKind(path)).toBe('document');
    expect(path).not.toMatch(/^\/|\.\.\/|[:?\\]|^(con|nul)\.|[^/]{250}/i);
  }
});

test('sources, views and samples with odd names are refused or survive an export', async () => {
  let [project, accepted] = [newProject('Test'), 0];
  for (const name of ODD_NAMES) {
    try {
      const sourced = addSource({ name, columns: [{ name: 'id', type: 'TEXT' }] })(project);
      project = withChanges(addView(name, [])(sourced), [[`${sampleFolder(name)}1.csv`, 'id']]);
      accepted++;
    } catch (error) {
      expect(error.message).toMatch(/^There is already a/);
    }
  }
  expect(accepted).toBe(ODD_NAMES.length - 4);
  expect([project.documents.size, project.diagrams.size]).toEqual([accepted, accepted + 1]);
  expect(new Map(await unpacked(zipFiles(project.files)))).toEqual(project.files);
});

test('two files of a Linux folder that differ in case stay two on any system', () => {
  const zip = zipFiles(['A', 'a'].map((name) => [`${name}.dvpd.json`, name]));
  expect(Object.keys(unzipSync(zip))).toEqual(['A.dvpd.json', 'a_2.dvpd.json']);
});

test('a zip that would unpack to too much is refused by its directory alone', async () => {
  const zip = zipSync({ 'a.csv': [new Uint8Array(1_100_000), { level: 0 }] });
  const entry = Buffer.from(zip).lastIndexOf('PK\x01\x02');
  new DataView(zip.buffer).setUint32(entry + 24, 1_100_000_000, true);
  await expect(unpacked(zip)).rejects.toThrow(
    'content is larger than 1,000 MB, which is the limit',
  );
});

test('a zip with any one byte changed is refused, or gives no changed content', async () => {
  const texts = ['id\n1\n'.repeat(20), 'id\n2\n'];
  const zip = zipSync({ 'a.csv': strToU8(texts[0]), 'b.csv': [strToU8(texts[1]), { level: 0 }] });
  for (const [at, byte] of zip.entries()) {
    for (const flipped of [1, 0x80, 0xff]) {
      const files = await unpacked(zip.with(at, byte ^ flipped)).catch((error) => {
        expect(error).toBeInstanceOf(InputError);
        return [];
      });
      for (const [, text] of files) expect(texts).toContain(text);
    }
  }
});
