import { z } from "zod";
import type { Classification } from "@/lib/terms/classification";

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

/** What a study's page says of its data. A Confidential one has only names, labels and types. */
export const dataDictionary = z.object({ name: z.string(), rows: z.number(), variables: z.array(describedVariable) });

export type Category = z.infer<typeof category>;
export type Statistics = z.infer<typeof statistics>;
export type DescribedVariable = z.infer<typeof describedVariable>;
export type DataDictionary = z.infer<typeof dataDictionary>;

/** The text that is signed. Every dictionary passes through here, so that no Confidential one carries a figure. */
export function dictionaryText(dictionary: DataDictionary, classification: Classification): string {
  if (classification === "Official Use") return JSON.stringify(dictionary);
  // Categories are the values that somebody gave, so even their list tells something.
  const variables = dictionary.variables.map(({ name, label, type }) => ({
    name,
    label,
    type,
    categories: [],
    statistics: null,
  }));
  return JSON.stringify({ ...dictionary, variables });
}
