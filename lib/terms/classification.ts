export const classifications = ["Official Use", "Confidential"] as const;
export type Classification = (typeof classifications)[number];
