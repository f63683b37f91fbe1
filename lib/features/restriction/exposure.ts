import type { Prisma } from "@/lib/generated/prisma/client";

// What a restriction does to publications: one that was sent with the data is exposed, and must be withdrawn.

/** Sent to a catalog, whether or not that succeeded, and not known to be gone from it. */
export const MAY_BE_IN_CATALOG = {
  sentAt: { not: null },
  status: { notIn: ["WITHDRAWN", "REPLACED"] },
} satisfies Prisma.PublicationWhereInput;

/** A line of a manifest whose rows are closed, or may be where an adopted release does not name the file. */
export const EXPOSED_ENTRY: Prisma.ReleaseEntryWhereInput = {
  OR: [{ revision: { isClosed: true } }, { revisionId: null, survey: { versions: { some: { isClosed: true } } } }],
};

export const OF_WITHHELD_SURVEY = { survey: { withheldReason: { not: null } } };

/** Sent as Official Use while some of its data is closed, or sent at all while some of it is withheld. */
export const EXPOSED = {
  ...MAY_BE_IN_CATALOG,
  OR: [
    { classification: "Official Use", revision: { isClosed: true } },
    { classification: "Official Use", revisionId: null, version: { isClosed: true } },
    { classification: "Official Use", release: { entries: { some: EXPOSED_ENTRY } } },
    { version: OF_WITHHELD_SURVEY },
    { release: { entries: { some: OF_WITHHELD_SURVEY } } },
  ],
} satisfies Prisma.PublicationWhereInput;

/** Publications of these surveys' versions, and releases that hold any of them. */
export const holdingSurveys = (ids: string[]): Prisma.PublicationWhereInput => ({
  OR: [{ version: { surveyId: { in: ids } } }, { release: { entries: { some: { surveyId: { in: ids } } } } }],
});
