import type { Tx } from "@/lib/db/client";
import { loadProfile } from "@/lib/db/profiles";
import { columnFinder, dictionary } from "@/lib/dictionary/dictionary";
import type { StackColumn } from "@/lib/dictionary/dictionary-column";
import type { VariableProfile } from "@/lib/findings/profile";
import { statisticsOf } from "@/lib/publication/describe-variable";
import type { Category, DataDictionary, DescribedVariable } from "@/lib/record/data-dictionary";
import { rowsOf } from "@/lib/record/manifest";
import { releaseName } from "@/lib/record/release-name";
import { castLosses } from "@/lib/terms/cast-loss";
import { groupBy } from "@/lib/text/group-by";
import { codesOf } from "./release-files";
import type { Release } from "./releases";

/** These come from the folders, so they are always filled, and no profile describes them. */
const KEYS = ["countrycode", "year", "survname", "quarter", "gld_revision"];

/** A column's figures so far. Each becomes null once a survey's profile cannot vouch for what the stack holds. */
type Tally = {
  valid: number | null;
  range: { min: number; max: number; sum: number } | null;
  counts: Map<string, number> | null;
};

/** Adds up the profiles of the release's revisions, one at a time. No row is read. */
export async function releaseDictionary(tx: Tx, release: Release): Promise<DataDictionary> {
  const find = columnFinder(dictionary);
  const rows = rowsOf(release.entries);
  const columns = release.columns.map((column): [StackColumn, Tally] => [
    column,
    KEYS.includes(column.name)
      ? { valid: rows, range: null, counts: null }
      : {
          valid: 0,
          range: column.type === "string" ? null : { min: Infinity, max: -Infinity, sum: 0 },
          counts: codesOf(column.name).length > 0 ? new Map() : null,
        },
  ]);

  const revisions = await tx.revision.findMany({
    where: { releaseEntries: { some: { releaseId: release.id } } },
    select: { id: true, rows: true, losses: true },
    orderBy: { id: "asc" },
  });
  for (const revision of revisions) {
    const profile = await loadProfile(tx, revision);
    const sources = groupBy(profile?.variables ?? [], ({ name }) => find(name)?.name ?? "");
    const lossy = castLosses.parse(revision.losses).map(({ column }) => column);
    for (const [{ name }, tally] of columns.filter(([{ name }]) => !KEYS.includes(name))) {
      const [variable, ...others] = sources.get(name) ?? [];
      if (!profile || lossy.includes(name) || others.length > 0) tally.valid = null;
      else if (variable) add(tally, variable, revision.rows);
    }
  }

  const variables = columns.map(([column, tally]) => describe(column, tally, rows));
  return { name: releaseName(release), rows, variables };
}

function add(tally: Tally, variable: VariableProfile, rows: number): void {
  const { valid, min, max, mean } = statisticsOf(variable, rows);
  if (tally.valid === null || valid === 0) return;
  tally.valid += valid;

  const { range, counts } = tally;
  tally.range =
    range && min !== null && max !== null && mean !== null
      ? { min: Math.min(range.min, min), max: Math.max(range.max, max), sum: range.sum + mean * valid }
      : null;
  if (!variable.frequencies || variable.type === "string") tally.counts = null;
  for (const { value, count } of variable.frequencies ?? []) counts?.set(value, (counts.get(value) ?? 0) + count);
}

function describe({ name, label, type }: StackColumn, tally: Tally, rows: number): DescribedVariable {
  const { valid } = tally;
  const range = valid ? tally.range : null;
  const counts = valid === null ? null : tally.counts;
  const labels = new Map(codesOf(name));
  const categories = [...new Set([...labels.keys(), ...(counts?.keys() ?? [])])]
    .sort((a, b) => Number(a) - Number(b))
    .map((value): Category => ({ value, label: labels.get(value) ?? null, count: counts && (counts.get(value) ?? 0) }));
  return {
    name,
    label,
    type: type === "string" ? "character" : "numeric",
    categories,
    statistics:
      valid === null
        ? null
        : {
            valid,
            missing: rows - valid,
            min: range?.min ?? null,
            max: range?.max ?? null,
            mean: range && range.sum / valid,
          },
  };
}
