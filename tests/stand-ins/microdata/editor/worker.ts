import { randomUUID } from "node:crypto";
import { Refusal } from "@/tests/stand-ins/microdata/reply";
import { digest, now } from "@/tests/stand-ins/microdata/values";

export type Job = {
  uuid: string;
  type: string;
  hash: string;
  user: number;
  payload;
  status: "pending" | "held" | "processing" | "completed" | "failed" | "cancelled";
  result: unknown;
  error: string | null;
  attempts: number;
  maxAttempts: number;
  isStale: boolean;
  created: number;
  started: number | null;
  ended: number | null;
  work: () => unknown;
};

type Order = Pick<Job, "type" | "user" | "payload" | "maxAttempts" | "work"> & {
  /** What makes two jobs the same one. */
  identity: unknown[];
};

export const isActive = ({ status }: Job) => ["pending", "held", "processing"].includes(status);

/** The Editor's one worker. It has no clock: each look at the jobs moves it on by a step. */
export class Worker {
  readonly jobs: Job[] = [];
  isPaused = false;
  private current: Job | undefined;
  private steps: Promise<unknown> = Promise.resolve();

  /** While the same job is active, that one is returned and the new payload is dropped. */
  enqueue({ identity, ...order }: Order): Job {
    const hash = digest("sha256", JSON.stringify([order.type, ...identity]));
    const active = this.jobs.find((job) => job.hash === hash && isActive(job));
    if (active) return active;
    const job: Job = {
      ...{ ...order, uuid: randomUUID(), hash, status: "pending", result: null, error: null, attempts: 0 },
      ...{ isStale: false, created: now(), started: null, ended: null },
    };
    this.jobs.push(job);
    return job;
  }

  /** Starts the oldest pending job, or else finishes the one that it started. False if there was nothing to do. */
  step(): Promise<boolean> {
    const step = this.steps.then(() => (this.current ? this.finish(this.current) : this.start()));
    this.steps = step;
    return step;
  }

  /** Does all that a real worker would while nobody is looking, even when paused. */
  async drain() {
    while (await this.step());
  }

  private start() {
    this.current = this.jobs.find(({ status }) => status === "pending");
    if (this.current) Object.assign(this.current, { status: "processing", started: now() });
    return this.current !== undefined;
  }

  /** A job that was cancelled after it started still does its work. */
  private async finish(job: Job) {
    this.current = undefined;
    try {
      Object.assign(job, { result: await job.work(), status: "completed", error: null, ended: now() });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (job.status === "cancelled") return true;
      // The real worker counts each failure twice, and so ends at 4 attempts of 3.
      job.attempts += 2;
      job.error = error.message;
      Object.assign(job, job.attempts < job.maxAttempts ? { status: "pending" } : { status: "failed", ended: now() });
    }
    return true;
  }
}
