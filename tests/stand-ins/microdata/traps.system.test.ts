import { describe, expect, test } from "vitest";
import { realServers } from "@/tests/adapters/catalog/servers";
import { call, callersOf, form, openSites } from "./checks/client";
import { labourFile } from "./checks/labour-file";
import { aProject } from "./checks/project";

async function openRealSites() {
  const { GLD_EDITOR_URL: editorUrl, NADA_API_KEY: key, GLD_EDITOR_CONNECTION: connectionId } = realServers.env;
  const { connections } = (await call(`${editorUrl}/index.php/api/catalog_connections`, key)).json;
  const nadaUrl = connections.find(({ id }) => id === connectionId).url;
  return { ...callersOf({ editorUrl, key, nadaUrl, nadaKey: realServers.nadaKey }), connectionId, pollMs: 300 };
}

describe("the stand-in", () => traps(openSites));
describe.runIf(realServers && realServers.nadaKey)("the servers at GLD_TEST_EDITOR_URL", () => traps(openRealSites));

const counted = { var_catgry: [{ value: "12", stats: [{ type: "freq", value: "7" }] }] };
const listed = { ...counted, var_catgry_labels: [{ value: "12", labl: "" }] };
const routeOf = (job) => job.result.results.metadata._published_via ?? "json";

