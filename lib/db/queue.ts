import { z } from "zod";
import { isReleaseName } from "@/lib/record/release-name";
import { stacks, stackTitles } from "@/lib/rules/stack-content";
import type { Tx } from "./client";

/** A job brings its subject up to the current decisions, so the subject is all that it needs to be told. */
export const jobRequest = z.discriminatedUnion("job", [
  z.object({ job: z.literal("sync"), subject: z.literal("library") }),
  z.object({ job: z.literal("stack"), subject: z.enum(stacks) }),
  z.object({ job: z.literal("summary"), subject: z.literal("lake") }),
  z.object({ job: z.literal("documentation"), subject: z.literal("github") }),
  // A version's id.
  z.object({ job: z.literal("draft"), subject: z.string() }),
  z.object({ job: z.literal("release"), subject: z.enum(stacks) }),
  // A version's id, or a release's name.
  z.object({ job: z.literal("publish"), subject: z.string() }),
  z.object({ job: z.literal("withdraw"), subject: z.string() }),
  z.object({ job: z.literal("check"), subject: z.literal("catalog") }),
  z.object({ job: z.literal("monthly"), subject: z.enum(["surveys", "releases"]) }),
  z.object({ job: z.literal("notify"), subject: z.literal("teams") }),
  z.object({ job: z.literal("restore"), subject: z.literal("database") }),
  // With "teams" it also posts a test message.
  z.object({ job: z.literal("status"), subject: z.enum(["connections", "teams"]) }),
]);
export type JobRequest = z.infer<typeof jobRequest>;

export const SYNC: JobRequest = { job: "sync", subject: "library" };
export const SUMMARY: JobRequest = { job: "summary", subject: "lake" };
export const DOCUMENTATION: JobRequest = { job: "documentation", subject: "github" };
export const NOTIFY: JobRequest = { job: "notify", subject: "teams" };

export const jobTitles: Record<JobRequest["job"], string> = {
  sync: "Daily job",
  stack: "Stack job",
  summary: "Summary tables job",
  documentation: "Documentation links job",
  draft: "Draft job",
  release: "Release job",
  publish: "Sending job",
  withdraw: "Withdrawal job",
  check: "Catalog check",
  monthly: "Monthly job",
  notify: "Teams notice",
  status: "Connection check",
  restore: "Restore",
};

/**
 * Each queue is worked separately, so that a purge or a withdrawal waits for nothing else, and no survey waits for a
 * release, which can take hours.
 */
export function queueOf({ job, subject }: JobRequest): string {
  if (job === "stack") return `stack-${subject}`;
  return job === "publish" && isReleaseName(subject) ? "publish-release" : job;
}

/** Queues a run, or joins the one that is already waiting for the same subject. */
export async function requestRun(tx: Tx, request: JobRequest, requestedBy: string, now: Date): Promise<number> {
  const waiting = await tx.run.findFirst({ where: { ...request, status: "QUEUED" } });
  const run = waiting
    ? await tx.run.update({ where: { id: waiting.id }, data: { notBefore: now, requests: { increment: 1 } } })
    : await tx.run.create({ data: { ...request, requestedBy, requestedAt: now, notBefore: now, followUps: [] } });
  return run.id;
}

/** A job's name in lists and in the audit trail. */
export function jobTitle({ job, subject }: JobRequest): string {
  if (job === "stack") return `${stackTitles[subject]} job`;
  if (job === "release") return `${stackTitles[subject]} release job`;
  return job === "monthly" ? `Monthly ${subject} job` : jobTitles[job];
}
