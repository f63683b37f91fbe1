import type { Prisma } from "@/lib/generated/prisma/client";

/** Sent to a catalog, whether or not that succeeded, and not known to be gone from it. */
export const MAY_BE_IN_CATALOG = {
  sentAt: { not: null },
  status: { notIn: ["WITHDRAWN", "REPLACED"] },
} satisfies Prisma.PublicationWhereInput;

/** Sent as Official Use, while its data now counts as Confidential. */
export const EXPOSED = {
  ...MAY_BE_IN_CATALOG,
  classification: "Official Use",
  revision: { OR: [{ restricted: true }, { classification: "Confidential" }] },
} satisfies Prisma.PublicationWhereInput;
