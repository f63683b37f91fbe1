import { randomUUID } from "node:crypto";
import { CuratorError, explain } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { signedIn, type Visit } from "./visit";

/** With `isTemporary`, the same call may work later. */
export type Answer<Value> = { ok: true; value: Value } | { ok: false; message: string; isTemporary?: true };

/** Every action is a public endpoint, so each checks its own caller here. Commands then check the role. */
export async function answer<Value>(work: (visit: Visit) => Promise<Value>): Promise<Answer<Value>> {
  const visit = await signedIn();
  if (!visit)
    return { ok: false, message: "You are no longer signed in. Nothing was saved. Sign in again.", isTemporary: true };
  try {
    return { ok: true, value: await work(visit) };
  } catch (error) {
    if (error instanceof CuratorError) return { ok: false, message: explain(error) };
    const reference = randomUUID().slice(0, 8);
    log.error({ err: error, reference }, "An action failed");
    return {
      ok: false,
      message: `Something went wrong. Reload to see whether it was saved. Its reference in the server's log is ${reference}.`,
    };
  }
}
