import { expect, it } from 'vitest';
import { addView, renameView } from '../core/edits/diagrams';
import { addSource, renameSource } from '../core/edits/sources';
import { InputError } from '../core/problem';
import { diagramPath, documentPath, foldedPath, pathGiver } from '../core/project/paths';
import { openProject } from '../core/project/project';
import { ODD_NAMES } from '../testing/odd-names';
import { folderReplica } from './folder';

/** A folder as Windows and macOS have them: a name keeps its case, and is found in any. */
function caselessFolder(name = '') {
  const entries = new Map();
  const find =
    (make) =>
    async (wanted, { create = false } = {}) => {
      if (pathGiver()(wanted) !== wanted || wanted.includes('/')) throw new TypeError(wanted);
      if (create && !entries.has(foldedPath(wanted))) entries.set(foldedPath(wanted), make(wanted));
      const found = entries.get(foldedPath(wanted));
      if (!found) throw new DOMException(wanted, 'NotFoundError');
      return found;
    };
  const emptyFile = (own) => {
    let text = '';
    const write = (next) => (text = next);
    const getFile = () => new File([text], own);
    return { kind: 'file', name: own, getFile, createWritable: () => ({ write, close() {} }) };
  };
  return {
    kind: 'directory',
    name,
    values: () => entries.values(),
    getDirectoryHandle: find(caselessFolder),
    getFileHandle: find(emptyFile),
    removeEntry: (wanted) => entries.delete(foldedPath(wanted)),
  };
}

it('holds every odd name in a file of its own, also after a rename that only changes case', async () => {
  const replica = folderReplica(caselessFolder());
  let project = openProject(new Map());
  const apply = async (edit) => {
    const next = edit(project);
    expect(await replica.write(project.files, next.files)).toBe(true);
    expect(await replica.read()).toEqual(next.files);
    project = next;
  };
  const refused = [];
  for (const name of ODD_NAMES) {
    for (const edit of [addSource({ name, columns: [] }), addView(name, [])]) {
      await apply(edit).catch((error) => {
        if (!(error instanceof InputError)) throw error;
        refused.push(name);
      });
    }
  }
  expect(refused).toEqual(['a?b', 'twin', 'e\u0301', 'STRASSE'].flatMap((name) => [name, name]));

  await apply(renameSource(documentPath('Twin'), 'TWIN'));
  await apply(renameView(diagramPath('Twin'), 'TWIN'));
  await apply(renameView(diagramPath('TWIN'), 'TWIN'));
  expect([...project.files.keys()].filter((path) => /twin/i.test(path))).toEqual([
    'pipelines/TWIN.dvpd.json',
    'diagrams/TWIN.json',
  ]);
});
