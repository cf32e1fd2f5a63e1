import { expect, test } from 'vitest';
import { builtCli } from '../testing/built-cli';
import { itemPipeline } from '../testing/test-vault';

const { workspace } = builtCli();

test('erase prints its script, or says why there is none', () => {
  const model = itemPipeline({ mail: [{ field_type: 'TEXT', needs_encryption: true }, 'info'] });
  const { run } = workspace({ 'p/a.dvpd.json': JSON.stringify(model) });
  const erase = (dialect) =>
    run('erase', 'p', '--hub', 'item', '--key', "o'x", '--dialect', dialect);
  for (const dialect of ['postgres', 'bigquery', 'databricks']) {
    expect(erase(dialect)).toMatchObject({
      status: 0,
      stderr: '',
      stdout: expect.stringContaining('mail = NULL'),
    });
  }
  expect(erase('spark')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('cannot change stored rows'),
  });
});
