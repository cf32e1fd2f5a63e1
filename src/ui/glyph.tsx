import {
  BookOpen,
  Box,
  CalendarClock,
  CircleDot,
  Layers,
  Link2,
  type LucideIcon,
  Route,
  Sigma,
} from 'lucide-react';
import type { ReactNode } from 'react';

const GLYPHS = {
  hub: { Icon: CircleDot, colour: 'blue' },
  lnk: { Icon: Link2, colour: 'green' },
  sat: { Icon: Layers, colour: 'amber' },
  ref: { Icon: BookOpen, colour: 'violet' },
  pit: { Icon: CalendarClock, colour: 'grey' },
  bridge: { Icon: Route, colour: 'grey' },
  dimension: { Icon: Box, colour: 'grey' },
  fact: { Icon: Sigma, colour: 'grey' },
} satisfies Record<string, { Icon: LucideIcon; colour: string }>;

type GlyphKind = keyof typeof GLYPHS;

export function glyphColour(kind: GlyphKind): string {
  return GLYPHS[kind].colour;
}

/** Each kind of table has its own shape as well as its own colour. */
export function Glyph({ kind }: { kind: GlyphKind }): ReactNode {
  const { Icon, colour } = GLYPHS[kind];
  return <Icon color={`var(--${colour})`} />;
}
