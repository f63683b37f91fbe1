import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { CuratorError, refusal } from "@/lib/base/errors";
import { formatDuration } from "@/lib/base/format";
import { quotable, success, unless, valuesOf } from "./api";
import type { Visit } from "./visit";

const FIRST_PAUSE_MS = 10;
const LONGEST_PAUSE_MS = 3000;

const job = z.object({
  status: z.enum(["pending", "held", "processing", "completed", "failed", "cancelled"]),
  started_at: z.string().nullable(),
  error_message: z.string().nullable(),
  result: z.unknown(),
});
type Job = z.infer<typeof job>;

const sentFile = z.object({ resource_upload: z.object({ uploaded_file_name: z.string() }).optional() });
const publishResult = z.object({
  errors: valuesOf(z.string()),
  results: z.object({
    metadata: z
      .object({
        _published_via: z.string().optional(),
        dataset: z.object({ dirpath: z.string().nullish() }).optional(),
      })
      .optional(),
    resources: z.array(sentFile).default([]),
  }),
});

export type Order = {
  live: boolean;
  policy: string;
  /** Distinguishes this content from any other that the study has had. */
  edition: string;
  /** With these, the project's resources go too, and NADA must confirm each. */
  fileNames?: string[];
};

/**
 * Has the Editor send the project to NADA, and waits. No other job may be active, or it is taken for this one.
 * Gives the folder in which NADA says that it keeps the files.
 */
export async function runPublishJob(visit: Visit, project: number, order: Order): Promise<string | null> {
  const { editor, settings, idno } = visit;
  const { uuid } = await editor.post("jobs/publish_to_nada", z.object({ uuid: z.string() }), {
    project_id: project,
    catalog_connection_id: settings.connectionId,
    publish_metadata: true,
    publish_thumbnail: false,
    publish_resources: order.fileNames !== undefined,
    // Retrying is ours to do, after a fresh look at the decisions.
    max_attempts: 1,
    options: {
      overwrite: "yes",
      published: order.live ? 1 : 0,
      access_policy: order.policy,
      repositoryid: settings.nadaCollection,
      // NADA writes its DDI export once and serves it to anyone ever after, old frequencies included.
      metafile: `${idno}_${order.edition.slice(0, 12)}.xml`,
    },
  });
  try {
    await visit.note({ job: { uuid, drafts: order.fileNames ? order.edition : null } });
    const ended = await awaitJob(visit, uuid);
    const fault = faultOf(visit, ended, order);
    await visit.note({ job: null, ...arrivalOf(ended), ...(order.fileNames && !fault && { drafted: order.edition }) });
    if (fault) throw fault;
    return publishResult.parse(ended?.result).results.metadata?.dataset?.dirpath ?? null;
  } catch (error) {
    // Left in the queue, it could put the study live days after the publish attempt was abandoned.
    if (order.live) await cancelIfWaiting(visit, uuid).catch(() => undefined);
    throw error;
  }
}

/** Awaits the job that an earlier run queued for this very draft, so that its files are not sent twice. */
export async function adoptDraftJob(visit: Visit, draft: Order): Promise<void> {
  const earlier = visit.notes.job;
  if (earlier?.drafts !== draft.edition) return;
  const ended = await awaitJob(visit, earlier.uuid);
  await visit.note({ job: null, ...arrivalOf(ended), drafted: faultOf(visit, ended, draft) ? null : draft.edition });
}

/** After a job that completed, the study in NADA is ours, whatever it looks like. */
const arrivalOf = (ended: Job | null): { unconfirmed?: [] } =>
  ended?.status === "completed" ? { unconfirmed: [] } : {};

const activeJobs = z.object({ jobs: z.array(z.object({ uuid: z.string(), status: z.string() })) });

