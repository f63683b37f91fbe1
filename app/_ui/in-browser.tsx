"use client";

import { useSyncExternalStore, type ReactNode } from "react";

const never = (): (() => void) => () => {};

/** Leaves its content out of the server's HTML. */
export function InBrowser({ children }: { children: ReactNode }): ReactNode {
  return (
    useSyncExternalStore(
      never,
      () => true,
      () => false,
    ) && children
  );
}
