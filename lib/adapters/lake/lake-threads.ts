import { Threads } from "@/lib/base/threads";
import type { Tasks } from "./tasks";

/** Each conversion can take some 200 MB. Whole files run side by side: splitting one over threads gains little. */
const MAX_THREADS = 4;

export const lakeThreads = (): Threads<Tasks> => new Threads<Tasks>("#lake-thread", MAX_THREADS);
