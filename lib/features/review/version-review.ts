import type { Warning } from "@/lib/base/warning";
import type { Tx } from "@/lib/core/db/client";
import { readCountryNames } from "@/lib/core/db/settings";
import { storedFiles, storedReadmes, storedWarnings, type Readme } from "@/lib/core/db/stored";
import type { LibraryFile } from "@/lib/core/library-file";
import type { Classification } from "@/lib/core/surveys/classification";
import type { Profile } from "@/lib/core/surveys/profile";
import { isApproved, newestFirst, type RevisionState } from "@/lib/core/surveys/survey-state";
import { compareWording, type Passage } from "@/lib/features/discovery/evidence/wording";
import { currentStudies } from "@/lib/features/publishing/drafts/plan-draft";
import { compareProfiles } from "@/lib/features/quality/changes/changes";
import { describeChecks, type DescribedCheck } from "@/lib/features/quality/findings";
import { loadProfile } from "@/lib/features/quality/stored-profiles";
import { EXPOSED } from "@/lib/features/restriction/exposure";
import { awaitingPurge, surveysToPurge } from "@/lib/features/restriction/read-log";
import { isInForce, unansweredRestrictions, type Restriction } from "@/lib/features/restriction/rules";
import { findVersion } from "@/lib/features/surveys/find-version";
import { loadYears, type LoadedSlot, type LoadedSurvey, type LoadedVersion } from "@/lib/features/surveys/load-surveys";
import type { Publication, StackEntry } from "@/lib/generated/prisma/client";
import { asShown, type ShownVersion } from "./as-shown";
import { standingOf, type Assessment } from "./review-status";
import { objections } from "./rules";

/** Everything that a person needs to judge one version. */
export type VersionReview = Assessment & {
  survey: LoadedSurvey;
  version: LoadedVersion;
  country: string;
  slot: LoadedSlot;
  shown: ShownVersion;
  /** Why approving with each classification would need a reason. */
  objections: Record<Classification, Warning[]>;
  /** What only informs. */
  remarks: Warning[];
  rule: string;
  readmes: Readme[];
  changeNote: string | null;
  /** The version before it, when its note says the same. */
  noteRepeats: string | null;
  files: LibraryFile[];
  profile: Profile | null;
  checks: DescribedCheck[];
  stackEntries: StackEntry[];
  publications: Publication[];
  /** The publication that shows the version in the catalog just as a new draft would. */
  liveId: number | null;
  /** Its publication that must be withdrawn. */
  exposedId: number | null;
  /** The restrictions that nobody has answered for it, and those that will reach later surveys. */
  restrictions: Restriction[];
  isAwaitingPurge: boolean;
  /** How its READMEs differ from those that were approved. */
  newWording: Passage[];
};

export async function reviewVersion(
  db: Tx,
  destination: string,
  which: { name: string } | { id: string },
): Promise<VersionReview | null> {
  const id = "id" in which ? which.id : (await findVersion(db, which.name))?.version.id;
  const detail = await db.version.findUnique({
    where: { id: id ?? "" },
    select: {
      surveyId: true,
      rule: true,
      readmes: true,
      approvedReadmes: true,
      files: true,
      changeNote: true,
      current: { select: { warnings: true, waivers: true } },
    },
  });
  if (!detail) return null;

  const { surveys, slots } = await loadYears(db, { id: detail.surveyId });
  const survey = surveys.find((one) => one.id === detail.surveyId);
  const version = survey?.versions.find((one) => one.id === id);
  const slot = slots.find((one) => one.id === survey?.slotId);
  if (!survey || !version || !slot) return null;

  const previous = survey.versions.find((other) => newestFirst(version, other) < 0);
  const isRepeated =
    previous &&
    detail.changeNote &&
    (await db.version.count({ where: { id: previous.id, changeNote: detail.changeNote } }));
  const profile = version.current && (await loadProfile(db, version.current));
  const blocking = {
    "Official Use": objections(survey, version, "Official Use"),
    Confidential: objections(survey, version, "Confidential"),
  };
  const unanswered = unansweredRestrictions(survey, version);
  const readmes = storedReadmes.parse(detail.readmes);
  const exposed = await db.publication.findFirst({
    where: { ...EXPOSED, versionId: version.id },
    select: { id: true },
  });
  const unknown = isApproved(version.current) ? version.current.unknownColumns : [];

  return {
    ...standingOf(survey, version),
    survey,
    version,
    slot,
    country: (await readCountryNames(db))(survey.country),
    shown: asShown({ survey, version }),
    objections: blocking,
    remarks: [
      ...version.warnings.filter((warning) => !blocking.Confidential.includes(warning)),
      ...storedWarnings.parse(detail.current?.warnings ?? []),
      ...(unknown.length > 0
        ? [{ code: "unknown-columns", message: `Not in the dictionary, so not stacked: ${unknown.join(", ")}.` }]
        : []),
    ],
    rule: detail.rule,
    readmes,
    changeNote: detail.changeNote,
    noteRepeats: isRepeated ? previous.name : null,
    files: storedFiles.parse(detail.files),
    profile,
    checks: describeChecks(profile?.checks ?? [], detail.current?.waivers ?? []),
    stackEntries: await db.stackEntry.findMany({
      where: { revisionId: { in: version.revisions.map((revision) => revision.id) } },
    }),
    publications: await db.publication.findMany({
      where: { versionId: version.id, destination },
      orderBy: { id: "desc" },
    }),
    liveId: (await currentStudies(db, [{ survey, version }], destination)).get(version.id) ?? null,
    exposedId: exposed?.id ?? null,
    restrictions: survey.restrictions.filter((one) => unanswered.includes(one) || (isInForce(one) && !one.surveyId)),
    isAwaitingPurge: (await surveysToPurge(db, await awaitingPurge(db))).some(({ surveyId }) => surveyId === survey.id),
    newWording: version.hasNewWording ? compareWording(storedReadmes.parse(detail.approvedReadmes), readmes) : [],
  };
}

export type Comparison = ReturnType<typeof compareProfiles> & {
  against: string;
  why: string;
  before: Profile;
  /** Only then may its figures be called what this version's were. A chosen version is never taken for earlier. */
  isEarlier: boolean;
};

type Counterpart = { name: string; revision: Pick<RevisionState, "id" | "rows">; why: string; isEarlier: boolean };

/** Against any named version. By default, against what is stacked now, or else whatever came before. */
export async function compareVersion(db: Tx, review: VersionReview, againstName = ""): Promise<Comparison | null> {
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

async function byDefault(db: Tx, { survey, version, slot }: VersionReview): Promise<Counterpart | null> {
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
    return { name: previous.name, revision: previous.current, why: "the version before", isEarlier: true };

  const { country, name, quarter, year } = survey;
  const lastYear = await db.version.findFirst({
    where: { survey: { country, name, quarter, year: { lt: year } }, currentId: { not: null } },
    orderBy: [{ survey: { year: "desc" } }, { master: "desc" }, { adaptation: "desc" }],
    select: { name: true, current: { select: { id: true, rows: true } } },
  });
  return lastYear?.current
    ? { name: lastYear.name, revision: lastYear.current, why: "the survey before", isEarlier: true }
    : null;
}

/** The versions that are offered for comparison: the newest of each survey in the series. Any name can be typed. */
export async function comparableVersions(db: Tx, { survey, version }: VersionReview): Promise<string[]> {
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
