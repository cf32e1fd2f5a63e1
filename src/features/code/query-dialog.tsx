import { ScanSearch } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { DIALECT_LABELS } from '../../core/dialects/dialect-names';
import {
  type SqlTexts,
  type SqlVariant,
  textFor,
  variantOptions,
  variantsOf,
  withText,
} from '../../core/dvpd/sql-texts';
import { outlineOf } from '../../core/edits/edit';
import { addQuerySource, setSourceQuery } from '../../core/edits/source-queries';
import { freeSourceName } from '../../core/edits/sources';
import { documentPath, fileKind } from '../../core/project/paths';
import type { SourceColumn } from '../../core/sources/source-table';
import { sqlFault } from '../../core/sql/user-sql';
import { namesAfter } from '../../core/staging/query-completion';
import { sourceQueryOf } from '../../core/staging/source-query';
import { counted } from '../../core/wording';
import { SqlEditor } from '../../editor/sql-editor';
import { type SandboxClient, startSandbox } from '../../sandbox/sandbox-client';
import { commitEdit } from '../../state/apply-edit';
import { currentProject } from '../../state/project-store';
import { useRun } from '../../state/run-store';
import { select, setSourceOpen } from '../../state/view-store';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { Dialog } from '../../ui/dialog';
import { Field, Select, TextInput } from '../../ui/form';
import './query-dialog.css';

/** An empty vault of the dialog's own, which starts when it is first asked. */
function useDescriber(): (query: string) => Promise<SourceColumn[]> {
  const session = useRef<{ client: SandboxClient; opened: Promise<void> }>(undefined);
  useEffect(() => () => session.current?.client.stop(), []);
  return async (query) => {
    if (!session.current) {
      const client = startSandbox();
      const model = new Map(
        [...currentProject().files].filter(([path]) => fileKind(path) !== 'sample'),
      );
      session.current = {
        client,
        opened: client.call((service) => service.open(useRun.getState().engine, model)),
      };
    }
    await session.current.opened;
    return session.current.client.call((service) => service.describe(query));
  };
}

/** Writes a new source query, or the one in `file`. */
export function QueryDialog({ file, close }: { file?: string; close(): void }): ReactNode {
  const engine = useRun((run) => run.engine);
  const [name, setName] = useState(() => freeSourceName(currentProject(), 'query'));
  const [stored] = useState(
    () => (file && sourceQueryOf(outlineOf(currentProject(), file))?.texts) || {},
  );
  const [texts, setTexts] = useState<SqlTexts>(stored);
  const [variant, setVariant] = useState<SqlVariant>(variantsOf(stored)[0]?.[0] ?? 'default');
  const [found, setFound] = useState<{ query: string; columns: SourceColumn[] }>();
  const [failure, setFailure] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  const describe = useDescriber();

  const query = textFor(texts, engine) ?? '';
  const columns = found?.query === query ? found.columns : undefined;
  const shown = texts[variant];
  const fault = shown
    ? sqlFault(shown, variant === 'default' ? currentProject().manifest.dialect : variant, 'query')
    : undefined;
  const attempt = async (work: () => unknown): Promise<void> => {
    if (isBusy) return;
    setFailure(undefined);
    setBusy(true);
    try {
      await work();
    } catch (error) {
      setFailure(error instanceof Error ? error.message : String(error));
    }
    setBusy(false);
  };
  const findColumns = async (): Promise<SourceColumn[]> => {
    const described = columns ?? (await describe(query));
    setFound({ query, columns: described });
    return described;
  };
  const save = (described: SourceColumn[] | undefined): void => {
    if (file) commitEdit('Change the query', setSourceQuery(file, texts, described));
    else commitEdit('New query source', addQuerySource(name, texts, described ?? []));
    const path = file ?? documentPath(name.trim());
    select({ kind: 'source', file: path });
    setSourceOpen(path, true);
    close();
  };
  const isNewText = query !== (textFor(stored, engine) ?? '') || !file;
  const submit = (): unknown =>
    attempt(async () => save(isNewText ? await findColumns() : columns));
  const isWritten = variantsOf(texts).length > 0;
  const footer = (
    <>
      <Button
        icon={ScanSearch}
        disabled={!isWritten}
        aria-disabled={isBusy}
        onClick={() => attempt(findColumns)}
      >
        Find the columns
      </Button>
      <span className="spacer muted" role="status">
        {isBusy
          ? `Asking ${DIALECT_LABELS[engine]}…`
          : columns && counted(columns.length, 'column')}
      </span>
      {failure && !columns && !fault && (
        <Button onClick={() => attempt(() => save(undefined))}>Save anyway</Button>
      )}
      <Button onClick={close}>Cancel</Button>
      <Button type="submit" tone="primary" disabled={!isWritten} aria-disabled={isBusy}>
        {file ? 'Save' : 'Add source'}
      </Button>
    </>
  );
  // Escape also closes the editor's suggestions, and must not take a written query with it.
  const closeIfUntouched = (): unknown => texts === stored && close();
  return (
    <Dialog
      title={file ? 'Edit the query' : 'New query source'}
      className="query-dialog"
      footer={footer}
      onSubmit={submit}
      close={closeIfUntouched}
    >
      <div className="columns-2">
        {!file && (
          <Field label="Name">
            {(ids) => <TextInput {...ids} data-autofocus value={name} onChange={setName} />}
          </Field>
        )}
        <Field label="SQL for">
          {(ids) => (
            <Select
              {...ids}
              value={variant}
              options={variantOptions(texts)}
              onChange={setVariant}
            />
          )}
        </Field>
      </div>
      <SqlEditor
        key={variant}
        label="Query"
        initial={shown ?? ''}
        fault={fault}
        namesAfter={(lead, whole) => namesAfter(currentProject(), lead, whole)}
        onChange={(text) => {
          setTexts((earlier) => withText(earlier, variant, text));
          setFailure(undefined);
        }}
        onSubmit={submit}
      />
      {failure ? (
        <Callout tone="error" role="alert">
          {failure}
        </Callout>
      ) : columns ? (
        <ul className="query-columns" aria-label="Columns">
          {columns.map((column) => (
            <li key={column.name}>
              {column.name} <span className="muted">{column.type.toLowerCase()}</span>
            </li>
          ))}
        </ul>
      ) : (
        <p className="help">
          {fault?.cause ??
            'One SELECT over the vault, its views and its marts. Select a hash key to hang a satellite on its hub or link.'}
        </p>
      )}
    </Dialog>
  );
}
