import { openProject } from '../core/project/project';
import { hubOf, itemPipeline, pipelineOf, projectOf, satelliteOf } from './test-vault';

export const NASTY = `=1+1 </script><img src=x onerror=alert(1)> "it's"; -- \\ $$\nnext è 😀`;

const ruled = (rule, more = {}) => ({ field_type: 'TEXT', xvw_hard_rule: rule, ...more });

/** A field goes through a hard rule, a satellite, a query and a computed satellite to a dimension. */
export function chainProject(comment = 'Plain') {
  const item = itemPipeline({
    first: [ruled('upper(first)', { field_comment: comment }), 'info'],
    last: [{ field_type: 'TEXT', xvw_personal: true }],
    label: [ruled("first || ' ' || last", { xvw_is_computed: true }), 'info'],
    surname: [{ field_type: 'TEXT', xvw_personal: true }, 'info'],
  });
  const query = `WITH sized AS (SELECT hk_item, length(label) AS letters FROM vault.info_current)
    SELECT h.id, s.letters * 2 AS score FROM sized s JOIN vault.item h ON h.hk_item = s.hk_item`;
  const scores = pipelineOf(
    { id: ['VARCHAR(10)', 'item'], score: ['INTEGER', 'rating'] },
    [hubOf('item'), satelliteOf('rating', 'item', { table_comment: comment })],
    { pipeline_name: 'scores', pipeline_comment: comment, data_extraction: { xvw_query: query } },
  );
  const satellites = [{ table: 'vault.rating' }, { table: 'vault.info', columns: ['surname'] }];
  const dimension = { kind: 'dimension', name: 'dim', type: 1, parent: 'vault.item', satellites };
  const area = { owner: comment, description: comment, tables: ['vault.item', 'vault.info'] };
  const notes = [{ text: comment, position: [0, 300] }];
  return openProject(
    new Map([
      ...projectOf([item, scores]).files,
      ['vaultwright.json', JSON.stringify({ name: comment, derived_tables: [dimension] })],
      [
        'diagrams/Sales.json',
        JSON.stringify({ ...area, notes, positions: { 'vault.item': [0, 0] } }),
      ],
    ]),
  );
}

/** Two tables for each source, and one hub that all of them share. */
export function wideProject(sources) {
  const documents = Array.from({ length: sources }, (_, at) =>
    pipelineOf(
      { id: ['TEXT', 'item'], own: ['TEXT', `own_${at}`], colour: ['TEXT', `info_${at}`] },
      [hubOf('item'), hubOf(`own_${at}`), satelliteOf(`info_${at}`, 'item')],
      { pipeline_name: `feed_${at}` },
    ),
  );
  const dimensions = documents.map((_, at) => ({
    ...{ kind: 'dimension', name: `dim_${at}`, type: 1, parent: 'vault.item' },
    satellites: [{ table: `vault.info_${at}` }],
  }));
  const manifest = JSON.stringify({ derived_tables: dimensions });
  return openProject(new Map([...projectOf(documents).files, ['vaultwright.json', manifest]]));
}
