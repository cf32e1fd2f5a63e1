import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { followInDerived } from '../core/derived/follow-vault';
import { planGesture } from '../core/edits/gestures';
import { newProject } from '../core/edits/settings';
import { addSource } from '../core/edits/sources';
import { isError } from '../core/problem';
import { openProject } from '../core/project/project';
import { projectProblems } from '../core/project/project-problems';
import { readTypedColumns } from '../core/sources/typed-columns';
import { readFolder } from './shared-data';

export const fileOf = (source) => `pipelines/${source}.dvpd.json`;

export function bookshop() {
  return openProject(
    new Map(readFolder(fileURLToPath(new URL('../../examples/bookshop', import.meta.url)))),
  );
}

/** A project with unmapped sources, each given as `name TYPE; name TYPE`. */
export function withSources(sources) {
  return Object.entries(sources).reduce(
    (project, [name, columns]) =>
      addSource({ name, columns: readTypedColumns(columns.replaceAll(';', '\n')) })(project),
    newProject('Test'),
  );
}

export function errorsOf(project) {
  return projectProblems(project)
    .filter(isError)
    .map(({ file, code, message }) => `${file} ${code}: ${message}`);
}

/** Applies edits as the app does, none of which may leave an error behind. */
export function edited(project, ...edits) {
  return edits.reduce((current, edit) => {
    const next = followInDerived(edit)(current);
    expect(errorsOf(next)).toEqual([]);
    return next;
  }, project);
}

/** Drops source columns on the canvas, or on the key or body of a table in the schema `vault`. */
export const drop =
  (source, fields, kind = 'canvas', table = undefined) =>
  (project) => {
    const gesture = planGesture(
      project,
      { kind: 'fields', file: fileOf(source), fields },
      { kind, table: `vault.${table}` },
    );
    expect(gesture.kind, gesture.summary).toBe('step');
    return gesture.edit(project);
  };

/** For each load operation of a source, the fields that its hash is made of. */
export function hashedFields(project, source) {
  const { operations } = project.documents.get(fileOf(source)).pipeline;
  return Object.fromEntries(
    operations.map(({ table, relation, key, diffHash }) => [
      relation === '/' ? table.name : `${table.name} ${relation}`,
      (diffHash ?? key).parts.map(({ field }) => field.name).join(' '),
    ]),
  );
}