/** The faults that take several calls to show, and so are in no single recorded exchange. */
function traps(open) {
  async function start() {
    const sites = await open();
    return { ...sites, project: await aProject(sites) };
  }

  test("a bad template is refused, but leaves an empty project", async () => {
    const { editor, project } = await start();
    const idno = `${project.idno}_2`;
    expect((await editor("editor/create/survey", { ...project.record, idno, template_uid: "none" })).status).toBe(400);
    expect((await editor(`editor/basic_info/${idno}`)).json.project).toMatchObject({ title: "untitled" });
  });

  test("overwriting a project keeps its variables and resources", async () => {
    const { editor, project } = await start();
    await project.describe({});
    await project.attach("notes.txt");
    await editor("editor/create/survey", { ...project.record, overwrite: "yes" });
    expect(await project.variables()).toHaveLength(1);
    expect((await editor(`resources/${project.id}`)).json.resources).toHaveLength(1);
  });

  test("data files, variables and the import do not take an idno", async () => {
    const { editor, project } = await start();
    const file = form({ file: new File(["a\n1\n"], "a.csv") });
    const calls = [
      [`datafiles/${project.idno}`],
      [`variables/${project.idno}/F1`],
      [`jobs/import_microdata/${project.idno}`, file],
    ];
    for (const [path, body] of calls) expect((await editor(path, body)).status).toBe(400);
  });

  test("the import overwrites only for 1, and then keeps variables that are gone", async () => {
    const { project } = await start();
    await project.importFile("survey.csv", "age,gone\n12,1\n");
    expect((await project.queueImport("survey.csv", "age\n12\n", { overwrite: "yes" })).json.message).toMatch(/exists/);
    await project.importFile("survey.csv", "age\n12\n", { overwrite: 1 });
    expect((await project.variables()).map(({ name }) => name)).toEqual(["age", "gone"]);
  });

  test("an imported file reaches NADA as frequencies, by DDI, and not as data", async () => {
    const { editor, project } = await start();
    await project.importFile("survey.dta", labourFile);
    const { files } = (await editor(`files/${project.id}`)).json;
    expect(files.filter(({ dir_path }) => dir_path === "data").map(({ name }) => name)).toEqual(["survey.csv"]);

    expect(routeOf(await project.publish())).toBe("import_ddi");
    expect((await project.shownVariable("V3")).var_catgry[0].stats).toMatchObject([{ type: "freq" }]);
    expect(await project.storedNames()).toEqual([`${project.idno}.xml`]);
  });

  test("a partial variable erases the statistics", async () => {
    const { project } = await start();
    await project.describe({ var_sumstat: [{ type: "vald", value: "6" }] });
    await project.describe({ labl: "Years" });
    expect((await project.variables())[0]).not.toHaveProperty("var_sumstat");
  });

  test.each([
    ["a whole-number category that is not listed", counted],
    ["a variable with no label", { labl: "" }],
  ])("%s sends the study as DDI, without its tags", async (_, variable) => {
    const { project } = await start();
    await project.describe(variable);
    expect(routeOf(await project.publish())).toBe("import_ddi");
    expect((await project.study()).metadata).not.toHaveProperty("tags");
  });

  test("going from DDI to JSON loses the files, and keeps their rows", async () => {
    const { project } = await start();
    await project.describe(counted);
    await project.attach("notes.txt");
    await project.publish();
    await project.describe(listed);
    expect(routeOf(await project.publish({}, { publish_resources: false }))).toBe("json");
    expect(await project.storedNames()).toEqual([]);
    expect(await project.rows()).toHaveLength(1);
  });

  test("turning every statistic off hides none, and missing values become a category", async () => {
    const { project } = await start();
    const var_sumstat = [{ type: "invd", value: "2" }];
    await project.describe({ var_intrvl: "discrete", var_sumstat, sum_stats_options: { invd: false } });
    await project.publish();
    expect(await project.shownVariable()).toMatchObject({
      var_sumstat: [{ type: "invd", value: 2 }],
      var_catgry: [{ value: "Sysmiss", stats: [{ type: "freq", value: 2 }] }],
    });
  });

  test("the thumbnail is sent unless it is declined", async () => {
    const { project } = await start();
    const { result } = await project.publish({}, { publish_thumbnail: undefined });
    expect(result.errors).toEqual({ thumbnail: "Thumbnail file not found" });
  });

  test("a refused file stops the rest, and leaves its row in a live study", async () => {
    const { project } = await start();
    for (const name of ["first.txt", "second.xml", "third.txt"]) await project.attach(name);
    expect(await project.publish()).toMatchObject({ status: "completed" });
    expect(await project.study()).toMatchObject({ published: "1" });
    expect((await project.rows()).map(({ filename }) => filename)).toEqual(["first.txt", "second.xml"]);
    expect(await project.storedNames()).toEqual(["first.txt"]);
  });

  test("a misspelt policy or collection is accepted", async () => {
    const { project } = await start();
    await project.publish({ access_policy: "licenced", repositoryid: "GDL" });
    expect(await project.study()).toMatchObject({ data_access_type: null, repositoryid: "GDL", published: "1" });
    await project.publish({ access_policy: "open" });
    await project.publish({ access_policy: "licenced" });
    expect(await project.study()).toMatchObject({ data_access_type: "open" });
  });

  test("a new title makes a second row in NADA, and clearing the rows leaves the files", async () => {
    const { project } = await start();
    await project.attach("notes.txt");
    await project.publish();
    await project.attach("notes.txt", "doc/tec", { title: "Notes", overwrite: true });
    await project.publish();
    expect((await project.rows()).map(({ title }) => title).sort()).toEqual(["Notes", "notes.txt"]);

    await project.publish({}, { delete_nada_resources: true, publish_resources: false });
    expect(await project.rows()).toEqual([]);
    expect(await project.storedNames()).toEqual(["notes.txt"]);
  });

  test("only dat/micro is gated, and being a draft gates nothing", async () => {
    const { nada, visitor, project } = await start();
    for (const [name, type] of [
      ["a.dta", "dat/micro"],
      ["b.zip", "dat/oth"],
      ["c.txt", "doc/tec"],
    ]) {
      await project.attach(name, type);
    }
    await project.publish({ published: 0 });
    const served = {};
    for (const policy of ["open", "direct", "public", "licensed", "data_na"]) {
      await nada(`datasets/${project.idno}`, { access_policy: policy }, { method: "PUT" });
      served[policy] = "";
      for (const { survey_id, resource_id, filename } of await project.rows()) {
        const { text } = await visitor(`catalog/${survey_id}/download/${resource_id}`);
        if (text === `In ${filename}`) served[policy] += filename[0];
      }
    }
    expect(served).toEqual({ open: "abc", direct: "abc", public: "bc", licensed: "bc", data_na: "bc" });
  });

  test("a draft's page redirects to a 404, and a study outlives its project", async () => {
    const { editor, visitor, project } = await start();
    await project.publish({ published: 0 });
    const { id } = await project.study();
    expect((await visitor(`catalog/study/${project.idno}`)).status).toBe(307);
    expect((await visitor(`catalog/${id}`)).status).toBe(404);

    await project.publish();
    await editor(`editor/delete/${project.id}`, {});
    expect((await visitor(`catalog/${id}`)).status).toBe(200);
  });

  test("the DDI export is written once, and keeps frequencies that the study has lost", async () => {
    const { visitor, project } = await start();
    const ddi = async () => (await visitor(`api/catalog/ddi/${project.idno}`)).text;
    await project.describe({ var_sumstat: [{ type: "vald", value: "70123" }] });
    await project.publish();
    expect(await ddi()).toContain("70123");
    await project.describe({});
    await project.publish();
    expect(await ddi()).toContain("70123");
    await project.publish({ metafile: "second.xml" });
    expect(await ddi()).not.toContain("70123");
  });

  test("a wrong key to NADA is 400, but 403 for a study's files", async () => {
    const { nada, project } = await start();
    const statusOf = async (path: string) => (await nada(path, undefined, { key: "wrong" })).status;
    expect(await statusOf(`datasets/${project.idno}`)).toBe(400);
    expect(await statusOf(`datasets/${project.idno}/files`)).toBe(403);
  });

  test("chunks come in any order and again, and a finished upload lists none", async () => {
    const { editor, project } = await start();
    const sizes = { total_size: 25, total_chunks: 3, chunk_size: 10 };
    const { upload_id } = (await editor("uploads/init", { filename: "_my  notes.v2.txt", ...sizes })).json;
    async function send(number: number, size: number) {
      const headers = {
        "Content-Type": "application/octet-stream",
        "X-Upload-Chunk-Number": number,
        "X-Upload-Chunk-Size": size,
      };
      const { json } = await editor(`uploads/chunk/${upload_id}`, Buffer.alloc(size), { headers });
      return json.upload_status ?? json.error_code;
    }
    expect([await send(3, 10), await send(0, 5), await send(2, 6)]).toEqual([
      "CHUNK_OUT_OF_RANGE",
      "CHUNK_SIZE_MISMATCH",
      "CHUNK_SIZE_MISMATCH",
    ]);
    expect([await send(2, 5), await send(2, 5), await send(0, 10), await send(1, 10)]).toEqual([
      "partial",
      "partial",
      "partial",
      "complete",
    ]);
    expect((await editor(`uploads/status/${upload_id}`)).json).toMatchObject({
      upload_status: "completed",
      uploaded_chunks: [],
    });

    const use = () => editor(`files/${project.id}/documentation`, form({ upload_id }));
    expect((await use()).json.uploaded_file_name).toBe("my_notes_v2.txt");
    expect((await use()).json).toMatch(/^UPLOAD_NOT_FOUND/);
  });

  test("NADA cuts a label at 255 characters, and its overwrite replaces the variables", async () => {
    const { nada, visitor, project } = await start();
    const create = (variables: object[], overwrite) =>
      nada("datasets/create/survey", {
        ...project.record,
        overwrite,
        data_files: [{ file_id: "F1", file_name: "a" }],
        variables,
      });
    const variable = (name: string) => ({ file_id: "F1", vid: name, name, labl: "x".repeat(300) });
    await create([variable("old")], "no");
    expect((await create([variable("new")], true)).status).toBe(400);
    await create([variable("new")], "yes");
    const { variables } = (await visitor(`api/catalog/${project.idno}/variables`)).json;
    expect(variables).toMatchObject([{ name: "new", labl: "x".repeat(255) }]);
  });
}
