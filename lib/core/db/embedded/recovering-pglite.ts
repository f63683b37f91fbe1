import { closeSync } from "node:fs";
import { statfs } from "node:fs/promises";
import { dirname } from "node:path";
import type { PGlite } from "@electric-sql/pglite";
import { CuratorError, diskFull } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { sessionOf, type Session } from "./bridge";
import { hostFilesOf, openDurablePglite } from "./durable-pglite";
import { errorsIn } from "./wire";

/** One new segment of the write-ahead log, and a little for the checkpoint that goes into it. */
const ROOM_TO_RECOVER = 20 * 1024 * 1024;

/**
 * PostgreSQL halts when it cannot write its log, and PGlite then loops forever on whatever it is sent next.
 * This drops a halted one and, as a server would, starts another from the log once the disk has room.
 */
export async function openRecoveringPglite(folder: string): Promise<Session & { close(): Promise<void> }> {
  async function hasRoom(): Promise<boolean> {
    const { bavail, bsize } = await statfs(dirname(folder));
    return bavail * bsize >= ROOM_TO_RECOVER;
  }
  const noRoom = (cause?: unknown): Error => diskFull(`to the database in ${folder}`, cause);

  // PGlite does not say why it failed to start.
  let running: PGlite | null = await openDurablePglite(folder).catch(async (cause: unknown) => {
    throw (await hasRoom()) ? unopened(folder, cause) : noRoom(cause);
  });

  async function restart(): Promise<PGlite> {
    if (!(await hasRoom())) throw noRoom();
    return openDurablePglite(folder);
  }

  function drop(database: PGlite): void {
    running = null;
    for (const { nfd } of hostFilesOf(database)) closeSync(nfd);
  }

  return {
    async answer(messages) {
      const database = (running ??= await restart());
      const reply = await sessionOf(database).answer(messages);
      const panic = errorsIn(reply).find(({ severity }) => severity === "PANIC");
      if (!panic) return reply;
      drop(database);
      log.error({ err: panic }, "The database stopped. It starts again by itself when its disk has free space");
      throw panic;
    },
    isInTransaction: () => running?.isInTransaction() ?? false,
    async close() {
      if (!running) return;
      // Closing writes a checkpoint, and so can halt as well. Every commit is in the log already.
      if (await hasRoom()) await running.close();
      else drop(running);
    },
  };
}

const unopened = (folder: string, cause: unknown): CuratorError =>
  new CuratorError("DATABASE_UNOPENED", {
    message: `The database in ${folder} could not be opened.`,
    nextStep:
      'Check that you may write there. If it is damaged, rename that folder and run "gld-curator restore" with a backup.',
    cause,
  });
