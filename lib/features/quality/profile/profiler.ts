import { Threads } from "@/lib/base/threads";
import type { Profiler } from "@/lib/features/job";
import type { Tasks } from "./thread";

const MAX_THREADS = 2;

export function openProfiler(): Profiler {
  const threads = new Threads<Tasks>("#profile-thread", MAX_THREADS);
  // A comparison can take minutes, and the daily job must not wait for it.
  const comparing = new Threads<Tasks>("#profile-thread", 1);
  return {
    profile: (localPath, about) => threads.run("profile", { localPath, about }),
    compare: (files) => comparing.run("compare", files),
    close: async () => void (await Promise.all([threads.close(), comparing.close()])),
  };
}
