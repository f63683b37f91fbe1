import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { Piscina } from "piscina";
import { CuratorError, type Explanation } from "@/lib/errors/curator-error";
import type { Tasks } from "./tasks";

export type Request = { name: keyof Tasks; input: unknown };
export type Outcome = { result: unknown } | { refusal: Explanation & { code: string } };

/** Each conversion can take some 200 MB. */
const MAX_THREADS = 4;

/** Whole files run side by side: splitting one file over threads gains little. */
export class Threads {
  private pool: Piscina<Request, Outcome> | null = null;

  async run<Name extends keyof Tasks>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    this.pool ??= new Piscina({
      filename: createRequire(import.meta.url).resolve("#lake-thread"),
      minThreads: 0,
      maxThreads: Math.min(availableParallelism(), MAX_THREADS),
      // A thread that lives on keeps its compiled code, which halves the time of a small file.
      idleTimeout: 10 * 60_000,
      // Waiting on atomics stops the thread's event loop, and with it the freeing of native buffers.
      atomics: "disabled",
    });
    const outcome = await this.pool.run({ name, input });
    if ("refusal" in outcome) throw new CuratorError(outcome.refusal.code, outcome.refusal);
    return outcome.result as Awaited<ReturnType<Tasks[Name]>>;
  }

  async close(): Promise<void> {
    const { pool } = this;
    this.pool = null;
    await pool?.destroy();
  }
}
