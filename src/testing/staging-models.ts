import { sat } from './dvpd-parts';
import { hubOf, linkOf, pipelineOf, satelliteOf } from './test-vault';

export const ruled = (type, rule, more = {}) => ({
  field_type: type,
  xvw_hard_rule: rule,
  ...more,
});

export const computed = (type, rule) => ruled(type, rule, { xvw_is_computed: true });

/** Bookings of an amount on an account, counted in `tally`. The text must fit the link's number. */
export function counterPipeline(more = {}, rule = undefined) {
  return pipelineOf(
    {
      account: [ruled('VARCHAR(10)', rule), 'account'],
      amount: ['VARCHAR(10)', { table_name: 'booking', column_type: 'DECIMAL(8,2)' }],
      counter: [{ field_type: 'INTEGER', field_value: '1' }, 'tally'],
    },
    [
      hubOf('account'),
      linkOf('booking', ['account']),
      sat('tally', 'booking', {
        xvw_is_counter: true,
        uses_diff_hash: false,
        has_deletion_flag: false,
      }),
    ],
    more,
  );
}

/** A computed satellite on a hub, under its stored key. */
export function queryPipeline(query, name = 'shout', more = {}, hub = 'item') {
  return pipelineOf(
    {
      [`hk_${hub}`]: ['CHAR(32)', { table_name: hub, use_as_key_hash: true }],
      loud: ['VARCHAR(10)', name],
    },
    [hubOf(hub, { is_only_structural_element: true }), satelliteOf(name, hub)],
    { pipeline_name: name, data_extraction: { xvw_query: query }, ...more },
  );
}
