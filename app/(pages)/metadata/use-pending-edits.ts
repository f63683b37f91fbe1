import { useEffect, useState } from "react";
import { z } from "zod";
import type { MetadataEdits } from "@/lib/record/metadata-edits";
import { NO_EDITS } from "./working-sheet";

const UNDO_STEPS = 200;

const storedEdits = z
  .object({
    rows: z.array(z.string()),
    columns: z.array(z.string()),
    cells: z.array(z.object({ row: z.string(), column: z.string(), base: z.string(), value: z.string() })),
  })
  .catch(NO_EDITS);

type Timeline = { past: MetadataEdits[]; present: MetadataEdits; future: MetadataEdits[]; isStored: boolean };

export type PendingEdits = {
  edits: MetadataEdits;
  /** False when the browser has no room for them, so that a reload would lose them. */
  isStored: boolean;
  change(edits: MetadataEdits): void;
  /** Forgets the edits and the way back to them, once they are saved. */
  finish(): void;
  undo: (() => void) | null;
  redo: (() => void) | null;
};

/** A person's unsaved edits. They survive a reload, and are shared between that person's tabs. */
export function usePendingEdits(person: string): PendingEdits {
  const key = `metadata-edits ${person}`;
  const [{ past, present, future, isStored }, setTimeline] = useState(() => restored(key));

  useEffect(() => {
    const follow = (event: StorageEvent): void => void (event.key === key && setTimeline(restored(key)));
    window.addEventListener("storage", follow);
    return () => window.removeEventListener("storage", follow);
  }, [key]);

  const moveTo = (timeline: Omit<Timeline, "isStored">): void =>
    setTimeline({ ...timeline, isStored: store(key, timeline.present) });
  const [previous, next] = [past.at(-1), future[0]];
  return {
    edits: present,
    isStored,
    change(edits) {
      if (JSON.stringify(edits) !== JSON.stringify(present))
        moveTo({ past: [...past, present].slice(-UNDO_STEPS), present: edits, future: [] });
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

function store(key: string, edits: MetadataEdits): boolean {
  try {
    localStorage.setItem(key, JSON.stringify(edits));
    return true;
  } catch {
    return false;
  }
}
