import { ChevronDown, ChevronUp, CircleAlert, Code2, Copy } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { lazy, type ReactNode, useCallback, useDeferredValue, useMemo } from 'react';
import { DIALECT_LABELS, DIALECT_NAMES, DIALECT_PROOFS } from '../../core/dialects/dialect-names';
import { setSetting } from '../../core/edits/settings';
import type { TypedChange } from '../../core/json/typed-changes';
import { documentStem } from '../../core/project/paths';
import { projectProblems } from '../../core/project/project-problems';
import { applyEdit } from '../../state/apply-edit';
import { menuItem } from '../../state/commands';
import { notify, notifyError } from '../../state/dialogs';
import { useProject, useProjectStore } from '../../state/project-store';
import { type CodeTab, select, showTab, useView } from '../../state/view-store';
import { Button, IconButton } from '../../ui/button';
import { CrashGuard } from '../../ui/crash-guard';
import { EmptyState } from '../../ui/empty-state';
import { Select } from '../../ui/form';
import './code.css';
import { type Listing, listedDerived, listingFor, type NoListing } from './listing';
import { typeInto } from './typing';

const DIALECT_OPTIONS = DIALECT_NAMES.map((value) => ({
  value,
  label: `${DIALECT_LABELS[value]}${DIALECT_PROOFS[value].wasRun ? '' : ' (not engine-tested)'}`,
}));

const CodeEditor = lazy(() => import('./code-editor'));

export const TAB_LABELS: Record<CodeTab, string> = {
  ddl: 'DDL',
  load: 'Load SQL',
  dvpd: 'DVPD',
  dvpi: 'DVPI',
  run: 'Run',
  changes: 'Changes',
  problems: 'Problems',
};
export const TABS = Object.keys(TAB_LABELS) as CodeTab[];

function ListingView({ listing }: { listing: Listing | NoListing }): ReactNode {
  const uri = 'uri' in listing ? listing.uri : '';
  const isReadOnly = useProjectStore((state) => state.readOnlyReason !== undefined);
  const onType = useCallback((changes: readonly TypedChange[]) => typeInto(uri, changes), [uri]);
  if ('uri' in listing)
    return (
      <CodeEditor
        listing={isReadOnly ? { ...listing, isEditable: false } : listing}
        onType={onType}
      />
    );
  return (
    <EmptyState
      icon={listing.hasErrors ? CircleAlert : Code2}
      title={listing.title}
      text={listing.advice}
    >
      {listing.hasErrors && <Button onClick={() => showTab('problems')}>Show the problems</Button>}
    </EmptyState>
  );
}

function Tools({
  tab,
  listing,
}: {
  tab: CodeTab;
  listing: Listing | NoListing | undefined;
}): ReactNode {
  const project = useProject();
  const { documents, manifest } = project;
  const isDerived = useView((view) => listedDerived(project, view) !== undefined);
  const source = useView((view) => view.source);
  const shown = listing && 'uri' in listing ? listing : undefined;
  const isLabelled = tab === 'ddl' || isDerived || (shown?.isEditable && !documents.has(shown.uri));
  const sources = [...documents.values()].map(({ file, drawn }) => ({
    value: file,
    label: drawn?.name ?? documentStem(file),
  }));
  const copy = (): unknown =>
    navigator.clipboard.writeText(shown?.text ?? '').then(() => notify('Copied.'), notifyError);
  return (
    <>
      {isLabelled && <span className="muted truncated code-scope">{shown?.label}</span>}
      {listing && !isLabelled && source !== undefined && (
        <Select
          aria-label="Source shown"
          value={source}
          options={sources}
          onChange={(file) => select({ kind: 'source', file })}
        />
      )}
      {(tab === 'ddl' || tab === 'load' || tab === 'changes') && (
        <Select
          aria-label="Dialect"
          value={manifest.dialect}
          title={DIALECT_PROOFS[manifest.dialect].summary}
          options={DIALECT_OPTIONS}
          onChange={(dialect) => applyEdit('Change the dialect', setSetting(['dialect'], dialect))}
        />
      )}
      {listing && <IconButton icon={Copy} label="Copy" disabled={!shown} onClick={copy} />}
    </>
  );
}

/** The bottom panel. The shell passes in the tabs that other features fill. */
export function CodePanel({ panels }: { panels: Partial<Record<CodeTab, ReactNode>> }): ReactNode {
  const project = useProject();
  const tab = useView((view) => view.tab);
  const source = useView((view) => view.source);
  const selection = useView((view) => view.selection);
  const cursor = useView((view) => view.cursor);
  const isHidden = useView((view) => view.hiddenPanels.includes('code'));
  const isListing = !(tab in panels) && !isHidden;
  // Generated text follows in a task of its own. Text that can be typed in must never lag.
  const now = useMemo(
    () => ({ project, source, selection, cursor }),
    [project, source, selection, cursor],
  );
  const lagging = useDeferredValue(now);
  const shown = tab === 'dvpd' ? now : lagging;
  const listing = useMemo(
    () => (isListing ? listingFor(shown.project, { ...shown, tab }) : undefined),
    [isListing, tab, shown],
  );
  const problems = projectProblems(project);
  return (
    <Tabs.Root
      className="panel code-panel"
      value={tab}
      onValueChange={(value) => showTab(value as CodeTab)}
    >
      <div className="panel-bar code-bar">
        <Tabs.List className="tabs" aria-label="Output">
          {TABS.map((each) => (
            <Tabs.Trigger key={each} value={each} onClick={() => showTab(each)}>
              {TAB_LABELS[each]}
              {each === 'problems' && problems[0] && (
                <span className={`tab-count ${problems[0].severity}`}>{problems.length}</span>
              )}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <span className="spacer" />
        <Tools tab={tab} listing={listing} />
        <IconButton icon={isHidden ? ChevronUp : ChevronDown} {...menuItem('toggle-code')} />
      </div>
      <Tabs.Content className="code-content" value={tab} tabIndex={-1}>
        {/* With its own key, the editor does not leave outdated advice standing while it loads. */}
        <CrashGuard
          key={listing && 'uri' in listing ? 'editor' : tab}
          name={listing ? 'editor' : `${TAB_LABELS[tab]} panel`}
        >
          {listing ? <ListingView listing={listing} /> : !isHidden && panels[tab]}
        </CrashGuard>
      </Tabs.Content>
    </Tabs.Root>
  );
}
