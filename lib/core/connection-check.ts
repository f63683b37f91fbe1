import { z } from "zod";

export const connections = ["Database", "Worker", "Library", "Lake", "Catalog", "Sign-in", "Teams", "GitHub"] as const;
export type Connection = (typeof connections)[number];

/** A line of `doctor` and of the Status page. Unlike a finding, it may say that nothing was tried. */
export const check = z.object({
  connection: z.enum(connections),
  title: z.string(),
  result: z.enum(["passed", "failed", "not checked", "not used"]),
  detail: z.string(),
});
export type Check = z.infer<typeof check>;
