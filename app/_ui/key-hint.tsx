import type { ReactNode } from "react";

export const KeyHint = ({ shortcut }: { shortcut?: string }): ReactNode =>
  shortcut && (
    <kbd aria-hidden data-single={shortcut.length === 1 || undefined} className="key">
      {shortcut}
    </kbd>
  );
