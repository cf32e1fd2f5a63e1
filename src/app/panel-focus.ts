import type { Command } from '../state/commands';

const CONTROL = ':is(button, input, select, textarea):enabled';

/** Each panel, and where it takes the focus: the first of these that it has. */
const PANELS = [
  ['.top-bar', CONTROL],
  ['#sources', '[data-source-list]', CONTROL],
  ['#canvas', '.react-flow__node.selected', '.react-flow__node', CONTROL],
  ['#code', '[role=tab][data-state=active]'],
  ['#inspector', `.inspector-body ${CONTROL}`],
] as const;

function moveFocus(step: 1 | -1): void {
  const stops = PANELS.flatMap(([selector, ...wanted]) => {
    const panel = document.querySelector(selector);
    const [entry] = wanted.flatMap((each) => panel?.querySelector<HTMLElement>(each) ?? []);
    return panel && entry && !entry.closest('[inert]') ? { panel, entry } : [];
  });
  const at = stops.findIndex(({ panel }) => panel.contains(document.activeElement));
  stops.at((Math.max(at, 0) + step) % stops.length)?.entry.focus();
}

function moving(direction: string, key: string, step: 1 | -1): Command {
  return {
    id: `${direction}-panel`,
    label: `Go to the ${direction} panel`,
    group: 'View',
    keys: [key],
    worksInText: true,
    run: () => moveFocus(step),
  };
}

export const panelFocusCommands = [moving('next', 'F6', 1), moving('previous', 'Shift+F6', -1)];
