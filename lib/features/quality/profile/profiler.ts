import { Threads } from "@/lib/base/threads";
import type { Profiler } from "@/lib/features/job";
import type { Tasks } from "./thread";

const MAX_THREADS = 2;

export function openProfiler(): Profiler {
  const threads = new Threads<Tasks>("#profile-thread", MAX_THREADS);
  return { profile: (localPath, about) => threads.run("profile", { localPath, about }), close: () => threads.close() };
}
