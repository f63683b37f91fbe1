import { refusal } from "@/lib/base/errors";
import { formatNumber } from "@/lib/base/format";
import { LIBRARY_UNREACHABLE } from "@/lib/core/library-file";

/** A listing is held in memory whole. This leaves nearly 500 files and folders for each of GLD's versions. */
const MAX_ITEMS = 1_000_000;

/** Called as a listing grows, so that a whole disk or site, named by mistake, is given up on early. */
export function requireListable(items: number): void {
  if (items <= MAX_ITEMS) return;
  throw refusal(
    LIBRARY_UNREACHABLE,
    `The library has more than ${formatNumber(MAX_ITEMS)} files and folders. Nothing was changed.`,
    "Keep the surveys in a folder or a document library of their own, and name that in GLD_LIBRARY.",
  );
}
