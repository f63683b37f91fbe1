import type { LoadedSlot } from "@/lib/features/stacking/load-years";
import type { OfVersion } from "@/lib/features/surveys/find-version";
import type { Tx } from "@/lib/core/db/client";
import type { Profile } from "@/lib/core/surveys/profile";
import { newestFirst, type RevisionState } from "@/lib/core/surveys/survey-state";
import { compareProfiles } from "@/lib/features/quality/changes/changes";
import { loadProfile } from "@/lib/features/quality/stored-profiles";
import { findVersion } from "@/lib/features/surveys/find-version";

export type Comparison = ReturnType<typeof compareProfiles> & {
  against: string;
  why: string;
  before: Profile;
  /** Only then may its figures be called what this version's were. A chosen version is never taken for earlier. */
  isEarlier: boolean;
};

type UnderReview = OfVersion & { slot: LoadedSlot; profile: Profile | null };

type Counterpart = { name: string; revision: Pick<RevisionState, "id" | "rows">; why: string; isEarlier: boolean };

/** Against any named version. By default, against what is stacked now, or else whatever came before. */
export async function compareVersion(db: Tx, review: UnderReview, againstName = ""): Promise<Comparison | null> {
  const other = againstName ? await named(db, againstName) : await byDefault(db, review);
  const before = other && (await loadProfile(db, other.revision));
  if (!other || !before || !review.profile) return null;
  return {
    ...compareProfiles(before, review.profile),
    against: other.name,
    why: other.why,
    before,
    isEarlier: other.isEarlier,
  };
}

async function named(db: Tx, name: string): Promise<Counterpart | null> {
  const version = (await findVersion(db, name))?.version;
  return version?.current
    ? { name: version.name, revision: version.current, why: "chosen by you", isEarlier: false }
    : null;
}

async function byDefault(db: Tx, { survey, version, slot }: UnderReview): Promise<Counterpart | null> {
  const stacked = slot.assessment.decided.filter(({ revision }) => revision.id !== version.current?.id);
  const own = stacked.find((entry) => entry.survey.id === survey.id) ?? stacked[0];
  if (own) {
    const why = own.version.id === version.id ? "its own earlier data file, which is stacked now" : "stacked now";
    const isEarlier = own.survey.id === survey.id && newestFirst(version, own.version) <= 0;
    return { name: own.version.name, revision: own.revision, why, isEarlier };
  }

  const earlierFile = version.revisions.findLast((revision) => revision.id !== version.current?.id);
  if (earlierFile)
    return { name: version.name, revision: earlierFile, why: "its own earlier data file", isEarlier: true };
  const previous = survey.versions.find((other) => other.current && newestFirst(version, other) < 0);
  if (previous?.current)
    return { name: previous.name, revision: previous.current, why: "the previous version", isEarlier: true };

  const { country, name, quarter, year } = survey;
  const lastYear = await db.version.findFirst({
    where: { survey: { country, name, quarter, year: { lt: year } }, currentId: { not: null } },
    orderBy: [{ survey: { year: "desc" } }, { master: "desc" }, { adaptation: "desc" }],
    select: { name: true, current: { select: { id: true, rows: true } } },
  });
  return lastYear?.current
    ? { name: lastYear.name, revision: lastYear.current, why: "the previous survey", isEarlier: true }
    : null;
}

/** The versions that are offered for comparison: the newest of each survey in the series. Any name can be typed. */
export async function comparableVersions(db: Tx, { survey, version }: UnderReview): Promise<string[]> {
  const { country, name, quarter } = survey;
  const series = await db.version.findMany({
    where: { survey: { country, name, quarter, id: { not: survey.id } }, currentId: { not: null } },
    orderBy: [{ surveyId: "desc" }, { master: "desc" }, { adaptation: "desc" }],
    distinct: "surveyId",
    select: { name: true },
  });
  return [...survey.versions.filter((other) => other.current && other !== version), ...series].map(
    (other) => other.name,
  );
}
