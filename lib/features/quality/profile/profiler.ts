import { Threads } from "@/lib/base/threads";
import type { Profile } from "@/lib/core/surveys/profile";
import type { About } from "@/lib/features/quality/checks/survey";
import type { Tasks } from "./thread";

export type Profiler = {
  profile(localPath: string, about: About): Promise<Profile>;
  /** Stops the threads, and fails whatever they were profiling. */
  close(): Promise<void>;
};

const MAX_THREADS = 2;

export function openProfiler(): Profiler {
  const threads = new Threads<Tasks>("#profile-thread", MAX_THREADS);
  return { profile: (localPath, about) => threads.run("profile", { localPath, about }), close: () => threads.close() };
}
