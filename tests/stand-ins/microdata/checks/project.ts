import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { form } from "./client";

/** A new project, and the calls that the tests make about it. Its sites may be real, so it knows only their API. */
export async function aProject({ editor, nada, visitor, connectionId = 1, pollMs = 0 }) {
  const idno = `TEST_${randomUUID().slice(0, 8)}`;
  const record = {
    idno,
    study_desc: { title_statement: { idno, title: "Labour Force Survey" } },
    tags: [{ tag: "L" }],
  };
  const { id } = (await editor("editor/create/survey", record)).json;

  async function outcomeOf(queued) {
    const { uuid } = (await queued).json;
    for (;;) {
      const { job } = (await editor(`jobs/${uuid}`)).json;
      if (job.status !== "pending" && job.status !== "processing") return job;
      if (pollMs > 0) await sleep(pollMs);
    }
  }

  const queuePublication = (options = {}, more = {}) =>
    editor("jobs/publish_to_nada", {
      ...{ project_id: id, catalog_connection_id: connectionId, publish_thumbnail: false, ...more },
      options: { overwrite: "yes", published: 1, access_policy: "licensed", repositoryid: "GLD", ...options },
    });

  const queueImport = (name: string, content: string | Buffer, more = {}) =>
    editor(`jobs/import_microdata/${id}`, form({ file: new File([content], name), store_data: "store", ...more }));

  return {
    ...{ id, idno, record, outcomeOf, queuePublication, queueImport },
    publish: (options = {}, more = {}) => outcomeOf(queuePublication(options, more)),
    importFile: (name: string, content: string | Buffer, more = {}) => outcomeOf(queueImport(name, content, more)),

    attach: (name: string, dctype = "doc/tec", more = {}) =>
      editor(`resources/${id}`, form({ file: new File([`In ${name}`], name), dctype, title: name, ...more })),

    async describe(...variables: object[]) {
      await editor(`datafiles/${id}`, { file_id: "F1", file_name: "survey" });
      const named = variables.map((one, i) => ({
        fid: "F1",
        vid: `V${i + 1}`,
        name: `v${i + 1}`,
        labl: "Age",
        ...one,
      }));
      await editor(`variables/${id}`, named);
    },

    variables: async () => (await editor(`variables/${id}/F1?detailed=1`)).json.variables,
    study: async () => (await visitor(`api/catalog/${idno}`)).json.dataset,
    shownVariable: async (vid = "V1") => (await visitor(`api/catalog/${idno}/variable/${vid}`)).json.variable.metadata,
    rows: async () => (await visitor(`api/catalog/resources/${idno}`)).json.resources,
    storedNames: async () => (await nada(`datasets/${idno}/files`)).json.files.map(({ name }) => name).sort(),
  };
}
