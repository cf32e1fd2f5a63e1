import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { renameTable } from '../core/edits/tables';
import { openProject } from '../core/project/project';
import { largeProject } from '../testing/large-project';
import { applyLongEdit } from './apply-edit';
import { useDialogs } from './dialogs';
import { nextTask } from './progress';
import { currentProject, NO_PROJECT, useProjectStore } from './project-store';

const rename = () => applyLongEdit('Rename table', renameTable('vault.topic0_hub', 'party_hub'));

/** Lets the quiet time pass, and gives the dialog that then shows. */
function progressDialog() {
  vi.runOnlyPendingTimers();
  const [dialog] = useDialogs.getState().dialogs;
  expect(dialog).toMatchObject({ kind: 'progress', title: 'Rename table' });
  return dialog;
}

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  // A clock that leaps makes every unit of work a slice of its own.
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => {
    now += 1000;
    return now;
  });
  useProjectStore.setState({ ...NO_PROJECT, id: 'test', project: openProject(largeProject(40)) });
});

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test('a long edit that is cancelled midway changes nothing, and its work stops', async () => {
  const before = useProjectStore.getState();
  const renaming = rename();
  await nextTask();
  const { close, progress } = progressDialog();
  const reached = progress.getState();
  close();

  expect(await renaming).toBe(false);
  for (let task = 0; task < 100; task++) await nextTask();
  expect(progress.getState()).toBe(reached);
  expect(useProjectStore.getState()).toBe(before);
  expect(useDialogs.getState()).toEqual({ dialogs: [], notices: [] });
});

test('left to run, it is one undo step, and takes its dialog away', async () => {
  const renaming = rename();
  progressDialog();

  expect(await renaming).toBe(true);
  expect(currentProject().vault.tables.has('vault.party_hub')).toBe(true);
  expect(useProjectStore.getState().history.past).toHaveLength(1);
  expect(useDialogs.getState().dialogs).toEqual([]);
});
