import { z } from "zod";
import { admit, type Command, type Curator } from "@/lib/core/command";
import { commitChange, type Author, type Change, type Changed } from "@/lib/core/db/change";
import type { Db } from "@/lib/core/db/client";
import type { Actor } from "@/lib/core/roles";
import { refresh } from "./refresh";

/** One transaction. It ends by refreshing the surveys that it touched, so that no command or job has to remember to. */
export const makeChange = <Result>(
  db: Db,
  author: Author,
  work: (change: Change) => Promise<Result>,
): Promise<Changed<Result>> => commitChange(db, author, work, refresh);

/** Authorizes, parses, then makes the whole change in one transaction. */
export async function perform<Input extends z.ZodType, Result>(
  curator: Curator,
  actor: Actor,
  command: Command<Input, Result>,
  input: z.input<Input>,
): Promise<Changed<Result>> {
  const parsed = admit(actor, command, input);
  return makeChange(curator.db, actor, (change) => command.apply(change, parsed, curator));
}
