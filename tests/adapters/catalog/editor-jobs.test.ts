import { expect, test } from "vitest";
import { anAttempt, restricted } from "./a-study";
import { expectGone, expectLive } from "./contract";
import { catalogOn, onStandIn } from "./servers";

const IMPATIENT = { GLD_EDITOR_JOB_MINUTES: "0.0001" };
const isGoLive = ({ body }) => body?.options?.published === 1;
const isLive = async (catalog, { idno }) => (await catalog.lookUp(idno))?.isLive ?? false;

/** A run that died with its go-live job in the queue, and a worker that has stopped. */
async function diedGoingLive() {
  const scene = await onStandIn();
  const { standIn, catalog, study } = scene;
  standIn.intercept((call) => {
    if (!isGoLive(call)) return;
    standIn.worker.isPaused = true;
    return "cut-after";
  });
  await expect(catalog.publish(study, anAttempt())).rejects.toMatchObject({ code: "CATALOG_UNREACHABLE" });
  standIn.intercept(null);
  return { ...scene, job: standIn.worker.jobs.at(-1) };
}

test("with no worker the wait ends at the deadline, and a retry awaits the same job", async () => {
  const { standIn, catalog, study, adapterState } = await onStandIn();
  standIn.worker.isPaused = true;
  await expect(catalogOn(standIn, IMPATIENT, adapterState).publish(study, anAttempt())).rejects.toMatchObject({
    code: "CATALOG_JOB_TOO_SLOW",
    nextStep: expect.stringContaining("worker"),
    transient: true,
  });

  standIn.worker.isPaused = false;
  await catalog.publish(study, anAttempt());
  await expectLive(catalog, study);
  expect(standIn.worker.jobs.map(({ status }) => status)).toEqual(["completed", "completed"]);
});

test("a wait ends when the lease does", async () => {
  const { standIn, catalog, study } = await onStandIn();
  standIn.worker.isPaused = true;
  const polls = () => standIn.calls.filter(({ method, path }) => method === "GET" && path.startsWith("jobs/")).length;
  const assertLease = () => (polls() < 3 ? Promise.resolve() : Promise.reject(new Error("Lease lost")));
  await expect(catalog.publish(study, anAttempt({ assertLease }))).rejects.toThrow("Lease lost");
});

test("a go-live job that is given up is cancelled", async () => {
  const { standIn, catalog, study, adapterState } = await onStandIn();
  await expect(catalog.publish(study, anAttempt({ beforeLive: () => Promise.reject(new Error()) }))).rejects.toThrow();
  standIn.worker.isPaused = true;
  const late = catalogOn(standIn, IMPATIENT, adapterState).publish(study, anAttempt());
  await expect(late).rejects.toMatchObject({ code: "CATALOG_JOB_TOO_SLOW" });
  await standIn.worker.drain();
  expect(await isLive(catalog, study)).toBe(false);
});

test.each(["pending", "held", "processing"])("a go-live job left %s cannot undo a withdrawal", async (status) => {
  const { standIn, study, adapterState, job } = await diedGoingLive();
  if (status === "processing") await standIn.worker.step();
  job.status = status;
  // The worker goes on only if that job is waited for, so one that was ignored would run last.
  standIn.intercept(
    ({ path }) => void (standIn.worker.isPaused = !(path.endsWith(job.uuid) && status === "processing")),
  );
  const catalog = catalogOn(standIn, { GLD_NADA_ADMIN_KEY: standIn.nadaKey }, adapterState);
  await catalog.withdraw(study.idno, anAttempt());

  if (job.status === "held") job.status = "pending";
  await standIn.worker.drain();
  await expectGone(catalog, study);
  expect(job.status).toBe({ pending: "cancelled", held: "failed", processing: "completed" }[status]);
});

test("a job that starts just as it is cancelled is still waited for", async () => {
  const { standIn, study, adapterState, job } = await diedGoingLive();
  let statusAtDeletion;
  standIn.intercept(async ({ path }) => {
    if (path.startsWith("editor/delete/")) statusAtDeletion ??= job.status;
    if (!path.endsWith("/cancel")) return;
    await standIn.worker.step();
    standIn.worker.isPaused = false;
  });
  const catalog = catalogOn(standIn, {}, adapterState);
  await catalog.withdraw(study.idno, anAttempt());
  expect(statusAtDeletion).toBe("completed");
  await expectGone(catalog, study);
});

test("a go-live job left queued does not put the next, unchecked study live", async () => {
  const { standIn, catalog, study, job } = await diedGoingLive();
  standIn.intercept(({ path }) => void (path.startsWith("editor/create/") && (standIn.worker.isPaused = false)));
  const stopped = anAttempt({ beforeLive: () => Promise.reject(new Error("Stop")) });
  await expect(catalog.publish(restricted(study), stopped)).rejects.toThrow("Stop");
  expect([job.status, await isLive(catalog, study)]).toEqual(["cancelled", false]);
});

test("nothing is published past a job that an administrator holds", async () => {
  const { catalog, study, job } = await diedGoingLive();
  job.status = "held";
  await expect(catalog.publish(study, anAttempt())).rejects.toMatchObject({ code: "CATALOG_JOB_HELD" });
});

test.each([
  ["the draft", ({ body }) => body?.publish_resources],
  ["going live", isGoLive],
])("the DDI route at %s is a failure that leaves nothing live, and a retry repairs it", async (_, isThatJob) => {
  const { standIn, catalog, study } = await onStandIn();
  standIn.intercept((call) => void (isThatJob(call) && (standIn.nada.jsonRefusals = 1)));
  await expect(catalog.publish(study, anAttempt())).rejects.toMatchObject({ code: "CATALOG_TOOK_DDI" });
  expect(await isLive(catalog, study)).toBe(false);

  standIn.intercept(null);
  await catalog.publish(study, anAttempt());
  await expectLive(catalog, study);
});

test("with NADA's key, a study is taken down although its project is another account's", async () => {
  const { standIn, study, adapterState } = await onStandIn();
  standIn.seedProject(study.idno);
  standIn.seedStudy(study.idno);
  const catalog = catalogOn(standIn, { GLD_NADA_ADMIN_KEY: standIn.nadaKey }, adapterState);
  await expect(catalog.withdraw(study.idno, anAttempt())).rejects.toMatchObject({ code: "CATALOG_PROJECT_NOT_OURS" });
  expect(standIn.studies.size).toBe(0);
});
