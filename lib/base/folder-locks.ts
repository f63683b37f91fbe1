import { closeSync, existsSync, openSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "fs-native-extensions";

/** Files in a data folder. The system drops a lock when the last process that has it ends, however it ends. */
export const LOCKS = { folder: "lock", server: "server.lock" };

export function isLocked(dataDir: string, lock: keyof typeof LOCKS): boolean {
  const path = join(dataDir, LOCKS[lock]);
  if (!existsSync(path)) return false;
  const probe = openSync(path, "r");
  try {
    return !tryLock(probe, { shared: true });
  } finally {
    closeSync(probe);
  }
}
