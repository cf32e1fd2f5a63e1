import type { CompareCriteria } from './document-schema';

/** When a satellite gets a new row, by its `compare_criteria`. */
export const COMPARISON_WORDS: Readonly<Record<CompareCriteria, string>> = {
  'key+current': 'It differs from the key’s latest row',
  'key+data': 'The key never had this content',
  key: 'The key is new (non-historised)',
  current: 'No current row has this content',
  data: 'No row has this content',
  none: 'Always (record tracking)',
};
