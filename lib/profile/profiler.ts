import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { Piscina } from "piscina";
import type { About } from "@/lib/checks/survey";
import { CuratorError } from "@/lib/errors/curator-error";
import type { Profile } from "@/lib/findings/profile";
import type { Reply, Request } from "./thread";

export type Profiler = {
  profile(localPath: string, about: About): Promise<Profile>;
  /** Stops the threads, and fails whatever they were profiling. */
  close(): Promise<void>;
};

const MAX_THREADS = 2;
const IDLE_MINUTES = 10;

/** Threads start with the first file and stay warm for the next. While idle, they do not keep the process alive. */
export function openProfiler(): Profiler {
  let threads: Piscina<Request, Reply> | undefined;
  return {
    async profile(localPath, about) {
      threads ??= new Piscina({
        filename: createRequire(import.meta.url).resolve("#profile-thread"),
        minThreads: 0,
        maxThreads: Math.min(MAX_THREADS, availableParallelism()),
        idleTimeout: IDLE_MINUTES * 60_000,
        // A thread that waits on atomics never runs its event loop, and so holds on to the last file's buffers.
        atomics: "disabled",
      });
      const reply = await threads.run({ localPath, about });
      if ("profile" in reply) return reply.profile;
      throw new CuratorError(reply.code, reply);
    },

    async close() {
      const running = threads;
      threads = undefined;
      await running?.destroy();
    },
  };
}
