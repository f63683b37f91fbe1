import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import type { Change } from "./db/change";
import type { Db } from "./db/client";
import { requireRole, type Actor, type Role } from "./roles";
import type { Destination } from "./settings/destination";

/** What commands and views need to know of this installation. */
export type Curator = { db: Db; destination: Destination; secondPerson: boolean };

/** One act of a person. Pages and the command line both go through `perform`. */
export type Command<Input extends z.ZodType, Result> = {
  role: Role;
  input: Input;
  apply(change: Change, input: z.output<Input>, curator: Omit<Curator, "db">): Promise<Result>;
};

export const defineCommand = <Input extends z.ZodType, Result>(
  command: Command<Input, Result>,
): Command<Input, Result> => command;

export function admit<Input extends z.ZodType>(
  actor: Actor,
  command: Command<Input, unknown>,
  input: unknown,
): z.output<Input> {
  requireRole(actor, command.role);
  const parsed = command.input.safeParse(input);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw refusal("BAD_INPUT", `${issue?.message.replace(/\.?$/, ".")} Nothing was saved.`, "Correct it and try again.");
}

const MAX_REASON_LENGTH = 2000;

const reasonText = z
  .string()
  .trim()
  .max(MAX_REASON_LENGTH, `A reason can have at most ${MAX_REASON_LENGTH} characters.`)
  .refine((text) => !text.includes("\0"), "A reason cannot contain a null character.");

export const requiredReason = reasonText.min(1, "This needs a reason.");
export const optionalReason = reasonText.nullish().transform((text) => text || null);

/** A path in the library, or a text made from one. Unlike our own names, it may hold any character that a file's can. */
export const libraryText = z
  .string()
  .regex(/^[^\0\p{Cs}]{1,1000}$/u, "A path is missing, or is not a path in the library.");
export const rowId = z.int32().positive();

export const identifier = z
  .string()
  .regex(/^\P{C}{1,400}$/u, "A name is missing, or is not one that GLD Curator uses.");

/** Ten times the whole library. */
export const manyOf = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> =>
  z.array(item).max(25_000, "At most 25,000 can be chosen at once.");
