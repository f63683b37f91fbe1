import type { Tx } from "@/lib/core/db/client";
import { profileSchema, type Profile } from "@/lib/core/surveys/profile";

export async function saveProfiles(tx: Tx, profiles: { revisionId: string; profile: Profile }[]): Promise<void> {
  if (profiles.length === 0) return;
  await tx.profile.deleteMany({ where: { revisionId: { in: profiles.map(({ revisionId }) => revisionId) } } });
  await tx.profile.createMany({
    data: profiles.map(({ revisionId, profile: { variables, checks, indicators, coverage } }) => ({
      ...coverage,
      revisionId,
      indicators,
      covered: coverage.variables.join(" "),
      variables: JSON.stringify(variables),
      checks: JSON.stringify(checks),
    })),
  });
}

export async function loadProfile(tx: Tx, { id, rows }: { id: string; rows: number }): Promise<Profile | null> {
  const row = await tx.profile.findUnique({ where: { revisionId: id } });
  if (!row) return null;
  const texts: object = { variables: JSON.parse(row.variables), checks: JSON.parse(row.checks) };
  return profileSchema.parse({
    ...texts,
    rows,
    indicators: row.indicators,
    coverage: { ...row, variables: splitCovered(row.covered) },
  });
}

export const splitCovered = (covered: string): string[] => (covered ? covered.split(" ") : []);
