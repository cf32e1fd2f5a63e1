import type { ComponentType } from 'react';
import { create, type StoreApi } from 'zustand';
import { InputError } from '../core/problem';
import type { Progress } from './progress';

interface Choice<T extends string> {
  readonly value: T;
  readonly label: string;
  readonly tone?: 'primary' | 'danger';
}

export interface ChoiceRequest<T extends string = string> {
  readonly title: string;
  readonly lines: readonly string[];
  /** The last one has the focus. */
  readonly choices: readonly Choice<T>[];
  /** No undo brings it back, so the focus starts on Cancel instead. */
  readonly isFinal?: boolean;
  /** Defaults to "Cancel". */
  readonly dismissLabel?: string;
}

export interface NameRequest {
  readonly title: string;
  readonly label: string;
  readonly initial: string;
  readonly action: string;
  /** An `InputError` keeps the dialog open and is shown in it. */
  submit(name: string): void;
}

export type OpenDialog = { readonly id: number; close(): void } & (
  | { readonly kind: 'choice'; readonly request: ChoiceRequest; answer(value: string): void }
  | { readonly kind: 'name'; readonly request: NameRequest }
  | { readonly kind: 'progress'; readonly title: string; readonly progress: StoreApi<Progress> }
  | { readonly kind: 'custom'; readonly Content: ComponentType<{ close(): void }> }
);

interface Notice {
  readonly id: number;
  readonly tone: 'info' | 'error';
  readonly text: string;
  readonly actions: readonly { readonly label: string; run(): void }[];
}

export const useDialogs = create<{ dialogs: readonly OpenDialog[]; notices: readonly Notice[] }>(
  () => ({
    dialogs: [],
    notices: [],
  }),
);

let lastId = 0;

function open(make: (base: { id: number; close(): void }) => OpenDialog): () => void {
  const id = ++lastId;
  const close = (): void =>
    useDialogs.setState(({ dialogs }) => ({ dialogs: dialogs.filter((each) => each.id !== id) }));
  useDialogs.setState(({ dialogs }) => ({ dialogs: [...dialogs, make({ id, close })] }));
  return close;
}

/** Resolves with undefined when the user dismisses the dialog. */
export function choose<T extends string>(request: ChoiceRequest<T>): Promise<T | undefined> {
  return new Promise((resolve) =>
    open(({ id, close }) => {
      const answer = (value?: string): void => {
        close();
        resolve(request.choices.find((choice) => choice.value === value)?.value);
      };
      return { id, kind: 'choice', request, answer, close: () => answer() };
    }),
  );
}

export function askName(request: NameRequest): void {
  open((base) => ({ ...base, kind: 'name', request }));
}

export function showDialog(Content: ComponentType<{ close(): void }>): void {
  open((base) => ({ ...base, kind: 'custom', Content }));
}

/** Counts as open while its script loads, so that what is typed for it is not taken for commands. */
export function whileOpening<T>(loading: Promise<T>): Promise<T> {
  return loading.finally(open((base) => ({ ...base, kind: 'custom', Content: () => null })));
}

/** Gives the way to take the dialog away again. */
export function showProgress(
  title: string,
  progress: StoreApi<Progress>,
  cancel: () => void,
): () => void {
  return open(({ id }) => ({ id, kind: 'progress', title, progress, close: cancel }));
}

export function dismissNotice(id: number): void {
  useDialogs.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.id !== id) }));
}

export function notify(
  text: string,
  tone: Notice['tone'] = 'info',
  actions: Notice['actions'] = [],
  { stays = false } = {},
): void {
  const id = ++lastId;
  useDialogs.setState(({ notices }) => ({
    notices: [
      ...notices.filter((notice) => notice.text !== text).slice(-2),
      { id, tone, text, actions },
    ],
  }));
  if (stays) return;
  setTimeout(() => dismissNotice(id), tone === 'error' || actions.length > 0 ? 10_000 : 4000);
}

export function messageOf(error: unknown): string {
  if (error instanceof InputError) return error.message;
  console.error(error);
  return `Something went wrong: ${error instanceof Error ? error.message : String(error)}`;
}

export function notifyError(error: unknown): void {
  notify(messageOf(error), 'error');
}
