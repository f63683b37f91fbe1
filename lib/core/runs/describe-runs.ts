import type { Tx } from "@/lib/core/db/client";
import { isReleaseName } from "@/lib/core/names/release-name";
import { Prisma, type Run } from "@/lib/generated/prisma/client";
import { jobRequest, jobTitle } from "./queue";
import { runSteps, type RunStep } from "./runs";

export type RunRow = Omit<Run, "steps"> & { title: string; studyName: string | null; steps: RunStep[] };

export async function describe(db: Tx, runs: Run[]): Promise<RunRow[]> {
  const versions = await db.version.findMany({
    where: { id: { in: runs.map((run) => run.subject) } },
    select: { id: true, name: true },
  });
  return runs.map((run) => ({
    ...run,
    title: jobTitle(jobRequest.parse(run)),
    studyName: versions.find(({ id }) => id === run.subject)?.name ?? (isReleaseName(run.subject) ? run.subject : null),
    steps: runSteps.parse(run.steps),
  }));
}

export async function latestRun(db: Tx, where: Prisma.RunWhereInput): Promise<RunRow | null> {
  const [run] = await describe(db, await db.run.findMany({ where, orderBy: { id: "desc" }, take: 1 }));
  return run ?? null;
}
