import { profileSchema, type Profile } from "@/lib/findings/profile";
import type { Tx } from "./client";

export async function saveProfile(
  tx: Tx,
  revisionId: string,
  { variables, checks, indicators, coverage }: Profile,
): Promise<void> {
  const { variables: covered, ...classifications } = coverage;
  await tx.profile.deleteMany({ where: { revisionId } });
  await tx.profile.createMany({ data: { revisionId, variables, checks, indicators, covered, ...classifications } });
}

export async function loadProfile(tx: Tx, revision: { id: string; rows: number }): Promise<Profile | null> {
  const row = await tx.profile.findUnique({ where: { revisionId: revision.id } });
  return row && profileSchema.parse({ ...row, rows: revision.rows, coverage: { ...row, variables: row.covered } });
}
