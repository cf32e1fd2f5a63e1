import { allColumns } from '../compiler/columns';
import type { Column, Table } from '../compiler/outline';
import { kindOf } from '../diagram/card';
import { COMPARISON_WORDS } from '../dvpd/comparison-words';
import { keyModeOf } from '../generate/key-modes';
import { currentView, hasViews, historyView, idOf } from '../generate/names';
import { personalColumns } from '../model/personal';
import type { VaultTable } from '../model/vault';
import { filled } from '../project/deployed';
import type { Manifest } from '../project/manifest';
import { isCounter } from '../staging/counters';
import { pagePath } from './addresses';
import { addColumn, type Entry, newEntry, presentFacts } from './catalogue';

export const ROLES: Record<Column['class'], string> = {
  key: 'Key',
  parent_key: 'Parent key',
  diff_hash: 'Diff hash',
  business_key: 'Business key',
  dependent_child_key: 'Dependent child key',
  content: 'Content',
  content_untracked: 'Untracked content',
  meta_load_date: 'Load date',
  meta_load_process_id: 'Load id',
  meta_record_source: 'Record source',
  meta_deletion_flag: 'Deletion flag',
  meta_load_enddate: 'End date',
};

function roleOf(table: Table, column: Column): string {
  if (column.class === 'key')
    return `${{ hash: 'Hash', sequence: 'Sequence', natural: 'Natural' }[keyModeOf(table)]} key`;
  return 'mappings' in column && column.isMultiActiveKey ? 'Multi-active key' : ROLES[column.class];
}

export function vaultEntry(subject: VaultTable, manifest: Manifest): Entry {
  const { table } = subject;
  const named = (id: string): string => filled(id, manifest).toLowerCase();
  const isSatellite = table.stereotype === 'sat';
  const views = [currentView(table), historyView(table)].map((view) => named(idOf(view)));
  const entry = newEntry({
    kind: table.stereotype,
    label: kindOf(table),
    id: named(table.id),
    name: table.name,
    schema: named(table.schema),
    description: table.comment,
    page: pagePath('tables', table.id),
    facts: presentFacts({
      'Inserts a row when':
        isSatellite &&
        (isCounter(table)
          ? 'The number of source rows with the key changes'
          : COMPARISON_WORDS[table.compareCriteria]),
      'Driving key': isSatellite && table.drivingKeys?.join(', ').toLowerCase(),
      History: 'isEnddated' in table && historyOf(table.isEnddated, isSatellite),
      Views: hasViews(table) && views.join(', '),
      Profile: table.profile.name,
    }),
  });
  for (const column of allColumns(table)) {
    addColumn(entry, column.name.toUpperCase(), {
      name: column.name.toLowerCase(),
      type: column.type,
      role: roleOf(table, column),
      description: 'mappings' in column ? column.comment : undefined,
      isPersonal: personalColumns(subject).has(column.name),
    });
  }
  if (subject.draft) entry.gaps.push('This is a draft: no source is mapped to it yet.');
  else if (table.isStructural)
    entry.gaps.push(
      'No source of this project loads this table, so its columns are not all known.',
    );
  for (const { subject: matter } of subject.conflicts)
    entry.gaps.push(`Its sources disagree on ${matter}. This page shows the word of one of them.`);
  return entry;
}

function historyOf(isEnddated: boolean, isSatellite: boolean): string {
  if (isEnddated) return 'End-dated';
  return isSatellite ? 'Insert-only' : 'None: it equals the last delivery';
}