/** Cancels the project's queued jobs and awaits its running ones. Only an administrator can end those it returns. */
export async function stopJobs(visit: Visit, project: number): Promise<{ held: string[] }> {
  const { jobs } = await visit.editor.get(`jobs?project_id=${project}&active=1`, activeJobs);
  const held = jobs.filter(({ status }) => status === "held").map(({ uuid }) => uuid);
  const known = new Set([...(visit.notes.job ? [visit.notes.job.uuid] : []), ...jobs.map(({ uuid }) => uuid)]);
  for (const uuid of [...known].filter((uuid) => !held.includes(uuid))) {
    await visit.note({ job: { uuid, drafts: null } });
    await cancelIfWaiting(visit, uuid);
    await visit.note({ job: null, ...arrivalOf(await awaitJob(visit, uuid)) });
  }
  return { held };
}

/** For a project that stays, since a held job would send it once the administrator lets it run. */
export async function stopEveryJob(visit: Visit, project: number): Promise<void> {
  const [held] = (await stopJobs(visit, project)).held;
  if (held === undefined) return;
  throw refusal(
    "CATALOG_JOB_HELD",
    `The Editor's administrator is holding the job ${held} of this study.`,
    "Ask for it to be cancelled, then try again.",
  );
}

/** Null when an administrator has cleared it away. */
const readJob = async ({ editor }: Visit, uuid: string): Promise<Job | null> =>
  (await unless(/Job not found/, editor.get(`jobs/${uuid}`, z.object({ job }))))?.job ?? null;

/** Cancelling does not stop a job that has started. It only hides that the job is running. */
async function cancelIfWaiting(visit: Visit, uuid: string): Promise<void> {
  if ((await readJob(visit, uuid))?.status !== "pending") return;
  await unless(/Cannot cancel|could not be cancelled/, visit.editor.post(`jobs/${uuid}/cancel`, success));
}

const isOver = ({ status, started_at }: Job): boolean =>
  status === "completed" || status === "failed" || (status === "cancelled" && started_at === null);

async function awaitJob(visit: Visit, uuid: string): Promise<Job | null> {
  const { jobDeadlineMs } = visit.settings;
  const deadline = performance.now() + jobDeadlineMs;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
    await visit.errand.assertLease();
    const seen = await readJob(visit, uuid);
    if (!seen || isOver(seen)) return seen;
    if (performance.now() < deadline) await sleep(pause);
    // One that was cancelled as it started turns `completed` if it succeeds, and says nothing if it fails.
    else if (seen.status === "cancelled") return seen;
    else throw tooSlow(uuid, seen, jobDeadlineMs);
  }
}

const tooSlow = (uuid: string, { status }: Job, deadlineMs: number): CuratorError =>
  new CuratorError("CATALOG_JOB_TOO_SLOW", {
    message: `The Editor's job ${uuid} is still ${status} after ${formatDuration(deadlineMs)}.`,
    nextStep:
      status === "processing"
        ? "Try again to wait longer, or raise GLD_EDITOR_JOB_MINUTES."
        : "Ask the Editor's administrator whether its worker is running, then try again.",
    transient: true,
  });

/** `completed` says only that the record got through somehow. */
function faultOf({ settings }: Visit, ended: Job | null, { fileNames = [] }: Order): CuratorError | null {
  const failed = (words: string): CuratorError =>
    refusal(
      "CATALOG_JOB_FAILED",
      `The Editor could not send the study to NADA: "${quotable(words, settings.key)}".`,
      "Show this to the catalog's administrator, then try again. A file may be over NADA's upload limit.",
    );
  if (ended?.status !== "completed") return failed(ended?.error_message ?? "The job is gone");

  const result = publishResult.safeParse(ended.result).data;
  if (!result) return failed("The job left no result");
  if (result.results.metadata?._published_via === "import_ddi") {
    return refusal(
      "CATALOG_TOOK_DDI",
      "NADA refused the study as JSON, and the Editor sent it as DDI, which loses part of the record.",
      "Ask NADA's administrator why it was refused, then try again.",
    );
  }
  if (result.errors.length > 0) return failed(result.errors.join(" "));
  const stored = result.results.resources.map(({ resource_upload }) => resource_upload?.uploaded_file_name);
  const lost = fileNames.find((name) => !stored.includes(name));
  return lost === undefined ? null : failed(`NADA did not confirm ${lost}`);
}
