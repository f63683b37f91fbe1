import { Refusal, refusalWith, Reply, SUCCESS } from "@/tests/stand-ins/microdata/reply";
import { now, sqlTime, without } from "@/tests/stand-ins/microdata/values";
import type { Editor, EditorRoutes } from "./state";
import { isActive, type Job } from "./worker";

const stale_config = { stale_pending_hours: 48, expire_pending_hours: 168, stuck_processing_hours: 2 };

const jobRow = (job: Job) => ({
  uuid: job.uuid,
  job_type: job.type,
  job_hash: job.hash,
  status: job.status,
  priority: "0",
  user_id: String(job.user),
  payload: job.payload,
  result: job.result,
  error_message: job.error,
  attempts: String(job.attempts),
  max_attempts: String(job.maxAttempts),
  created_at: sqlTime(job.created),
  started_at: job.started && sqlTime(job.started),
  completed_at: job.ended && sqlTime(job.ended),
  worker_id: job.status === "processing" || job.status === "completed" ? `worker-1-${job.created}` : null,
});

const staleness = ({ isStale }: Job) => ({
  is_stale: isStale,
  stale_reason: isStale ? "Pending longer than expected" : null,
  stale_level: isStale ? "warning" : null,
});

/** "Success" here says only that the job is in the queue. */
export const queued = (job: Job, more: object = {}) =>
  Reply.json(201, { ...SUCCESS, message: "Job created successfully", uuid: job.uuid, job: jobRow(job), ...more });

function find({ worker }: Editor, user: number, uuid: string) {
  const job = worker.jobs.find((other) => other.uuid === uuid);
  if (!job) throw refusalWith(404, { status: "failed", message: "Job not found" });
  if (job.user !== user) throw refusalWith(403, { status: "failed", message: "Access denied" });
  return job;
}

function list(editor: Editor, user: number, query: URLSearchParams) {
  const fits = (name: string, value: unknown) => !query.has(name) || query.get(name) === String(value);
  const all = editor.worker.jobs
    .filter((job) => job.user === user && fits("project_id", job.payload.project_id) && fits("job_type", job.type))
    .filter((job) => (query.get("active") === "1" ? isActive(job) : fits("status", job.status)))
    .reverse();
  const limit = Math.min(100, Number(query.get("limit") ?? 50));
  const jobs = all.slice(0, limit).map((job) => ({
    ...without(jobRow(job), "job_hash payload result error_message"),
    job_status_link: `${editor.url}/index.php/api/jobs/${job.uuid}`,
    ...staleness(job),
  }));
  return { ...SUCCESS, total: all.length, found: jobs.length, limit, offset: 0, jobs, stale_config };
}

/** Answers with things as they stand, then lets the worker take a step. So a poller sees every status. */
async function poll<T>({ worker }: Editor, look: () => T) {
  const seen = look();
  if (!worker.isPaused) await worker.step();
  return seen;
}

export const jobRoutes = (editor: Editor): EditorRoutes => ({
  "GET api/jobs/worker_status": () => Reply.json(403, { status: "failed", message: "ACCESS-DENIED" }),
  "GET api/jobs": ({ user, query }) => poll(editor, () => list(editor, user, query)),

  "GET api/jobs/:uuid": ({ user }, uuid) =>
    poll(editor, () => {
      const job = find(editor, user, uuid);
      return { ...SUCCESS, job: { ...jobRow(job), ...staleness(job) }, worker_status: null, stale_config };
    }),

  "POST api/jobs/:uuid/cancel"({ user }, uuid) {
    const job = find(editor, user, uuid);
    if (!isActive(job)) throw new Refusal(`Cannot cancel job with status '${job.status}'`);
    if (job.status === "held") throw new Refusal("Job could not be cancelled (it may have already finished)");
    Object.assign(job, { status: "cancelled", error: "Cancelled by user", ended: now() });
    return { ...SUCCESS, message: "Job cancelled successfully", uuid, fastapi_cancel: null };
  },
});
