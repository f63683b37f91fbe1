import pLimit from "p-limit";
import { z } from "zod";
import { applyRound, type Entries } from "./apply-round";
import { driveItem, SELECT, type Drive, type DriveItem } from "./drive-item";
import type { Connection } from "./graph";
import { nullIf, unreachable } from "./graph-errors";
import { entry, treeOf, type ItemTree } from "./item-tree";

const NOTE = "mirror";
/** Deletions have been known to go missing from the feed, and only a full listing shows that. */
const LIST_AGAIN_AFTER_MS = 7 * 24 * 60 * 60 * 1000;

export const DELTA_REFUSED = [400, 403, 405, 501];

/** The link is saved with the entries that it follows from, so whichever worker wrote last, the note is whole. */
const note = z.object({ drive: z.string(), link: z.string(), listedAt: z.number(), entries: z.array(entry) });
type Mirror = Omit<z.infer<typeof note>, "entries"> & { entries: Entries };

/**
 * Brings a copy of the document library's tree up to date; null where delta queries are refused. A `thorough` call
 * starts from the adapter state, lists everything again when that is due, and saves. Any other costs one request.
 */
export type DeltaMirror = (drive: Drive, options: { thorough: boolean }) => Promise<ItemTree | null>;

export function deltaMirror({ adapterState, clock }: Connection): DeltaMirror {
  let held: { mirror: Mirror; tree: ItemTree } | "refused" | null = null;
  const isOld = ({ listedAt }: Mirror): boolean => clock.now() - listedAt >= LIST_AGAIN_AFTER_MS;

  async function load(drive: Drive): Promise<Mirror | null> {
    // A note that cannot be used costs only a full listing.
    const saved = note.safeParse(await adapterState.read(NOTE)).data;
    if (saved?.drive !== drive.path || !saved.link.startsWith(drive.graph.origin)) return null;
    return { ...saved, entries: new Map(saved.entries.map((one) => [one.id, one])) };
  }

  async function catchUp(drive: Drive, mirror: Mirror): Promise<Mirror | null> {
    const round = await readRound(drive, mirror.link).catch(nullIf(404, 410, ...DELTA_REFUSED));
    const { entries } = mirror;
    return round && { ...mirror, link: round.link, entries: await applyRound(drive, round.items, entries, entries) };
  }

  // Delta works reliably only on the top of a document library, even when the surveys are in a folder of it.
  async function listAll(drive: Drive, remembered: Entries = new Map()): Promise<Mirror | null> {
    const listedAt = clock.now();
    const round = await readRound(drive, `${drive.path}/root/delta?${SELECT}&$top=1000`).catch(
      nullIf(...DELTA_REFUSED),
    );
    if (!round) return null;
    const entries = await applyRound(drive, round.items, new Map(), remembered);
    return { drive: drive.path, link: round.link, listedAt, entries };
  }

  async function refresh(drive: Drive, thorough: boolean): Promise<ItemTree | null> {
    if (held === "refused" && !thorough) return null;
    const own = held !== "refused" && held?.mirror.drive === drive.path ? held : null;
    // Once ours is old, another worker has probably listed everything since.
    const start = own && !thorough && !isOld(own.mirror) ? own.mirror : await load(drive);
    const caughtUp = start && !(thorough && isOld(start)) ? await catchUp(drive, start) : null;
    const mirror = caughtUp ?? (await listAll(drive, start?.entries));
    if (!mirror) {
      held = "refused";
      return null;
    }

    if (!caughtUp || (thorough && mirror.entries !== start?.entries)) {
      await adapterState.write(NOTE, { ...mirror, entries: [...mirror.entries.values()] });
    }
    held = { mirror, tree: mirror.entries === own?.mirror.entries ? own.tree : treeOf(mirror.entries.values()) };
    return held.tree;
  }

  // A call never joins a round that began before it, which might miss what its caller has just seen.
  const inTurn = pLimit(1);
  return (drive, { thorough }) => inTurn(refresh, drive, thorough);
}

async function readRound({ graph }: Drive, from: string): Promise<{ items: DriveItem[]; link: string }> {
  const { items, deltaLink } = await graph.getAll(from, driveItem);
  if (deltaLink) return { items, link: deltaLink };
  throw unreachable("SharePoint's list of changes was interrupted, so it was not used.", "Try again.", true);
}
