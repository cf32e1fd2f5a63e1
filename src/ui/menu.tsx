import { Check } from 'lucide-react';
import { ContextMenu, DropdownMenu } from 'radix-ui';
import { type ReactNode, useRef } from 'react';
import { Keys } from './keys';

export interface MenuItem {
  readonly label: string;
  readonly keys?: string;
  readonly disabled?: boolean;
  readonly isChecked?: boolean;
  onSelect(): void;
}

/** Groups of items, with a line between groups. Called when the menu opens. */
type MenuGroups = () => readonly (readonly MenuItem[])[];

interface ItemsProps {
  readonly groups: MenuGroups;
  readonly parts: typeof ContextMenu | typeof DropdownMenu;
  choose(item: MenuItem): void;
}

function Items({ groups, parts, choose }: ItemsProps): ReactNode {
  return groups()
    .filter((items) => items.length > 0)
    .map((items) => (
      <parts.Group key={items[0]?.label} className="menu-group">
        {items.map((item) => (
          <parts.Item
            key={item.label}
            className="menu-item"
            disabled={item.disabled}
            onSelect={() => choose(item)}
          >
            <span className="truncated spacer">{item.label}</span>
            {item.isChecked && <Check />}
            {item.keys && (
              <span aria-hidden>
                <Keys chord={item.keys} />
              </span>
            )}
          </parts.Item>
        ))}
      </parts.Group>
    ));
}

/** The chosen action waits until the menu has given the focus back, so that it can take it. */
function useChoice(): { choose(item: MenuItem): void; act(): void } {
  const chosen = useRef<MenuItem>(undefined);
  return {
    choose(item) {
      chosen.current = item;
    },
    act() {
      if (chosen.current) queueMicrotask(chosen.current.onSelect);
      chosen.current = undefined;
    },
  };
}

interface MenuProps {
  readonly groups: MenuGroups;
  readonly children: ReactNode;
}

export function Menu({
  groups,
  children,
  align = 'start',
}: MenuProps & { align?: 'start' | 'end' }): ReactNode {
  const { choose, act } = useChoice();
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={act}
        >
          <Items groups={groups} parts={DropdownMenu} choose={choose} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function RightClickMenu({ groups, children }: MenuProps): ReactNode {
  const { choose, act } = useChoice();
  return (
    <ContextMenu.Root modal={false}>
      <ContextMenu.Trigger asChild>{children}</ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className="menu" collisionPadding={8} onCloseAutoFocus={act}>
          <Items groups={groups} parts={ContextMenu} choose={choose} />
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  );
}
