import { editor, MarkerSeverity, Range, Uri } from 'monaco-editor/editor';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { positionAt, type TextRange } from '../../core/json/locate';
import { asEdited, type TypedChange } from '../../core/json/typed-changes';
import { placeRange } from '../../core/problem';
import { applyTheme, EDITOR_OPTIONS } from '../../editor/monaco';
import { useTheme } from '../../state/theme';
import type { Listing } from './listing';

const SEVERITIES = {
  error: MarkerSeverity.Error,
  warning: MarkerSeverity.Warning,
  advice: MarkerSeverity.Info,
};
const MOST_MARKERS = 200;
const LINES_ABOVE = 2;

function editorRange(text: string, { offset, length }: TextRange): Range {
  const [from, to] = [positionAt(text, offset), positionAt(text, offset + length)];
  return new Range(from.line, from.column, to.line, to.column);
}

/** Replaces only what differs, which keeps the cursor and the scroll position. Gives that range. */
function updateText(model: editor.ITextModel, text: string): Range | undefined {
  const old = model.getValue();
  if (old === text) return undefined;
  let [start, tail] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (start < shorter && old[start] === text[start]) start++;
  while (start + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const range = Range.fromPositions(
    model.getPositionAt(start),
    model.getPositionAt(old.length - tail),
  );
  model.applyEdits([{ range, text: text.slice(start, text.length - tail) }]);
  // Monaco widens a range that would split a surrogate pair.
  if (model.getValue() !== text) model.setValue(text);
  return Range.fromPositions(model.getPositionAt(start), model.getPositionAt(text.length - tail));
}

/** Monaco's own "near the top" leaves five lines above, which is half of a low panel. */
function reveal(instance: editor.ICodeEditor, start: Range): void {
  if (!instance.getVisibleRanges().some((visible) => visible.containsRange(start)))
    instance.setScrollTop(instance.getTopForLineNumber(start.startLineNumber - LINES_ABOVE));
  instance.revealRange(start, editor.ScrollType.Immediate);
}

interface Props {
  readonly listing: Listing;
  onType(changes: readonly TypedChange[]): void;
}

export default function CodeEditor({ listing, onType }: Props): ReactNode {
  const { uri, language, text, label, isEditable, problems, highlights, focus } = listing;
  const host = useRef<HTMLDivElement>(null);
  const [instance, setInstance] = useState<editor.IStandaloneCodeEditor>();
  const typing = useRef<Props['onType']>(undefined);
  const theme = useTheme();

  useEffect(() => applyTheme(theme), [theme]);

  useEffect(() => {
    if (!host.current) return undefined;
    const created = editor.create(host.current, EDITOR_OPTIONS);
    created.onDidChangeModelContent(({ changes }) =>
      typing.current?.(
        changes.map(({ range, text: typed }) => ({
          from: { line: range.startLineNumber, column: range.startColumn },
          to: { line: range.endLineNumber, column: range.endColumn },
          text: typed,
        })),
      ),
    );
    setInstance(created);
    return () => {
      created.getModel()?.dispose();
      created.dispose();
    };
  }, []);

  useEffect(() => {
    if (!instance) return;
    typing.current = undefined;
    const [model, address] = [instance.getModel(), Uri.file(uri)];
    if (model?.uri.toString() === address.toString()) {
      const changed = updateText(model, asEdited(text));
      if (changed && instance.hasTextFocus()) instance.setPosition(changed.getEndPosition());
      if (changed && isEditable)
        instance.revealPositionInCenterIfOutsideViewport(changed.getStartPosition());
    } else {
      const next = editor.createModel(asEdited(text), language, address);
      next.setEOL(editor.EndOfLineSequence.LF);
      next.updateOptions({
        bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
      });
      instance.setModel(next);
      model?.dispose();
    }
    instance.updateOptions({ readOnly: !isEditable, ariaLabel: label });
    typing.current = onType;
  }, [instance, uri, language, text, label, isEditable, onType]);

  useEffect(() => {
    const model = instance?.getModel();
    if (!model) return;
    const markers = problems.slice(0, MOST_MARKERS).map(({ place, severity, message, code }) => ({
      ...editorRange(text, placeRange(place, text)),
      severity: SEVERITIES[severity],
      message,
      code,
    }));
    editor.setModelMarkers(model, 'vaultwright', markers);
  }, [instance, text, problems]);

  useEffect(() => {
    const lit = instance?.createDecorationsCollection(
      highlights
        .slice(0, MOST_MARKERS)
        .map((range) => ({ range: editorRange(text, range), options: { className: 'code-lit' } })),
    );
    return () => lit?.clear();
  }, [instance, text, highlights]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new request may scroll, not a new text
  useEffect(() => {
    if (!instance || !focus?.range) return;
    const range = editorRange(text, focus.range);
    if (focus.selects) instance.setSelection(range);
    reveal(instance, range.collapseToStart());
  }, [instance, uri, focus?.request]);

  return <div ref={host} className="code-editor" />;
}
