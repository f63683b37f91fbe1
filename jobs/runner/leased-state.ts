import { AsyncLocalStorage } from "node:async_hooks";
import type { AdapterState } from "@/lib/core/adapter-state";
import { openAdapterState } from "@/lib/core/db/adapter-state";
import type { Db } from "@/lib/core/db/client";

// Adapters outlive runs and serve several at once, so the lease travels with the call.
const leases = new AsyncLocalStorage<() => Promise<void>>();

export const underLease = <Result>(assertLease: () => Promise<void>, work: () => Promise<Result>): Promise<Result> =>
  leases.run(assertLease, work);

/** A run that has lost its lease cannot write over its successor's notes, nor start a call that is noted first. */
export function leasedState(db: Db, owner: string): AdapterState {
  const adapterState = openAdapterState(db, owner);
  return {
    read: adapterState.read,
    async write(key, content) {
      await leases.getStore()?.();
      await adapterState.write(key, content);
    },
  };
}
