import { Dialog as Radix } from 'radix-ui';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { Button } from './button';
import { Callout } from './callout';

interface FrameProps {
  readonly className?: string;
  readonly label?: string;
  readonly children: ReactNode;
  close(): void;
  /** Called once the focus has been given back. */
  afterClose?(): void;
}

/** A modal surface. It starts on the element marked `data-autofocus`, and gives the focus back. */
export function DialogFrame({
  className = '',
  label,
  close,
  afterClose,
  children,
}: FrameProps): ReactNode {
  const [opener] = useState(() => document.activeElement);
  const focusMarked = (event: Event): void => {
    const marked =
      event.target instanceof Element
        ? event.target.querySelector<HTMLElement>('[data-autofocus]')
        : null;
    if (!marked) return;
    event.preventDefault();
    marked.focus();
    if (marked instanceof HTMLInputElement) marked.select();
  };
  const returnFocus = (event: Event): void => {
    event.preventDefault();
    if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
    afterClose?.();
  };
  return (
    <Radix.Root open onOpenChange={close}>
      <Radix.Portal>
        <Radix.Overlay className="backdrop" />
        <Radix.Content
          className={`dialog ${className}`}
          aria-describedby={undefined}
          onOpenAutoFocus={focusMarked}
          onCloseAutoFocus={returnFocus}
        >
          {label && <Radix.Title hidden>{label}</Radix.Title>}
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface DialogProps extends Omit<FrameProps, 'label'> {
  readonly title: string;
  /** Default: a Close button. */
  readonly footer?: ReactNode;
  onSubmit?(): void;
}

/** In a field of several lines, Enter alone starts the next. */
function submitByKey(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
  event.preventDefault();
  event.currentTarget.querySelector<HTMLElement>('[type=submit]')?.click();
}

export function Dialog({ title, footer, onSubmit, children, ...frame }: DialogProps): ReactNode {
  return (
    <DialogFrame {...frame}>
      <form
        onKeyDown={submitByKey}
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit?.();
        }}
      >
        <Radix.Title className="dialog-title">{title}</Radix.Title>
        <div className="dialog-body">{children}</div>
        <div className="dialog-footer">
          {footer ?? <Button onClick={frame.close}>Close</Button>}
        </div>
      </form>
    </DialogFrame>
  );
}

interface FormDialogProps extends Omit<DialogProps, 'footer' | 'onSubmit'> {
  readonly action: string;
  /** The dialog closes when this returns, and shows the message of what it throws. */
  submit(): void;
}

export function FormDialog({ action, submit, children, ...dialog }: FormDialogProps): ReactNode {
  const [failure, setFailure] = useState<string>();
  const onSubmit = (): void => {
    try {
      submit();
      dialog.close();
    } catch (error) {
      setFailure(error instanceof Error ? error.message : String(error));
    }
  };
  const footer = (
    <>
      <Button onClick={dialog.close}>Cancel</Button>
      <Button type="submit" tone="primary">
        {action}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} footer={footer} onSubmit={onSubmit}>
      {children}
      {failure && (
        <Callout tone="error" role="alert">
          {failure}
        </Callout>
      )}
    </Dialog>
  );
}
