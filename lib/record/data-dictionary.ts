import { z } from "zod";
import type { Classification } from "@/lib/text/classification";

const figure = z.number().nullable();
const category = z.object({ value: z.string(), label: z.string().nullable(), count: figure });
const statistics = z.object({ valid: z.number(), missing: z.number(), min: figure, max: figure, mean: figure });

const describedVariable = z.object({
  name: z.string(),
  /** The catalog refuses a variable without one. */
  label: z.string(),
  type: z.enum(["numeric", "character"]),
  categories: z.array(category),
  statistics: statistics.nullable(),
});

/** What a study's page says of its data. A Confidential one has no counts and no statistics. */
export const dataDictionary = z.object({ name: z.string(), rows: z.number(), variables: z.array(describedVariable) });

export type Category = z.infer<typeof category>;
export type Statistics = z.infer<typeof statistics>;
export type DescribedVariable = z.infer<typeof describedVariable>;
export type DataDictionary = z.infer<typeof dataDictionary>;

/** The text that is signed. Every dictionary passes through here, so that no Confidential one carries a figure. */
export function dictionaryText(dictionary: DataDictionary, classification: Classification): string {
  if (classification === "Official Use") return JSON.stringify(dictionary);
  const variables = dictionary.variables.map(({ name, label, type, categories }) => ({
    name,
    label,
    type,
    // A value with no label is listed only because somebody gave it.
    categories: categories.filter((one) => one.label !== null).map((one) => ({ ...one, count: null })),
    statistics: null,
  }));
  return JSON.stringify({ ...dictionary, variables });
}
