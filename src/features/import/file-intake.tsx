import { Upload } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Command } from '../../state/commands';
import { showDialog, useDialogs, whileOpening } from '../../state/dialogs';
import { useProjectStore } from '../../state/project-store';
import { droppedFiles } from '../../storage/incoming-files';
import './import.css';
import { useLastImport } from './last-import';
import { take, takeFiles, takeText } from './take-in';

const INPUT_ID = 'file-intake';

export const importCommands: readonly Command[] = [
  {
    id: 'import-files',
    label: 'Import files',
    group: 'Project',
    keys: ['Mod+O'],
    worksInText: true,
    run: () => document.getElementById(INPUT_ID)?.click(),
  },
  {
    id: 'import-text',
    label: 'Import from a database',
    group: 'Project',
    run: async () => showDialog((await whileOpening(import('./paste-dialog'))).PasteDialog),
  },
  {
    id: 'review-import',
    label: 'Review the last import',
    group: 'Sources',
    when: () => (useLastImport.getState().projectId ?? '') === useProjectStore.getState().id,
    run: () => useLastImport.getState().review?.(),
  },
];

/** A word or a sentence on the clipboard is no table. */
const MAY_BE_SOURCE = /\S[^\n]{0,9}\n\s{0,9}\S|^\s*(CREATE\s|[[{])/i;

function onPaste(event: ClipboardEvent): void {
  const { target, clipboardData: clipboard } = event;
  const isInText = target instanceof Element && target.closest('input, textarea, .monaco-editor');
  const isBusy = useDialogs.getState().dialogs.length > 0 || event.defaultPrevented;
  if (!clipboard || isInText || isBusy) return;
  // A spreadsheet puts a picture of the cells beside their text.
  const text = clipboard.getData('text/plain');
  if (MAY_BE_SOURCE.test(text)) takeText(text);
  else takeFiles([...clipboard.files].filter(({ type }) => !type.startsWith('image/')));
}

/** Takes in files from the picker, and from a drop or paste anywhere in the window. */
export function FileIntake(): ReactNode {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (
      type: 'dragover' | 'dragleave' | 'drop',
      handle: (event: DragEvent, transfer: DataTransfer) => void,
    ): void =>
      window.addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          event.stopPropagation();
          handle(event, event.dataTransfer);
        },
        { signal: listening.signal, capture: true },
      );
    on('dragover', () => setOver(true));
    on('dragleave', (event) => setOver(event.relatedTarget !== null));
    on('drop', (_event, transfer) => {
      setOver(false);
      take(droppedFiles(transfer));
    });
    window.addEventListener('paste', onPaste, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return (
    <>
      <input
        id={INPUT_ID}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          takeFiles(target.files ?? []);
          target.value = '';
        }}
      />
      {isOver && (
        <div className="file-drop">
          <p>
            <Upload /> Drop to import
          </p>
        </div>
      )}
    </>
  );
}
