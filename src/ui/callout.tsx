import { CircleAlert, Info, Lightbulb, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

type Tone = 'info' | 'advice' | 'warning' | 'error';

export const TONE_ICONS: Record<Tone, LucideIcon> = {
  info: Info,
  advice: Lightbulb,
  warning: TriangleAlert,
  error: CircleAlert,
};

export function Callout({
  tone,
  role,
  children,
}: {
  tone: Tone;
  role?: 'alert' | 'status';
  children: ReactNode;
}): ReactNode {
  const Icon = TONE_ICONS[tone];
  return (
    <div className={`callout ${tone}`} role={role}>
      <Icon />
      <div className="spacer">{children}</div>
    </div>
  );
}
