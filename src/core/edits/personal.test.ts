import { expect, test } from 'vitest';
import { edited } from '../../testing/editing';
import { fullExtract, itemPipeline, projectOf, salePipeline } from '../../testing/test-vault';
import { personalColumns, personalFields } from '../model/personal';
import { withChanges } from '../project/project';
import { subjectAreas } from '../project/subject-areas';
import { hashChanges } from './consequences';
import { deleteView, renameView } from './diagrams';
import { markColumns, separatePersonal } from './personal';

const PERSONAL = { field_type: 'TEXT', xvw_personal: true };
const columnsOf = ({ vault }, name) =>
  vault.tables.get(`vault.${name}`).table.dataColumns.map((column) => column.name);
const separated = (project, name) =>
  edited(project, separatePersonal(project, `vault.${name}`).edit);

test('one marked field makes a column personal for every source, until the column is unmarked', () => {
  const project = projectOf([
    itemPipeline({ mail: [{ field_type: 'TEXT', needs_encryption: 'true' }, 'info'] }),
    itemPipeline({ mail: 'TEXT' }, {}, { pipeline_name: 'other' }),
  ]);
  const marked = ({ vault }) => [
    [...personalColumns(vault.tables.get('vault.info'))],
    personalFields(vault, vault.pipelines[1]).map(({ name }) => name),
  ];
  expect(marked(project)).toEqual([['MAIL'], ['mail']]);
  expect(marked(edited(project, markColumns('vault.info', ['MAIL'], false)))).toEqual([[], []]);
});

test('personal columns take the history settings, the driving key and exactly their rules along', () => {
  const fields = { note: [PERSONAL, 'active'], amount: ['INTEGER', 'active'] };
  const narrowed = fullExtract('active', { partitioning_fields: ['customer'] });
  const before = projectOf(salePipeline(fields, { is_enddated: true }, narrowed));
  const after = separated(before, 'active');
  expect(after.vault.tables.get('vault.bought_personal_sat').table).toMatchObject({
    isEnddated: true,
    drivingKeys: ['HK_SALE'],
    dataColumns: [{ name: 'NOTE' }],
  });
  expect(after.vault.pipelines[0].raw.deletion_detection_rules).toMatchObject([
    { tables_to_cleanup: ['active', 'bought_personal_sat'], partitioning_fields: ['customer'] },
  ]);
  expect(hashChanges(before, after).diffs).toEqual(['active']);
});

test('a set is split only where a multi-active key pairs its rows again', () => {
  const setWith = (isKey) =>
    projectOf(
      itemPipeline(
        {
          kind: ['TEXT', { table_name: 'info', is_multi_active_key: isKey }],
          number: [PERSONAL, 'info'],
          rank: 'INTEGER',
        },
        { is_multiactive: true },
      ),
    );
  const after = separated(setWith(true), 'info');
  expect([columnsOf(after, 'info'), columnsOf(after, 'item_personal_msat')]).toEqual([
    ['KIND', 'RANK'],
    ['KIND', 'NUMBER'],
  ]);
  expect(() => separated(setWith(false), 'info')).toThrow('could not be paired again');
});

test('a subject area keeps its owner and its sources through a rename', () => {
  const project = withChanges(projectOf(itemPipeline(undefined, {}, { xvw_subject_area: 'crm' })), [
    ['diagrams/CRM.json', '{ "owner": "Sales", "tables": [] }'],
  ]);
  const renamed = renameView('diagrams/CRM.json', 'Clients')(project);
  const areaOf = ({ vault }) => vault.pipelines[0].raw.xvw_subject_area;
  expect(subjectAreas(renamed)).toMatchObject([{ name: 'Clients', owner: 'Sales' }]);
  expect(areaOf(renamed)).toBe('Clients');
  expect(areaOf(deleteView('diagrams/Clients.json')(renamed))).toBe('');
});
