import type { Profile } from "@/lib/core/surveys/profile";
import type { Changes } from "@/lib/features/quality/changes/change";
import { compareProfiles } from "@/lib/features/quality/changes/changes";

export type ProfiledFile = { path: string; profile: Profile };

/** Compares two Stata files of one survey, person by person where it can. It needs no database and writes nothing. */
export async function compareFiles(before: ProfiledFile, after: ProfiledFile): Promise<Changes> {
  return compareProfiles(before.profile, after.profile);
}
