import { editor } from 'monaco-editor/editor';
import editorWorker from 'monaco-editor/editor/editor.worker?worker&url';
import 'monaco-editor/features/register.all';
import 'monaco-editor/languages/definitions/sql/register';
import jsonWorker from 'monaco-editor/languages/features/json/json.worker?worker&url';
import { jsonDefaults } from 'monaco-editor/languages/features/json/register';
import { documentJsonSchema, profileJsonSchema } from '../core/dvpd/json-schema';
import { startWorker } from '../sandbox/start-worker';
import type { Theme } from '../state/theme';
import { tokenColour } from '../ui/token-colour';
import './editor.css';

self.MonacoEnvironment = {
  getWorker: (_id, label) => startWorker(label === 'json' ? jsonWorker : editorWorker),
};

// The schemas give completion and help. The compiler reads by the same schemas and reports their
// violations along with its other problems, so Monaco's own validation would say everything twice.
jsonDefaults.setDiagnosticsOptions({
  validate: false,
  enableSchemaRequest: false,
  schemas: [
    { uri: 'vaultwright:dvpd', fileMatch: ['*.dvpd.json'], schema: documentJsonSchema() },
    { uri: 'vaultwright:profile', fileMatch: ['*profile.json'], schema: profileJsonSchema() },
  ],
});

const TOKEN_COLOURS = {
  '': 'text',
  comment: 'muted',
  keyword: 'accent',
  'operator.sql': 'accent',
  'predefined.sql': 'violet',
  'string.sql': 'success',
  'string.key.json': 'text',
  'string.value.json': 'success',
  'keyword.json': 'warning',
  number: 'warning',
  delimiter: 'muted',
};

export function applyTheme(theme: Theme): void {
  editor.defineTheme('vaultwright', {
    base: theme === 'dark' ? 'vs-dark' : 'vs',
    inherit: true,
    rules: Object.entries(TOKEN_COLOURS).map(([token, colour]) => ({
      token,
      foreground: tokenColour(colour),
    })),
    colors: {
      'editor.background': tokenColour('surface'),
      'editor.foreground': tokenColour('text'),
      'editorLineNumber.foreground': tokenColour('muted'),
      'editorLineNumber.activeForeground': tokenColour('text'),
      'editorIndentGuide.background1': tokenColour('border'),
      'editorWidget.background': tokenColour('raised'),
      'scrollbarSlider.background': `${tokenColour('line')}40`,
      'scrollbarSlider.hoverBackground': `${tokenColour('line')}80`,
    },
  });
  editor.setTheme('vaultwright');
}

export const EDITOR_OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  model: null,
  automaticLayout: true,
  // Tab moves on, as in any other field, or the keyboard could not leave.
  tabFocusMode: true,
  fontFamily: '"JetBrains Mono Variable", ui-monospace, monospace',
  fontSize: 12,
  lineHeight: 19,
  minimap: { enabled: false },
  stickyScroll: { enabled: false },
  padding: { top: 8, bottom: 8 },
  scrollBeyondLastLine: false,
  renderLineHighlight: 'none',
  lineNumbersMinChars: 4,
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10, useShadows: false },
  fixedOverflowWidgets: true,
  links: false,
  wordBasedSuggestions: 'off',
  quickSuggestions: { strings: true, other: true, comments: false },
  unicodeHighlight: { ambiguousCharacters: false },
  unusualLineTerminators: 'off',
  readOnlyMessage: { value: 'This is generated from the model. Edit the model or the DVPD.' },
};

void document.fonts.load('12px "JetBrains Mono Variable"').then(() => editor.remeasureFonts());
