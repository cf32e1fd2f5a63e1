import { describe, expect, it } from 'vitest';
import { largeProject } from '../testing/large-project';
import { chain } from './edits/edit';
import { setKeyMode } from './edits/settings';
import { renameTable } from './edits/tables';
import { pausable } from './pausable';
import { openProject } from './project/project';

/** Allows one new unit in each run, and gives the result with the number of runs. */
function oneUnitAtATime(work) {
  const attempt = pausable(work);
  for (let runs = 1; runs < 1000; runs++) {
    const result = attempt(() => true);
    if (result) return { value: result.value, runs };
  }
  throw new Error('The work gets no further.');
}

describe('a paused edit', () => {
  const project = openProject(largeProject(40));
  const rename = renameTable('vault.topic0_hub', 'party_hub');

  it.each([
    ['a rename', rename],
    ['a change of the profile, and then a rename', chain(setKeyMode('natural'), rename)],
  ])('gives the files of an unbroken one: %s', (_, edit) => {
    const { value, runs } = oneUnitAtATime(() => edit(project));
    expect(value.files).toEqual(edit(project).files);
    expect(value.vault.tables.has('vault.party_hub')).toBe(true);
    expect(runs).toBeGreaterThan(10);
  });

  it('passes a refusal on, and leaves later edits unpaused', () => {
    const taken = renameTable('vault.topic0_hub', 'topic1_hub');
    expect(() => oneUnitAtATime(() => taken(project))).toThrow('already a table');
    expect(rename(project).vault.tables.has('vault.party_hub')).toBe(true);
  });
});
