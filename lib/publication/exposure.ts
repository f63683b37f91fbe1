import type { Prisma } from "@/lib/generated/prisma/client";

/** Sent to a catalog, whether or not that succeeded, and not known to be gone from it. */
export const MAY_BE_IN_CATALOG = {
  sentAt: { not: null },
  status: { notIn: ["WITHDRAWN", "REPLACED"] },
} satisfies Prisma.PublicationWhereInput;

const CONFIDENTIAL: Prisma.RevisionWhereInput = { OR: [{ restricted: true }, { classification: "Confidential" }] };

/** For a version that went out with no approval on record: it has been restricted, or its README stands unanswered. */
const UNCONFIRMED: Prisma.VersionWhereInput = {
  OR: [{ restricted: true }, { readsConfidential: true, classification: null }],
};

/** A line of a manifest whose rows now count as Confidential, or may where an adopted release does not name the file. */
export const EXPOSED_ENTRY: Prisma.ReleaseEntryWhereInput = {
  OR: [
    { revision: CONFIDENTIAL },
    {
      revisionId: null,
      survey: {
        OR: [
          { restricted: true },
          { versions: { some: { OR: [UNCONFIRMED, { revisions: { some: CONFIDENTIAL } }] } } },
        ],
      },
    },
  ],
};

/** Sent as Official Use, while some of its data now counts as Confidential. */
export const EXPOSED = {
  ...MAY_BE_IN_CATALOG,
  classification: "Official Use",
  OR: [
    { revision: CONFIDENTIAL },
    { isAdopted: true, version: { OR: [UNCONFIRMED, { survey: { restricted: true } }] } },
    { isAdopted: true, revisionId: null, version: { revisions: { some: CONFIDENTIAL } } },
    { release: { entries: { some: EXPOSED_ENTRY } } },
  ],
} satisfies Prisma.PublicationWhereInput;

/** Publications of these surveys' versions, and releases that hold any of them. */
export const holdingSurveys = (ids: string[]): Prisma.PublicationWhereInput => ({
  OR: [{ version: { surveyId: { in: ids } } }, { release: { entries: { some: { surveyId: { in: ids } } } } }],
});
