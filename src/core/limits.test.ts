import { expect, it } from 'vitest';
import { dvpd, field, hub, sat } from '../testing/dvpd-parts';
import { planFor } from '../testing/imports';
import { openProject } from './project/project';

const names = (count) => Array.from({ length: count }, (_, at) => `n${at}`);

it.each([
  [10_001, 1, '10,000 tables'],
  [1000, 600, '500,000 columns'],
])('a document with %i relations of %i columns is refused', (relations, columns, limit) => {
  const text = dvpd(
    [hub('h'), sat('s', 'h')],
    [
      field('key', 'h', { relation_names: names(relations) }),
      ...names(columns).map((name) => field(name, 's', { relation_names: ['*'] })),
    ],
  );
  const [{ problems }] = openProject(new Map([['a.dvpd.json', text]])).documents.values();
  expect(problems).toMatchObject([{ code: 'too-large', message: expect.stringContaining(limit) }]);
});

it('a CSV file with too many columns is refused by its header', async () => {
  const { remarks } = await planFor({ 'a.csv': names(4097).join() });
  expect(remarks[0].message).toMatch('a.csv:1: The header has more than 4,096 columns');
});
