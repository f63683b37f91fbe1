import type { Tx } from "@/lib/core/db/client";
import type { Profile } from "@/lib/core/surveys/profile";
import { newestFirst, type RevisionState } from "@/lib/core/surveys/survey-state";
import type { Changes } from "@/lib/features/quality/changes/change";
import { compareProfiles } from "@/lib/features/quality/changes/changes";
import { comparePrograms, type ProgramChanges } from "@/lib/features/quality/changes/program-changes";
import { loadComparison, type RevisionPair, type StoredComparison } from "@/lib/features/quality/stored-comparisons";
import { loadProfile } from "@/lib/features/quality/stored-profiles";
import { loadProgram } from "@/lib/features/quality/stored-programs";
import type { LoadedSlot } from "@/lib/features/stacking/load-years";
import { findVersion, type OfVersion } from "@/lib/features/surveys/find-version";
import { answeredReturn } from "./returns";

export type Comparison = Changes & {
  against: string;
  why: string;
  before: Profile;
  /** Only then may its figures be called what this version's were. A chosen version is never taken for earlier. */
  isEarlier: boolean;
  pair: RevisionPair;
  /** How far the worker is with the rows. Null when they are not to be read. */
  reading: StoredComparison | null;
};

type InSlot = OfVersion & { slot: LoadedSlot };
type UnderReview = InSlot & { profile: Profile | null };

type Counterpart = {
  name: string;
  revision: Pick<RevisionState, "id" | "rows">;
  why: string;
  isEarlier: boolean;
  isOneSurvey: boolean;
};

/** Against any named version, or else against the one that a reviewer needs. It reads only what is stored. */
export async function compareVersion(db: Tx, review: UnderReview, againstName = ""): Promise<Comparison | null> {
  const { profile, version } = review;
  const other = againstName ? await named(db, review, againstName) : await defaultCounterpart(db, review);
  const before = other && (await loadProfile(db, other.revision));
  if (!other || !before || !profile || !version.current) return null;

  const pair = { beforeId: other.revision.id, afterId: version.current.id };
  // Another survey has other people, so its rows are read only when a person chooses it.
  const reading = other.isOneSurvey || againstName ? await loadComparison(db, pair) : null;
  return {
    ...compareProfiles(before, profile, reading?.state === "done" ? reading.rows : null),
    against: other.name,
    why: other.why,
    before,
    isEarlier: other.isEarlier,
    pair,
    reading,
  };
}

async function named(db: Tx, { survey }: OfVersion, name: string): Promise<Counterpart | null> {
  const found = await findVersion(db, name);
  if (!found?.version.current) return null;
  const about = { why: "chosen by you", isEarlier: false, isOneSurvey: found.survey.id === survey.id };
  return { name: found.version.name, revision: found.version.current, ...about };
}

/** The file that was returned, or else what is stacked now, or else whatever came before. */
export async function defaultCounterpart(db: Tx, { survey, version, slot }: InSlot): Promise<Counterpart | null> {
  const earlier = (name: string, revision: Counterpart["revision"], why: string, isOneSurvey = true): Counterpart => ({
    name,
    revision,
    why,
    isEarlier: true,
    isOneSurvey,
  });

  const returned = answeredReturn(survey, version);
  if (returned && returned.revision.id !== version.current?.id)
    return earlier(returned.version.name, returned.revision, "the file that was returned");

  const stacked = slot.assessment.decided.filter(({ revision }) => revision.id !== version.current?.id);
  const own = stacked.find((entry) => entry.survey.id === survey.id);
  if (own) {
    const why = own.version.id === version.id ? "its own earlier data file, which is stacked now" : "stacked now";
    return { ...earlier(own.version.name, own.revision, why), isEarlier: newestFirst(version, own.version) <= 0 };
  }

  const earlierFile = version.revisions.findLast((revision) => revision.id !== version.current?.id);
  if (earlierFile) return earlier(version.name, earlierFile, "its own earlier data file");
  const previous = survey.versions.find((other) => other.current && newestFirst(version, other) < 0);
  if (previous?.current) return earlier(previous.name, previous.current, "the previous version");

  const [rival] = stacked;
  if (rival) return { ...earlier(rival.version.name, rival.revision, "stacked now", false), isEarlier: false };

  const { country, name, quarter, year } = survey;
  const lastYear = await db.version.findFirst({
    where: { survey: { country, name, quarter, year: { lt: year } }, currentId: { not: null } },
    orderBy: [{ survey: { year: "desc" } }, { master: "desc" }, { adaptation: "desc" }],
    select: { name: true, current: { select: { id: true, rows: true } } },
  });
  return lastYear?.current ? earlier(lastYear.name, lastYear.current, "the previous survey", false) : null;
}

export type Programs = (ProgramChanges & { isCut: boolean }) | { problem: string };

/** The programs behind two revisions. */
export async function compareProgramsOf(db: Tx, { beforeId, afterId }: RevisionPair): Promise<Programs> {
  const [before, after] = await Promise.all([programOf(db, beforeId), programOf(db, afterId)]);
  if (!after) return { problem: "No program of this version has been read, so there is none to compare." };
  if (!before) return { problem: "No program was kept with the other data file, so there is none to compare." };
  return { ...comparePrograms(before.text, after.text), isCut: before.isCut || after.isCut };
}

/** A data file that has been replaced goes with the program that was beside it when it came. */
async function programOf(db: Tx, id: string): ReturnType<typeof loadProgram> {
  const revision = await db.revision.findUnique({
    where: { id },
    select: { programDigest: true, currentOf: { select: { programDigest: true } } },
  });
  return loadProgram(db, (revision?.currentOf ?? revision)?.programDigest ?? null);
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
