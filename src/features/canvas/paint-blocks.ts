import { useMemo } from 'react';
import { groupBy, memoize } from '../../core/collections';
import type { Drawing } from '../../core/diagram/diagram-svg';
import { useTheme } from '../../state/theme';
import { glyphColour } from '../../ui/glyph';
import { tokenColour } from '../../ui/token-colour';

export type Colours = (token: string) => string;

/** Reading a token makes the browser work out all styles, so each is read once per theme. */
export function useColours(): Colours {
  const theme = useTheme();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the tokens change with the theme
  return useMemo(() => {
    const colours = new Map<string, string>();
    return (token) => {
      const colour = colours.get(token) ?? tokenColour(token);
      colours.set(token, colour);
      return colour;
    };
  }, [theme]);
}

const byKind = memoize(({ scene, rects }: Drawing) =>
  groupBy(rects, ([id]) => scene.tables.get(id)?.table.stereotype),
);

/** Each table as a block in its kind's colour, in the model's coordinates. */
export function paintBlocks(
  pen: CanvasRenderingContext2D,
  drawing: Drawing,
  colour: Colours,
): void {
  for (const [kind, blocks] of byKind(drawing)) {
    pen.globalAlpha = kind === 'sat' ? 0.4 : 0.9;
    pen.fillStyle = colour(kind ? glyphColour(kind) : 'line');
    for (const [, { x, y, width, height }] of blocks) pen.fillRect(x, y, width, height);
  }
  pen.globalAlpha = 1;
}
