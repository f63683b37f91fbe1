import { AsyncLocalStorage } from "node:async_hooks";
import type { Db } from "@/lib/core/db/client";
import { openNotebook } from "@/lib/core/db/notebook";
import type { Notebook } from "@/lib/core/notebook";

// Adapters outlive runs and serve several at once, so the lease travels with the call.
const leases = new AsyncLocalStorage<() => Promise<void>>();

export const underLease = <Result>(assertLease: () => Promise<void>, work: () => Promise<Result>): Promise<Result> =>
  leases.run(assertLease, work);

/** A run that has lost its lease cannot write over its successor's notes, nor start a call that is noted first. */
export function leasedNotebook(db: Db, owner: string): Notebook {
  const notebook = openNotebook(db, owner);
  return {
    read: notebook.read,
    async write(key, content) {
      await leases.getStore()?.();
      await notebook.write(key, content);
    },
  };
}
