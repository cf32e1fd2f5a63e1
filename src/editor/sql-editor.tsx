import { editor, KeyCode, KeyMod, languages, MarkerSeverity, Range } from 'monaco-editor/editor';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { SqlFault } from '../core/sql/user-sql';
import { useTheme } from '../state/theme';
import { applyTheme, EDITOR_OPTIONS } from './monaco';

interface Props {
  readonly label: string;
  /** Read once: give the editor another `key` for another text. */
  readonly initial: string;
  readonly fault: SqlFault | undefined;
  /** The names to offer after the text that leads up to the cursor's word. */
  namesAfter(lead: string, whole: string): readonly { name: string; detail?: string }[];
  onChange(text: string): void;
  onSubmit(): void;
}

/** An editor for a user's own SQL. */
export function SqlEditor(props: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  const [model, setModel] = useState<editor.ITextModel>();
  const theme = useTheme();
  latest.current = props;

  useEffect(() => applyTheme(theme), [theme]);

  useEffect(() => {
    if (!host.current) return undefined;
    const text = editor.createModel(latest.current.initial, 'sql');
    text.setEOL(editor.EndOfLineSequence.LF);
    text.updateOptions({
      tabSize: 2,
      bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
    });
    const created = editor.create(host.current, {
      ...EDITOR_OPTIONS,
      model: text,
      ariaLabel: latest.current.label,
      // A dialog is moved by a transform, which would carry a fixed widget off.
      fixedOverflowWidgets: false,
      acceptSuggestionOnEnter: 'smart',
    });
    created.onDidChangeModelContent(() => latest.current.onChange(text.getValue()));
    // Unlike a command, an action keeps its keys to its own editor.
    const submitting = created.addAction({
      id: 'submit',
      label: 'Submit',
      keybindings: [KeyMod.CtrlCmd | KeyCode.Enter],
      run: () => latest.current.onSubmit(),
    });
    const completion = languages.registerCompletionItemProvider('sql', {
      triggerCharacters: ['.'],
      provideCompletionItems(asking, { lineNumber, column }) {
        const { startColumn } = asking.getWordUntilPosition({ lineNumber, column });
        const lead = asking.getValueInRange(new Range(1, 1, lineNumber, startColumn));
        const names = asking === text ? latest.current.namesAfter(lead, text.getValue()) : [];
        const range = new Range(lineNumber, startColumn, lineNumber, column);
        const kind = languages.CompletionItemKind.Field;
        return {
          suggestions: names.map(({ name, detail }) => ({
            label: name,
            insertText: name,
            detail,
            kind,
            range,
          })),
        };
      },
    });
    setModel(text);
    return () => {
      submitting.dispose();
      completion.dispose();
      created.dispose();
      text.dispose();
    };
  }, []);

  const { offset = 0, cause } = props.fault ?? {};
  useEffect(() => {
    if (!model || model.isDisposed()) return;
    const range = Range.fromPositions(model.getPositionAt(offset), model.getPositionAt(offset + 1));
    editor.setModelMarkers(
      model,
      'vaultwright',
      cause ? [{ ...range, severity: MarkerSeverity.Error, message: cause }] : [],
    );
  }, [model, offset, cause]);

  return <div ref={host} className="code-editor sql-editor" />;
}
