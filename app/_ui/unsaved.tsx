"use client";

import { createContext, use, useMemo, useSyncExternalStore, type ReactNode } from "react";
import type { z } from "zod";

const Person = createContext("");

/** People who share a browser do not share what they have typed. */
export const TypedBy = ({ person, children }: { person: string; children: ReactNode }): ReactNode => (
  <Person value={person}>{children}</Person>
);

/** What the browser had no room for. It lasts until the page is reloaded. */
const unstored = new Map<string, string | null>();

function subscribe(onChange: () => void): () => void {
  window.addEventListener("storage", onChange);
  return () => window.removeEventListener("storage", onChange);
}

/**
 * Typed work that outlasts its form, a reload and a failed page. `localStorage` shares it between a person's tabs, and
 * `sessionStorage` ends it with the tab. Null is nothing typed.
 */
export function useUnsaved<Value>(
  place: "localStorage" | "sessionStorage",
  name: string,
  schema: z.ZodType<Value>,
): [Value | null, (value: Value | null) => void] {
  const key = `unsaved ${JSON.stringify([use(Person), name])}`;
  const json = useSyncExternalStore(
    subscribe,
    () => (unstored.has(key) ? unstored.get(key) : window[place].getItem(key)),
    () => null,
  );

  function keep(value: Value | null): void {
    const next = value === null ? null : JSON.stringify(value);
    try {
      if (next === null) window[place].removeItem(key);
      else window[place].setItem(key, next);
      unstored.delete(key);
    } catch {
      unstored.set(key, next);
    }
    // The browser tells only the other tabs.
    window.dispatchEvent(new StorageEvent("storage", { key }));
  }
  return [useMemo(() => (json ? (schema.safeParse(JSON.parse(json)).data ?? null) : null), [json, schema]), keep];
}
