import { Copy, Download, Eraser, ShieldUser, Table2 } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { hashedColumns } from '../../core/compiler/columns';
import type { Hub } from '../../core/compiler/outline';
import { DIALECT_LABELS } from '../../core/dialects/dialect-names';
import { personalColumns } from '../../core/model/personal';
import { satellitesOf } from '../../core/model/vault';
import {
  columnList,
  type ErasurePlan,
  erasableHubs,
  keyFate,
  planErasure,
} from '../../core/privacy/erasure-plan';
import { erasure } from '../../core/privacy/erasure-script';
import { withQueryMarks } from '../../core/privacy/query-marks';
import { deployed, filled } from '../../core/project/deployed';
import { fileName } from '../../core/project/paths';
import type { Project } from '../../core/project/project';
import { messageOf, notify, notifyError } from '../../state/dialogs';
import { useProject } from '../../state/project-store';
import { useRun } from '../../state/run-store';
import { selectedTables } from '../../state/selection';
import { showTab, useView } from '../../state/view-store';
import { download } from '../../storage/download';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { Dialog } from '../../ui/dialog';
import { EmptyState } from '../../ui/empty-state';
import { Field, Select, TextInput } from '../../ui/form';
import { Glyph } from '../../ui/glyph';
import './erase.css';
import { eraseSamples } from './run-session';

const TITLE = 'Erase a person';

/** The selected hub or its satellite's, or else the first one with personal data. */
function likelyHub({ vault }: Project, hubs: readonly Hub[]): Hub | undefined {
  const selected = selectedTables(useView.getState().selection);
  const family = ({ id }: Hub) => [vault.tables.get(id) ?? [], satellitesOf(vault, id)].flat();
  return (
    hubs.find((hub) => family(hub).some(({ id }) => selected.includes(id))) ??
    hubs.find((hub) => family(hub).some((table) => personalColumns(table).size > 0)) ??
    hubs[0]
  );
}

function Outcome({ plan }: { plan: ErasurePlan }): ReactNode {
  if (plan.tables.size + plan.sources.size === 0) {
    return (
      <Callout tone="info">
        Nothing of {plan.hub.name} is personal yet. Select a column, and tick Personal in the
        inspector.
      </Callout>
    );
  }
  return (
    <div className="erase-outcome">
      <section aria-label="Erased">
        <h3>Erased, in every version</h3>
        <ul>
          {[...plan.tables].map(([table, columns]) => (
            <li key={table.id}>
              <Glyph kind={table.stereotype} />
              <p>
                {table.name} <span className="muted">{columnList(columns)}</span>
              </p>
            </li>
          ))}
          {[...plan.sources].map(([pipeline, groups]) => (
            <li key={pipeline.file}>
              <Table2 />
              <p>
                {pipeline.name}{' '}
                <span className="muted">{columnList(groups.flatMap(({ fields }) => fields))}</span>
              </p>
            </li>
          ))}
        </ul>
        <p className="help">
          For a source, that is its landing table, persistent stage and rejects. Diff hashes are
          worked out again, and the stage tables are dropped.
        </p>
      </section>
      <section aria-label="Stays">
        <h3>Stays</h3>
        <p>{keyFate(plan)}</p>
        <p>
          So do your sources and backups. A source that delivers the person again brings the values
          back.
        </p>
        {plan.unreached.map((line) => (
          <Callout key={line} tone="warning">
            {line}
          </Callout>
        ))}
      </section>
    </div>
  );
}

export function EraseDialog({ close }: { close(): void }): ReactNode {
  const project = useProject();
  const { dialect } = project.manifest;
  const hubs = useMemo(() => erasableHubs(project.vault), [project]);
  const [hub, setHub] = useState(() => likelyHub(project, hubs));
  const [typed, setTyped] = useState<Readonly<Record<string, string>>>({});
  const [failure, setFailure] = useState<string>();
  const canRun = useRun((run) => run.loads.length > 0 && !run.isStale && !run.progress);
  const plan = useMemo(() => hub && planErasure(withQueryMarks(project), hub), [project, hub]);
  if (!hub || !plan) {
    return (
      <Dialog title={TITLE} close={close}>
        <EmptyState
          icon={ShieldUser}
          title="No hub yet"
          text="Map a business key to a hub, and mark its personal columns."
        />
      </Dialog>
    );
  }
  const columns = hashedColumns(hub);
  const key = columns.map(({ name }) => typed[name] ?? '');
  const attempt = (action: () => unknown) => async (): Promise<void> => {
    try {
      setFailure(undefined);
      await action();
    } catch (error) {
      setFailure(messageOf(error));
    }
  };
  const script = (): string =>
    erasure(deployed(project), { hub: filled(hub.id, project.manifest), key }, dialect).script;
  const run = async (): Promise<void> => {
    erasure(project, { hub: hub.id, key }, useRun.getState().engine);
    close();
    showTab('run');
    useRun.setState({ view: 'tables', table: [...plan.tables.keys()][0]?.id });
    if (await eraseSamples({ hub: hub.id, key }))
      notify('Erased in the sample database. The sample files are unchanged.');
  };
  const footer = (
    <>
      <Button
        icon={Copy}
        onClick={attempt(() =>
          navigator.clipboard.writeText(script()).then(() => notify('Copied.'), notifyError),
        )}
      >
        Copy
      </Button>
      <Button
        icon={Download}
        onClick={attempt(() =>
          download(`erase-${fileName(hub.name)}.sql`, script(), 'application/sql'),
        )}
      >
        Download for {DIALECT_LABELS[dialect]}
      </Button>
      <span className="spacer erase-hint help">
        {!canRun && 'Load the samples to try it here.'}
      </span>
      <Button onClick={close}>Close</Button>
      <Button tone="primary" icon={Eraser} disabled={!canRun} onClick={attempt(run)}>
        Run on the samples
      </Button>
    </>
  );
  return (
    <Dialog className="wide" title={TITLE} footer={footer} close={close}>
      <div className="erase-key">
        <Field label="Hub">
          {(ids) => (
            <Select
              {...ids}
              value={hub.id}
              options={hubs.map(({ id, name }) => ({ value: id, label: name }))}
              onChange={(id) => setHub(hubs.find((each) => each.id === id))}
            />
          )}
        </Field>
        {columns.map(({ name }, at) => (
          <Field key={name} label={name.toLowerCase()}>
            {(ids) => (
              <TextInput
                {...ids}
                data-autofocus={at === 0 || undefined}
                value={key[at] ?? ''}
                onChange={(value) => {
                  setTyped({ ...typed, [name]: value });
                  setFailure(undefined);
                }}
              />
            )}
          </Field>
        ))}
      </div>
      {failure && (
        <Callout tone="error" role="alert">
          {failure}
        </Callout>
      )}
      <Outcome plan={plan} />
    </Dialog>
  );
}
