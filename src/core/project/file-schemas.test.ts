import { expect, it } from 'vitest';
import { z } from 'zod';
import { chainProject } from '../../testing/documented';
import { exampleFiles } from '../../testing/sandbox-runs';
import { printBaseline } from '../migrate/baseline';
import { fileSchemas } from './file-schemas';
import { fileKind } from './paths';

const NAMES = { document: 'dvpd', profile: 'model_profile', manifest: 'vaultwright' };
const shipped = JSON.parse(JSON.stringify(fileSchemas()));

function faults(path, text) {
  const schema = z.fromJSONSchema(shipped[NAMES[fileKind(path)] ?? fileKind(path)]);
  return schema.safeParse(JSON.parse(text)).error?.issues.map((each) => each.path.join('.')) ?? [];
}

it('accepts the files of the examples', () => {
  const files = chainProject().files;
  const baseline = ['baseline.json', printBaseline({ label: 'First', files })];
  const all = [...exampleFiles('bookshop'), ...exampleFiles('willibald'), ...files, baseline];
  for (const [path, text] of all.filter(([each]) => each.endsWith('.json')))
    expect([path, faults(path, text)]).toEqual([path, []]);
});

it.each([
  ['vaultwright.json', { dialect: 'access' }, 'dialect'],
  ['vaultwright.json', { derived_tables: [{ kind: 'pit' }] }, 'derived_tables.0'],
  ['diagrams/main.json', { drafts: [{ table_name: 'a' }] }, 'drafts.0.schema_name'],
  ['a.dvpd.json', { fields: [{ field_name: 'a' }] }, 'fields.0.field_type'],
])('finds what is wrong in %s: %j', (path, json, place) => {
  expect(faults(path, JSON.stringify(json))).toContain(place);
});
