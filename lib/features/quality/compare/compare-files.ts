import { basename } from "node:path";
import type { Profile } from "@/lib/core/surveys/profile";
import type { Changes } from "@/lib/features/quality/changes/change";
import { compareProfiles } from "@/lib/features/quality/changes/changes";
import { StataFile } from "@/lib/formats/stata/stata-file";
import { compareTables, usualLimits } from "./compare-tables";
import { stataTable } from "./table";

export type ProfiledFile = { path: string; profile: Profile };

/** Compares two Stata files of one survey, person by person where it can. It needs no database and writes nothing. */
export async function compareFiles(before: ProfiledFile, after: ProfiledFile, limits = usualLimits): Promise<Changes> {
  const rows = await StataFile.read(before.path, basename(before.path), (earlier) =>
    StataFile.read(after.path, basename(after.path), (later) =>
      compareTables({ before: stataTable(earlier), after: stataTable(later) }, { isOneSurvey: true, limits }),
    ),
  );
  return compareProfiles(before.profile, after.profile, rows);
}
