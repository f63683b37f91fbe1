import { z } from "zod";

/** An entry before it has its place in the log. */
export const newEntry = z.object({
  kind: z.enum(["restriction", "withholding", "end"]),
  country: z.string(),
  series: z.string().nullable(),
  surveyId: z.string().nullable(),
  cause: z.string(),
  by: z.string(),
  at: z.coerce.date(),
  /** The entry that an end ends, or the one that a restriction has followed to another survey with the same data. */
  follows: z.number().nullable().default(null),
});
export type NewEntry = z.infer<typeof newEntry>;
export type LogEntry = NewEntry & { id: number };

/** A restriction or a withholding, with the id of the entry that ended it. */
export type Restriction = LogEntry & { endedIn: number | null };
