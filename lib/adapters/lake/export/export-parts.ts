import pLimit from "p-limit";
import type { ExportedRevision, ExportHooks, ExportPart, ExportRequest } from "@/lib/adapters/lake/release-export";
import { groupBy } from "@/lib/base/collections";
import { countryParts, type ExportMeans } from "./country-parts";
import { zipName } from "./part-names";
import { labelsIn, rowsIn } from "./part-note";
import { invalidExport } from "./refusals";

/** A part can take minutes, and surveys that arrive meanwhile need threads too. */
const COUNTRIES_AT_ONCE = 2;

/** `Lake.exportStack`, for any lake. When it ends, in success or failure, nothing of it is still running. */
export async function exportParts(
  request: ExportRequest,
  hooks: ExportHooks,
  means: ExportMeans,
): Promise<ExportPart[]> {
  assertValid(request);
  const stored = await means.store.notes();
  const filled = request.revisions.filter(({ rows }) => rows > 0).sort(inSlotOrder);
  const rowsDone = new Map<string, number>();
  const failures: unknown[] = [];

  async function exportCountry(country: string, revisions: ExportedRevision[]): Promise<ExportPart[]> {
    const onRows = (rows: number): void => {
      // A revision that turns out not to fit is written again, and progress should not go back for that.
      if (rows <= (rowsDone.get(country) ?? 0)) return;
      rowsDone.set(country, rows);
      hooks.onProgress([...rowsDone.values()].reduce((sum, done) => sum + done));
    };
    const assertAllowed = (labels: readonly string[]): Promise<void> => hooks.beforeKeep(labels);
    const notes = [];
    for await (const note of countryParts(revisions, { ...means, request, stored, assertAllowed, onRows })) {
      if (failures.length > 0) break;
      notes.push(note);
    }
    return notes.map((note, index, { length }) => {
      const { id, size, sha256, isReused } = note;
      const fileName = zipName(request, country, index, length);
      return {
        id,
        format: request.format,
        fileName,
        country,
        labels: labelsIn(note),
        rows: rowsIn(note),
        size,
        sha256,
        isReused,
      };
    });
  }

  const countries = await pLimit(COUNTRIES_AT_ONCE).map(
    groupBy(filled, ({ country }) => country),
    async ([country, revisions]) => {
      try {
        return failures.length > 0 ? [] : await exportCountry(country, revisions);
      } catch (error) {
        failures.push(error);
        return [];
      }
    },
  );
  if (failures.length > 0) throw failures[0];
  return countries.flat();
}

/** By code units, since the order of a locale can change with Node's version. */
const compare = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

const inSlotOrder = (a: ExportedRevision, b: ExportedRevision): number =>
  compare(a.country, b.country) ||
  a.year - b.year ||
  compare(a.quarter ?? "", b.quarter ?? "") ||
  compare(a.label, b.label);

function assertValid({ columns, revisions, maxPartBytes }: ExportRequest): void {
  if (!Number.isSafeInteger(maxPartBytes)) throw invalidExport("The size limit is not a whole number of bytes.");
  if (columns.length === 0) throw invalidExport("The release has no columns.");
  const labels = new Set<string>();
  for (const { label, country, year, quarter } of revisions) {
    if (labels.has(label)) throw invalidExport(`${label} is listed twice.`);
    if (!/^[a-z\d]+_\d+[a-z\d]*$/i.test(`${country}_${year}${quarter ?? ""}`)) {
      throw invalidExport(`The slot of ${label} cannot be part of a file's name.`);
    }
    labels.add(label);
  }
}
