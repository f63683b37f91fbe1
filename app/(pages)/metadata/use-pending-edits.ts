import { useEffect, useRef, useState } from "react";
import { z } from "zod";
import { NO_EDITS, type Edits } from "./working-sheet";

const UNDO_STEPS = 200;

const storedValue = z.object({ base: z.string().nullable(), value: z.string() });
const storedEdits = z
  .object({
    rows: z.array(z.string()),
    columns: z.array(z.string()),
    cells: z.array(storedValue.extend({ row: z.string(), column: z.string(), imported: storedValue.optional() })),
  })
  .catch(NO_EDITS);

type Timeline = { past: Edits[]; present: Edits; future: Edits[]; isStored: boolean; step?: symbol };

export type PendingEdits = {
  edits: Edits;
  /** False when the browser has no room for them, so that a reload would lose them. */
  isStored: boolean;
  /** A function is given the edits as they are by then. Changes in a row with the same `step` are undone as one. */
  change(edits: Edits | ((present: Edits) => Edits), step?: symbol): void;
  /** Forgets the edits and the way back to them, once they are saved. */
  finish(): void;
  undo: (() => void) | null;
  redo: (() => void) | null;
};

/** A person's unsaved edits. They survive a reload, and are shared between that person's tabs. */
export function usePendingEdits(person: string): PendingEdits {
  const key = `metadata-edits ${person}`;
  const [timeline, setTimeline] = useState(() => restored(key));
  const { past, present, future, isStored } = timeline;
  const latest = useRef(timeline);

  useEffect(() => {
    const follow = (event: StorageEvent): void =>
      void (event.key === key && setTimeline((latest.current = restored(key))));
    window.addEventListener("storage", follow);
    return () => window.removeEventListener("storage", follow);
  }, [key]);

  const moveTo = (to: Omit<Timeline, "isStored">): void =>
    setTimeline((latest.current = { ...to, isStored: store(key, to.present) }));
  const [previous, next] = [past.at(-1), future[0]];
  return {
    edits: present,
    isStored,
    change(given, step) {
      const from = latest.current;
      const edits = typeof given === "function" ? given(from.present) : given;
      if (JSON.stringify(edits) === JSON.stringify(from.present)) return;
      const steps = step && step === from.step ? from.past : [...from.past, from.present].slice(-UNDO_STEPS);
      moveTo({ past: steps, present: edits, future: [], step });
    },
    finish: () => moveTo({ past: [], present: NO_EDITS, future: [] }),
    undo: previous ? () => moveTo({ past: past.slice(0, -1), present: previous, future: [present, ...future] }) : null,
    redo: next ? () => moveTo({ past: [...past, present], present: next, future: future.slice(1) }) : null,
  };
}

const restored = (key: string): Timeline => ({
  past: [],
  present: storedEdits.parse(JSON.parse(localStorage.getItem(key) ?? "null")),
  future: [],
  isStored: true,
});

function store(key: string, edits: Edits): boolean {
  try {
    localStorage.setItem(key, JSON.stringify(edits));
    return true;
  } catch {
    return false;
  }
}
