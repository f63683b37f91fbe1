import { z } from "zod";
import type { ExportPart } from "@/lib/adapters/lake/release-export";
import { invalidExport } from "./refusals";

// Where every lake keeps its exports.

/** Within the lake. */
export const EXPORTS_FOLDER = "_exports";

/** Each holds folders. A folder is filled in `work`, and then renamed into one of the others. */
export const AREAS = { work: "work", parts: "parts", gathered: "releases" };

/** Lists the revisions whose rows a folder may hold. It is there before any of them is, which is what a purge needs. */
export const CLAIM = ".revisions.json";
export const claimSchema = z.array(z.string());

/** The two files of a stored part. */
export const ZIP = "part.zip";
export const NOTE = "part.json";

/**
 * Rows move from `work` to `parts`, from there through `work` again, and on to the gathered folders. A sweep that
 * follows the same route cannot be overtaken.
 */
export const ROUTE = [AREAS.work, AREAS.parts, AREAS.work, AREAS.gathered];

export function assertGatherable(
  name: string,
  parts: readonly ExportPart[],
  texts: Readonly<Record<string, string>>,
): void {
  const fileNames = [...parts.map(({ fileName }) => fileName), ...Object.keys(texts)];
  const unusable = [name, ...fileNames].find((one) => !/^\w[\w.-]*$/.test(one));
  if (unusable !== undefined) throw invalidExport(`"${unusable}" cannot be the name of a file or folder.`);
  if (new Set(fileNames).size < fileNames.length) throw invalidExport(`Two files of ${name} have the same name.`);
}
