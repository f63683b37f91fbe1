import { z } from "zod";

export const castLosses = z.array(z.object({ column: z.string(), stackType: z.string(), values: z.number() }));

/** Values of one column that the stack cannot hold exactly, and so would hold as NULL. */
export type CastLoss = z.infer<typeof castLosses>[number];
