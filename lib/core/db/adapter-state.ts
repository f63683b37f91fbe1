import { AsyncLocalStorage } from "node:async_hooks";
import type { AdapterState } from "@/lib/core/adapter-state";
import type { Db, Tx } from "./client";

export const openAdapterState = (db: Tx, owner: string): AdapterState => ({
  async read(key) {
    const note = await db.note.findUnique({ where: { owner_key: { owner, key } } });
    return note && (JSON.parse(note.value) as unknown);
  },
  async write(key, content) {
    if (content === null) return void (await db.note.deleteMany({ where: { owner, key } }));
    const value = JSON.stringify(content);
    const where = { owner_key: { owner, key } };
    await db.note.upsert({ where, create: { owner, key, value }, update: { value }, select: { key: true } });
  },
});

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
