import { groupBy } from "@/lib/base/collections";
import { listed } from "@/lib/base/format";
import type { StackColumn } from "@/lib/core/dictionary/dictionary-column";
import { slotKeysOf } from "@/lib/core/names/slot-id";

/** Only `version` and `slot` are known of a release that a takeover or a restore found. */
export type ManifestEntry = {
  slot: string;
  version: string;
  revisionId: string | null;
  sha256: string | null;
  rows: number | null;
  approver: string | null;
};

/** What defines a release. */
export type Manifest = { entries: ManifestEntry[]; columns: StackColumn[]; dictionaryDigest: string | null };

export type SlotDifference = {
  slot: string;
  change: "added" | "replaced" | "removed";
  before: ManifestEntry[];
  after: ManifestEntry[];
};
export type ColumnDifference = { name: string; change: "added" | "removed" | "retyped" | "relabelled" };
export type ManifestDifference = { slots: SlotDifference[]; columns: ColumnDifference[]; isRecast: boolean };

export const countryOf = ({ slot }: { slot: string }): string => slotKeysOf(slot).country;
export const yearOf = ({ slot }: { slot: string }): number => slotKeysOf(slot).year;
export const rowsOf = (entries: readonly ManifestEntry[]): number =>
  entries.reduce((sum, entry) => sum + (entry.rows ?? 0), 0);

export function compareManifests(earlier: Manifest, later: Manifest): ManifestDifference {
  const [had, has] = [groupBy(earlier.entries, ({ slot }) => slot), groupBy(later.entries, ({ slot }) => slot)];
  const slots = [...new Set([...had.keys(), ...has.keys()])].sort().flatMap((slot): SlotDifference[] => {
    const [before, after] = [had.get(slot) ?? [], has.get(slot) ?? []];
    if (before.length === after.length && before.every((one) => after.some((other) => isSame(one, other)))) return [];
    return [{ slot, before, after, change: !had.has(slot) ? "added" : has.has(slot) ? "replaced" : "removed" }];
  });
  const knowsColumns = earlier.dictionaryDigest !== null && later.dictionaryDigest !== null;
  return {
    slots,
    columns: knowsColumns ? compareColumns(earlier.columns, later.columns) : [],
    isRecast: knowsColumns && earlier.dictionaryDigest !== later.dictionaryDigest,
  };
}

const isSame = (one: ManifestEntry, other: ManifestEntry): boolean =>
  one.revisionId && other.revisionId ? one.revisionId === other.revisionId : one.version === other.version;

function compareColumns(earlier: StackColumn[], later: StackColumn[]): ColumnDifference[] {
  const had = new Map(earlier.map((column) => [column.name, column]));
  const kept = later.flatMap(({ name, type, label }): ColumnDifference[] => {
    const before = had.get(name);
    had.delete(name);
    if (!before) return [{ name, change: "added" }];
    if (before.type !== type) return [{ name, change: "retyped" }];
    return before.label === label ? [] : [{ name, change: "relabelled" }];
  });
  return [...kept, ...[...had.keys()].map((name): ColumnDifference => ({ name, change: "removed" }))];
}

export const isChanged = ({ slots, columns, isRecast }: ManifestDifference): boolean =>
  slots.length > 0 || columns.length > 0 || isRecast;

/** "Updated data for FRA 2019; ITA 2020, 2021", then anything removed and any change of columns. */
export function versionStatement(manifest: Manifest, previous: (Manifest & { number: number }) | null): string {
  if (!previous) return "This is the first release.";
  const difference = compareManifests(previous, manifest);
  if (!isChanged(difference)) return `It holds the same data as V${previous.number}.`;

  const { slots, columns, isRecast } = difference;
  const updated = slots.filter(({ change }) => change !== "removed");
  const removed = slots.filter(({ change }) => change === "removed");
  // A slot can lose one of its two surveys, and a reader must learn that it went.
  const thinned = updated.flatMap(({ before, after }) =>
    before.filter((one) => !after.some((other) => surveyOf(other) === surveyOf(one))).map(surveyOf),
  );
  const sentences = [
    updated.length > 0 && `Updated data for ${byCountry(updated, (slot) => `${yearOf(slot)}`)}`,
    removed.length > 0 && `Removed data for ${byCountry(removed, ({ slot }) => slot.slice(4).replace("-", " "))}`,
    thinned.length > 0 && `No longer includes ${listed(thinned)}`,
    ...[...groupBy(columns, ({ change }) => change)].map(
      ([change, group]) => `Columns ${change}: ${group.map(({ name }) => name).join(", ")}`,
    ),
    isRecast && columns.length === 0 && "Rebuilt with a revised dictionary",
  ];
  return `${sentences.filter(Boolean).join(". ")}.`;
}

const surveyOf = ({ version }: ManifestEntry): string => version.replace(/_V\d+_M_V\d+_A.*$/i, "").toUpperCase();

const byCountry = (slots: SlotDifference[], when: (slot: SlotDifference) => string): string =>
  [...groupBy(slots, countryOf)]
    .map(([country, group]) => `${country} ${[...new Set(group.map(when))].join(", ")}`)
    .join("; ");
