import { hub, link, sat } from './dvpd-parts';

const TYPES = ['VARCHAR(40)', 'INTEGER', 'DECIMAL(12,2)', 'DATE', 'TIMESTAMP', 'BOOLEAN'];
const CONTENT_FIELDS = 37;

/** Two of five sources refer to the first one, and the others to one shortly before them. */
const referredBy = (index: number): number =>
  index % 5 < 2 ? 0 : Math.max(0, index - 1 - ((index * 7) % 9));

const hubOf = (index: number) =>
  hub(`topic${index}_hub`, { hub_key_column_name: `hk_topic${index}` });

function document(index: number) {
  const [own, other] = [index, index === 0 ? 1 : referredBy(index)];
  const satellites = ['main', 'extra'].map((part) => `topic${own}_${part}_sat`);
  const field = (field_name: string, field_type: string, table_name: string) => ({
    field_name,
    field_type,
    targets: [{ table_name }],
  });
  return {
    dvpd_version: '0.6.3',
    pipeline_name: `source${own}`,
    record_source_name_expression: `erp.source${own}`,
    data_extraction: { fetch_module_name: 'none' },
    stage_properties: [{ stage_schema: 'stage' }],
    fields: [
      ...[own, other].map((each) => field(`topic${each}_no`, 'VARCHAR(20)', `topic${each}_hub`)),
      ...Array.from({ length: CONTENT_FIELDS }, (_, at) =>
        field(`detail_${at}`, TYPES[(at + index) % TYPES.length], satellites[at % 2]),
      ),
      { field_name: 'spare', field_type: 'VARCHAR(20)', targets: [] },
    ],
    data_vault_model: [
      {
        schema_name: 'vault',
        tables: [
          hubOf(own),
          hubOf(other),
          link(`topic${own}_topic${other}_lnk`, [`topic${own}_hub`, `topic${other}_hub`], {
            link_key_column_name: `hk_topic${own}_topic${other}`,
          }),
          ...satellites.map((name) =>
            sat(name, `topic${own}_hub`, { diff_hash_column_name: `hd_${name}` }),
          ),
        ],
      },
    ],
  };
}

/** Path → text. Each source has a hub, a link and two satellites, with 60 columns between them. */
export function largeProject(tables: number): Map<string, string> {
  return new Map([
    ['vaultwright.json', JSON.stringify({ format_version: 1, name: `${tables} tables` })],
    ...Array.from({ length: tables / 4 }, (_, index): [string, string] => [
      `pipelines/source${index}.dvpd.json`,
      JSON.stringify(document(index), null, 2),
    ]),
  ]);
}
