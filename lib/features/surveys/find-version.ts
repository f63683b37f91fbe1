import { refusal, type CuratorError } from "@/lib/base/errors";
import type { Tx } from "@/lib/core/db/client";
import { loadVersion, type LoadedSurvey, type LoadedVersion } from "./load-surveys";

export const unknownVersion = (name: string): CuratorError =>
  refusal(
    "UNKNOWN_VERSION",
    `There is no version named ${name}.`,
    "Give the version folder's full name, as the Surveys list has it.",
  );

/** The version whose folder has this name, in any letter case. */
export async function findVersion(
  tx: Tx,
  name: string,
): Promise<{ survey: LoadedSurvey; version: LoadedVersion } | null> {
  // Prisma's `equals` would treat the underscores as wildcards when it ignores case; `in` does not.
  return (await loadVersion(tx, { name })) ?? loadVersion(tx, { name: { in: [name], mode: "insensitive" } });
}

export async function requireVersion(tx: Tx, name: string): Promise<{ survey: LoadedSurvey; version: LoadedVersion }> {
  const found = await findVersion(tx, name);
  if (!found) throw unknownVersion(name);
  return found;
}
