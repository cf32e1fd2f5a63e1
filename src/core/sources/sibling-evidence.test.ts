import { expect, it } from 'vitest';
import { readDelivery } from './read-delivery';

it('a file that settles the spelling of many others is read once for each set of fields', () => {
  let reads = 0;
  const witness = {
    file: 'first.csv',
    get text() {
      reads++;
      return 'a;b\n13/02/2024;02/13/2024';
    },
  };
  const valuesOf = (name) => {
    const doubtful = { file: 'next.csv', text: 'a;b\n01/02/2024;01/02/2024' };
    const fields = [{ name, type: 'DATE', raw: {}, mappings: [] }];
    return [...readDelivery(doubtful, fields, [witness])].flatMap(({ values }) => values);
  };
  expect(['a', 'a', 'a', 'b'].flatMap(valuesOf)).toEqual([
    ...Array(3).fill('2024-02-01'),
    '2024-01-02',
  ]);
  expect(reads).toBe(2);
});
