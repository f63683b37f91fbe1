import { z } from "zod";

export const identifier = z
  .string()
  .regex(/^\P{C}{1,400}$/u, "A name is missing, or is not one that GLD Curator uses.");

/** Ten times the whole library. */
export const manyOf = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> =>
  z.array(item).max(25_000, "At most 25,000 can be chosen at once.");
