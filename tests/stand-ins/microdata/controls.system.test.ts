import { expect, test } from "vitest";
import { openSites } from "./checks/client";
import { aProject } from "./checks/project";

async function start(options?) {
  const sites = await openSites(options);
  return { ...sites, project: await aProject(sites) };
}

test("a job moves on a step for each poll, and a failed attempt goes back to pending", async () => {
  const { editor, project } = await start();
  const { uuid } = (await project.queuePublication({}, { catalog_connection_id: 9 })).json;
  const seen = [];
  while (seen.length < 5) seen.push((await editor(`jobs/${uuid}`)).json.job.status);
  expect(seen).toEqual(["pending", "processing", "pending", "processing", "failed"]);
});

test("with the worker paused a job waits, and a second order's options are ignored", async () => {
  const { standIn, editor, project } = await start();
  standIn.worker.isPaused = true;
  const { uuid } = (await project.queuePublication({ published: 1 })).json;
  expect((await project.queuePublication({ published: 0 })).json.uuid).toBe(uuid);
  await editor(`jobs/${uuid}`);
  expect((await editor(`jobs/${uuid}`)).json.job.status).toBe("pending");
  await standIn.worker.drain();
  expect(standIn.studies.get(project.idno).published).toBe(true);
});

test.each([
  [0, "cancelled", false],
  [1, "completed", true],
])("a job cancelled after %i steps ends %s", async (steps, status, isPublished) => {
  const { standIn, editor, project } = await start();
  const { uuid } = (await project.queuePublication()).json;
  if (steps > 0) await standIn.worker.step();
  await editor(`jobs/${uuid}/cancel`, {});
  await standIn.worker.drain();
  expect(standIn.worker.jobs).toMatchObject([{ status }]);
  expect(standIn.studies.has(project.idno)).toBe(isPublished);
});

test("a file that the Editor takes can be over NADA's limit", async () => {
  const { standIn, project } = await start({ nadaLimits: { file: 5 } });
  await project.attach("notes.txt");
  expect((await project.publish()).result.errors.resources).toMatch(/exceeds the maximum/);
  expect(standIn.projects.get(project.idno).files.get("notes.txt").toString()).toBe("In notes.txt");
  expect(standIn.studies.get(project.idno).files.size).toBe(0);
});

test.each([
  ["cut-before", 0],
  ["cut-after", 1],
])("%s loses the reply, and leaves %i resources", async (fault, resources) => {
  const { standIn, project } = await start();
  standIn.intercept((_, number) => (number === 2 ? fault : undefined));
  await expect(project.attach("notes.txt")).rejects.toThrow("fetch failed");
  expect(standIn.projects.get(project.idno).resources).toHaveLength(resources);
  expect(standIn.calls[1]).toMatchObject({ method: "POST", path: "resources/1", body: { title: "notes.txt" } });
});

test("a planned failure waits for its call, and happens once", async () => {
  const { standIn, editor } = await start();
  standIn.failNext(/^GET uploads/, "html-200");
  const types = [];
  for (const path of ["resources/1", "uploads/limits", "uploads/limits"]) types.push((await editor(path)).contentType);
  expect(types.map((type) => /html|json/.exec(type)[0])).toEqual(["json", "html", "json"]);
});

test("somebody else's study can be seeded, altered and deleted", async () => {
  const { standIn, visitor } = await start();
  standIn.seedStudy("THEIRS", { files: { "report.txt": "A report" } });
  expect((await visitor("catalog/1/download/1")).text).toBe("A report");
  standIn.alterStudy("THEIRS", { published: false, accessPolicy: "open" });
  expect((await visitor("api/catalog/THEIRS")).json.dataset).toMatchObject({
    published: "0",
    data_access_type: "open",
  });
  standIn.deleteStudy("THEIRS");
  expect((await visitor("api/catalog/THEIRS")).json.message).toBe("IDNO-NOT-FOUND");
});
