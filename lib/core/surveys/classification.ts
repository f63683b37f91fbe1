export const classifications = ["Official Use", "Confidential"] as const;
export type Classification = (typeof classifications)[number];

/** How a README gave its classification, or why it gave none. */
export const bases = ["field", "prose", "unfilled", "conflict", "unrecognised", "missing"] as const;
export type Basis = (typeof bases)[number];
