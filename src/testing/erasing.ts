import { expect } from 'vitest';
import { erasure } from '../core/privacy/erasure-script';

export const personal = (type = 'TEXT', more = {}) => ({
  field_type: type,
  xvw_personal: true,
  ...more,
});
export const KEPT = { xvw_persistent_stage: true };

export async function erase(vault, hub, ...key) {
  const { script } = erasure(vault.project, { hub, key }, vault.engine.dialect);
  await vault.engine.run(script);
}

/** Every row of every table, as its table's name and its values. */
export async function everything(vault) {
  const tables =
    await vault.column(`SELECT table_schema || '.' || table_name FROM information_schema.tables
    WHERE table_type <> 'VIEW' AND table_schema NOT IN ('pg_catalog', 'information_schema') ORDER BY 1`);
  const rows = [];
  for (const table of tables)
    rows.push(
      ...(await vault.lines(`SELECT * FROM ${table}`)).map((row) => `${table} ${row}`).sort(),
    );
  return rows;
}

export const holding = (rows, value) =>
  rows.filter((row) => (value instanceof RegExp ? value.test(row) : row.includes(value)));
export const tablesWith = (rows, value) => [
  ...new Set(holding(rows, value).map((row) => row.split(' ')[0])),
];
const unstaged = (rows) => rows.filter((row) => !row.startsWith('stage.'));

/** Erases a key. No `SECRET` may be left, and each row with `other` must be as it was. */
export async function expectErased(vault, hub, ...key) {
  const before = unstaged(await everything(vault));
  await erase(vault, hub, ...key);
  const after = await everything(vault);
  expect(holding(after, 'SECRET')).toEqual([]);
  expect(holding(after, /\bother/)).toEqual(holding(before, /\bother/));
  return { before, after };
}
