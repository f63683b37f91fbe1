import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { groupBy } from "@/lib/base/collections";
import { getItem, hashOf, kindOf, type Drive, type DriveItem } from "./drive-item";
import { isRefusal } from "./graph-errors";
import { entryOf, NO_PARENT, type Entry } from "./item-tree";

export type Entries = ReadonlyMap<string, Entry>;

const AT_ONCE = 4;

/**
 * The entries after one whole round of a delta query; `before` itself if it changed nothing. Whatever the round leaves
 * in doubt is asked for by id. `remembered` supplies the hashes that it left out, for files that are as they were.
 */
export async function applyRound(
  drive: Drive,
  round: readonly DriveItem[],
  before: Entries,
  remembered: Entries,
): Promise<Entries> {
  /** Null for a deleted item. */
  const changes = new Map<string, Entry | null>();
  const unhashed: string[] = [];
  // An id can come more than once, and the last is the truth.
  for (const item of new Map(round.map((item) => [item.id, item])).values()) {
    let next = item.deleted ? null : entryOf(item);
    if (next && kindOf(item) === "file" && !hashOf(item)) {
      const known = remembered.get(item.id);
      if (known?.kind === "file" && known.eTag === item.eTag) next = { ...known, ...placeOf(next) };
      else unhashed.push(item.id);
    }
    if (!isDeepStrictEqual(next, before.get(item.id) ?? null)) changes.set(item.id, next);
  }
  if (changes.size === 0) return before;

  const entries = new Map(before);
  const apply = (id: string, next: Entry | null): unknown => (next ? entries.set(id, next) : entries.delete(id));
  for (const [id, next] of changes) apply(id, next);

  const asked = new Set<string>();
  const limit = pLimit(AT_ONCE);
  for (;;) {
    const doubts = [...unhashed, ...unknownParents(entries, changes), ...twins(entries, changes)];
    const unasked = [...new Set(doubts)].filter((id) => !asked.has(id));
    if (unasked.length === 0) return entries;
    await limit
      .map(unasked, async (id) => {
        asked.add(id);
        try {
          const item = await getItem(drive, id);
          changes.set(id, item && entryOf(item));
          apply(id, item && entryOf(item));
        } catch (error) {
          // One item that is closed to us must not hide the rest.
          if (!isRefusal(error, 403)) throw error;
        }
      })
      .finally(limit.clearQueue);
  }
}

const placeOf = ({ parentId, name }: Entry): Pick<Entry, "parentId" | "name"> => ({ parentId, name });

const living = (changes: ReadonlyMap<string, Entry | null>): Entry[] =>
  [...changes.values()].filter((change) => change !== null);

const unknownParents = (entries: Entries, changes: ReadonlyMap<string, Entry | null>): string[] =>
  living(changes)
    .map(({ parentId }) => parentId)
    .filter((id) => id !== NO_PARENT && !entries.has(id) && !changes.has(id));

/** Two items with one name in one folder mean that a deletion was never reported. */
function twins(entries: Entries, changes: ReadonlyMap<string, Entry | null>): string[] {
  const touched = new Set(living(changes).map(({ parentId }) => parentId));
  const siblings = [...entries.values()].filter(({ parentId }) => touched.has(parentId));
  const byName = groupBy(siblings, ({ parentId, name }) => `${parentId}/${name.toLowerCase()}`);
  return [...byName.values()].flatMap((same) => (same.length > 1 ? same.map(({ id }) => id) : []));
}
