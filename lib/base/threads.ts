import { createRequire } from "node:module";
import { availableParallelism, totalmem } from "node:os";
import { Piscina } from "piscina";
import { CuratorError } from "./errors";
import type { Outcome, Request, TaskList } from "./serve-tasks";

/** What the database, the pages and the worker itself need, and what a thread needs for 5 million rows. */
const [SHARED_BYTES, THREAD_BYTES] = [1 << 30, 400 << 20];

/** One for each core, where the memory of the machine or of its container allows. */
export function threadsThatFit(): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(1, Math.min(availableParallelism(), Math.floor((memory - SHARED_BYTES) / THREAD_BYTES)));
}

/** Worker threads that start with the first task. While idle, they do not keep the process alive. */
export class Threads<Tasks extends TaskList> {
  private pool: Piscina<Request, Outcome> | null = null;

  /** `entry` is one of package.json's `imports`, and names a bundle whose default export is `serveTasks(…)`. */
  constructor(
    private readonly entry: string,
    private readonly most: number,
  ) {}

  async run<Name extends keyof Tasks & string>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    this.pool ??= new Piscina({
      filename: createRequire(import.meta.url).resolve(this.entry),
      minThreads: 0,
      maxThreads: this.most,
      // A thread that lives on keeps its compiled code, which halves the time of a small file.
      idleTimeout: 10 * 60_000,
      // Waiting on atomics stops the thread's event loop, and with it the freeing of native buffers.
      atomics: "disabled",
      // Rows pass through large buffers, which are freed only when the young objects are collected.
      resourceLimits: { maxYoungGenerationSizeMb: 24 },
      // Pages come first when the processors are all busy.
      niceIncrement: process.platform === "linux" ? 15 : 0,
    });
    const outcome = await this.pool.run({ name, input });
    if ("refusal" in outcome) throw new CuratorError(outcome.refusal.code, outcome.refusal);
    if ("error" in outcome) throw Object.assign(outcome.error, { code: outcome.code });
    return outcome.result as Awaited<ReturnType<Tasks[Name]>>;
  }

  /** Fails whatever is still running. */
  async close(): Promise<void> {
    const { pool } = this;
    this.pool = null;
    await pool?.destroy();
  }
}
