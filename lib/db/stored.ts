import { z } from "zod";
import { classifications } from "@/lib/text/classification";

/** The shapes of the JSON and text columns, checked as they are read. */

export const storedClassification = z.enum(classifications);

export const storedBasis = z.enum(["field", "prose", "unfilled", "conflict", "unrecognised", "missing"]);

export const storedWarnings = z.array(z.object({ code: z.string(), message: z.string() }));

export const storedFiles = z.array(z.object({ id: z.string(), path: z.string(), size: z.number(), token: z.string() }));

export const storedReadmes = z.array(
  z.object({
    path: z.string(),
    sha256: z.string(),
    text: z.string(),
    reading: z.object({
      classification: storedClassification.nullable(),
      basis: storedBasis,
      rule: z.string(),
      marks: z.array(z.object({ start: z.number(), end: z.number(), role: z.enum(["deciding", "contrary"]) })),
    }),
  }),
);
export type Readme = z.infer<typeof storedReadmes>[number];

export const storedLosses = z.array(z.object({ column: z.string(), stackType: z.string(), values: z.number() }));

export const storedFinishedFiles = z.array(
  z.object({
    fileName: z.string(),
    title: z.string(),
    type: z.string(),
    author: z.string(),
    size: z.number(),
    sha256: z.string(),
    /** Library paths. */
    sources: z.array(z.string()),
  }),
);
export type FinishedFile = z.infer<typeof storedFinishedFiles>[number];

export const storedLeftOut = z.array(z.object({ path: z.string(), reason: z.string(), canInclude: z.boolean() }));
export type LeftOutFile = z.infer<typeof storedLeftOut>[number];

export const storedChoices = z.object({
  leaveOut: z.array(z.string()),
  include: z.array(z.string()),
  titles: z.record(z.string(), z.string()),
});

export const storedSuggestions = z.record(z.string(), z.string());
