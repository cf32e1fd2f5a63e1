import { type ReactNode, useMemo, useState } from 'react';
import { outlinesByName } from '../../core/edits/import-sources';
import { hasChanges } from '../../core/edits/reimport';
import { FLAVOUR_LABELS, FLAVOURS } from '../../core/sources/ddl/flavour';
import { type Corrections, corrected, isUnanswered } from '../../core/sources/import/corrections';
import type { ImportPlan, PlannedSource } from '../../core/sources/import/plan';
import type { ReadOptions } from '../../core/sources/import/read-files';
import { counted } from '../../core/wording';
import { runOnceRegistered } from '../../state/commands';
import { messageOf } from '../../state/dialogs';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { Dialog } from '../../ui/dialog';
import { Segmented, Select } from '../../ui/form';
import { type Destination, finishImport } from './finish-import';
import { LeftOut } from './left-out';
import { SourceDetails } from './source-details';
import { SourcePicker } from './source-picker';

interface PreviewProps {
  readonly plan: ImportPlan;
  readonly destination: Destination;
  read(options: ReadOptions): Promise<ImportPlan | undefined>;
  close(): void;
}

const FLAVOUR_OPTIONS = FLAVOURS.map((value) => ({ value, label: FLAVOUR_LABELS[value] }));

export function PreviewDialog({ plan: first, destination, read, close }: PreviewProps): ReactNode {
  const [{ plan, options }, setReading] = useState({ plan: first, options: {} as ReadOptions });
  const [corrections, setCorrections] = useState<ReadonlyMap<string, Corrections>>(new Map());
  const [leftOut, setLeftOut] = useState<ReadonlySet<string>>(new Set());
  const outlines = useMemo(() => outlinesByName(destination.project()), [destination]);
  const isChanged = (source: PlannedSource): boolean =>
    hasChanges(outlines.get(source.name), source);
  const [shownId, setShownId] = useState(
    () =>
      first.sources.find((source) => source.columns.some(isUnanswered) || isChanged(source))?.id,
  );
  const [page, setPage] = useState<'sources' | 'left-out'>('sources');
  const [failure, setFailure] = useState<string>();
  const [isImporting, setImporting] = useState(false);

  const sources = plan.sources.map((source) => corrected(source, corrections.get(source.id)));
  const included = sources.filter(({ id }) => !leftOut.has(id));
  const shown = sources.find(({ id }) => id === shownId) ?? sources[0];
  const offersProposal = included.filter(({ isKnown }) => !isKnown).length > 1;
  const notes = plan.remarks.length + plan.skipped.length;
  const errors = plan.remarks.filter(({ severity }) => severity === 'error');
  const keys = included.flatMap(({ foreignKeys = [] }) => foreignKeys).length;
  const fail = (error: unknown): void => setFailure(messageOf(error));

  const readAgain = (change: ReadOptions): void => {
    const next = { ...options, ...change };
    read(next).then((again) => again && setReading({ plan: again, options: next }), fail);
  };
  const finish = async (proposes: boolean): Promise<void> => {
    const asking = included.find(({ columns }) => columns.some(isUnanswered));
    if (asking) {
      setShownId(asking.id);
      setPage('sources');
      return setFailure(`Say how the values of ${asking.name} are to be read.`);
    }
    // After a cancel the dialog stays, with its corrections.
    if (!(await finishImport(destination, included))) return;
    close();
    if (proposes) runOnceRegistered('propose-model');
  };
  const start = (proposes: boolean): void => {
    if (isImporting) return;
    setImporting(true);
    finish(proposes)
      .catch(fail)
      .finally(() => setImporting(false));
  };

  const footer = (
    <>
      <p className="spacer import-failure" role="alert">
        {failure}
      </p>
      <Button onClick={close}>Cancel</Button>
      {offersProposal && <Button onClick={() => start(false)}>Import</Button>}
      <Button type="submit" tone="primary" data-autofocus disabled={included.length === 0}>
        {offersProposal ? 'Import and propose a model' : 'Import'}
      </Button>
    </>
  );
  return (
    <Dialog
      title={`Import ${counted(included.length, 'source')}`}
      className="import-preview"
      footer={footer}
      close={close}
      onSubmit={() => start(offersProposal)}
    >
      <div className="row import-summary">
        {notes > 0 && (
          <Segmented
            label="Page"
            value={page}
            onChange={setPage}
            options={[
              { value: 'sources', label: 'Sources' },
              { value: 'left-out', label: `Skipped and notes (${notes})` },
            ]}
          />
        )}
        <span className="muted spacer">
          {counted(included.flatMap(({ columns }) => columns).length, 'column')}
          {keys > 0 && ` · ${counted(keys, 'foreign key')}`}
          {included.some(({ isKnown }) => isKnown) &&
            ` · ${counted(included.filter(isChanged).length, 'changed source')}`}
        </span>
        {plan.flavours[0] && (
          <>
            <span className="muted">Written for</span>
            <Select
              aria-label="Written for"
              value={plan.flavours[0]}
              options={FLAVOUR_OPTIONS}
              onChange={(flavour) => readAgain({ flavour })}
            />
          </>
        )}
      </div>
      {errors[0] && page === 'sources' && (
        <Callout tone="error">
          {errors[0].message}
          {errors.length > 1 && ` The notes list ${counted(errors.length - 1, 'more error')}.`}
        </Callout>
      )}
      {page === 'left-out' && <LeftOut plan={plan} />}
      {page === 'sources' && shown && (
        <div className="import-panes">
          {sources.length > 1 && (
            <SourcePicker
              {...{ sources, outlines, leftOut, setLeftOut }}
              shownId={shown.id}
              show={setShownId}
            />
          )}
          <SourceDetails
            key={shown.id}
            source={shown}
            outlines={outlines}
            correct={(change) => {
              setFailure(undefined);
              setCorrections(
                new Map(corrections).set(shown.id, { ...corrections.get(shown.id), ...change }),
              );
            }}
            retarget={(name) => {
              setCorrections(new Map(corrections).set(shown.id, {}));
              const others = [...(options.targets ?? [])].filter(([, to]) => !to || to !== name);
              readAgain({ targets: new Map(others).set(shown.id, name) });
            }}
          />
        </div>
      )}
    </Dialog>
  );
}
