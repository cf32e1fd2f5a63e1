import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useStore } from 'zustand';
import {
  dismissNotice,
  type NameRequest,
  notifyError,
  type OpenDialog,
  useDialogs,
} from '../state/dialogs';
import { Button } from '../ui/button';
import { Callout } from '../ui/callout';
import { CrashGuard } from '../ui/crash-guard';
import { Dialog, FormDialog } from '../ui/dialog';
import { Field, TextInput } from '../ui/form';

function NameDialog({ request, close }: { request: NameRequest; close(): void }): ReactNode {
  const [name, setName] = useState(request.initial);
  return (
    <FormDialog
      title={request.title}
      action={request.action}
      submit={() => request.submit(name)}
      close={close}
    >
      <Field label={request.label}>
        {(ids) => <TextInput {...ids} data-autofocus value={name} onChange={setName} />}
      </Field>
    </FormDialog>
  );
}

function ChoiceDialog({
  request,
  answer,
  close,
}: Extract<OpenDialog, { kind: 'choice' }>): ReactNode {
  const { title, lines, choices, isFinal, dismissLabel = 'Cancel' } = request;
  const footer = (
    <>
      {dismissLabel && <Button onClick={close}>{dismissLabel}</Button>}
      {choices.map(({ value, label, tone }, index) => (
        <Button
          key={value}
          tone={tone}
          data-autofocus={(tone && !isFinal && index === choices.length - 1) || undefined}
          onClick={() => answer(value)}
        >
          {label}
        </Button>
      ))}
    </>
  );
  return (
    <Dialog title={title} footer={footer} close={close}>
      {lines.map((line) => (
        <p key={line}>{line}</p>
      ))}
    </Dialog>
  );
}

function ProgressDialog({
  title,
  progress,
  close,
}: Extract<OpenDialog, { kind: 'progress' }>): ReactNode {
  const { subject, share } = useStore(progress);
  return (
    <Dialog title={title} close={close} footer={<Button onClick={close}>Cancel</Button>}>
      <p className="truncated muted">{subject}</p>
      <progress aria-label="Progress" value={share} />
    </Dialog>
  );
}

function dialogFor(dialog: OpenDialog): ReactNode {
  switch (dialog.kind) {
    case 'choice':
      return <ChoiceDialog {...dialog} />;
    case 'name':
      return <NameDialog {...dialog} />;
    case 'progress':
      return <ProgressDialog {...dialog} />;
    case 'custom':
      return <dialog.Content close={dialog.close} />;
  }
}

export function DialogHost(): ReactNode {
  const { dialogs, notices } = useDialogs();
  return (
    <>
      {dialogs.map((dialog) => (
        <CrashGuard
          key={dialog.id}
          name="dialog"
          onCrash={(error) => {
            dialog.close();
            notifyError(error);
          }}
        >
          {dialogFor(dialog)}
        </CrashGuard>
      ))}
      <div className="notices" data-over-dialog={dialogs.length > 0} aria-live="polite">
        {notices.map(({ id, tone, text, actions }) => (
          <Callout key={id} tone={tone} role={tone === 'error' ? 'alert' : undefined}>
            <div className="row">
              <span className="spacer">{text}</span>
              {actions.map(({ label, run }) => (
                <Button
                  key={label}
                  onClick={() => {
                    dismissNotice(id);
                    run();
                  }}
                >
                  {label}
                </Button>
              ))}
              <Button
                tone="quiet"
                className="icon"
                icon={X}
                aria-label="Dismiss"
                onClick={() => dismissNotice(id)}
              />
            </div>
          </Callout>
        ))}
      </div>
    </>
  );
}
