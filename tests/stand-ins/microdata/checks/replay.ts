import { readFileSync } from "node:fs";
import { shared } from "@/tests/support/outside";
import { call, form, openSites } from "./client";
import { UUID } from "./comparable";
import { labourFile } from "./labour-file";

export const exchangeNamed = (name: string) =>
  JSON.parse(readFileSync(shared("microdata/exchanges", `${name}.json`), "utf8"));

/** A file is recorded only by its name and size. */
function partOf(value: unknown) {
  const [, name, size] = /^<file (.+), (\d+) bytes>$/.exec(String(value)) ?? [];
  return name ? new File([Buffer.alloc(Number(size))], name) : value;
}

function bodyOf({ json, multipart, body }, changes: object) {
  if (multipart) {
    return form({ ...Object.fromEntries(Object.entries(multipart).map(([k, v]) => [k, partOf(v)])), ...changes });
  }
  if (body) return Buffer.alloc(parseInt(body.slice(1)));
  if (typeof json !== "string") return Array.isArray(json) ? json : json && { ...json, ...changes };
  const [, name, more = ""] = /^<as in ([\w-]+)\.json(?:, with (.*))?>$/.exec(json)!;
  return { ...exchangeNamed(name).request.json, ...JSON.parse(`{${more}}`), ...changes };
}

export type Replayer = Awaited<ReturnType<typeof openReplayer>>;

/** Sends recorded requests to a fresh stand-in, aimed at the project, job or upload that was made last. */
export async function openReplayer() {
  const sites = await openSites();
  const { standIn, editor } = sites;
  standIn.editor.collections.set(1, [2]);
  const latest = { project: 1, uuid: undefined };

  const aimed = (request: object) =>
    JSON.parse(
      JSON.stringify(request)
        .replace(UUID, (recorded) => latest.uuid ?? recorded)
        .replace(/(\/api\/[a-z_/]+\/|project_id=|"project_id":)\d+(?=[/",}])/g, `$1${latest.project}`),
    );

  const replayer = {
    ...sites,
    /** The keys that take the place of a recorded one. */
    keys: { "metadata-editor": standIn.key, nada: standIn.nadaKey },

    async replay(name: string, changes = {}) {
      const { service, request: recorded } = exchangeNamed(name);
      const request = aimed(recorded);
      const { "X-API-KEY": hasKey, ...headers } = request.headers;
      const url = (service === "nada" ? standIn.nadaUrl : standIn.editorUrl) + request.path;
      const key = hasKey && replayer.keys[service];
      const reply = await call(url, key, bodyOf(request, changes), { method: request.method, headers });
      if (request.path.endsWith("editor/create/survey")) latest.project = Number(reply.json.id);
      latest.uuid = reply.json.uuid ?? reply.json.upload_id ?? latest.uuid;
      return reply;
    },

    async replayAll(...names: string[]) {
      for (const name of names) await replayer.replay(name);
    },

    /** Calls the Editor, with ":id" standing for the project. */
    ask: (path: string, body?, how?) => editor(path.replace(":id", String(latest.project)), body, how),

    async importFile(name = "THA_2021_LFS-Q2_V01_M_V01_A_GLD_ALL.dta", bytes = labourFile) {
      await replayer.replay("editor-import-queued", { file: new File([bytes], name) });
      await standIn.worker.drain();
    },

    /** Runs a publication with the payload of the job that an exchange shows. */
    async publishAs(name: string) {
      const { payload } = exchangeNamed(name).response.json.job;
      await replayer.replay("editor-publish-queued", { ...payload, project_id: latest.project });
      await standIn.worker.drain();
    },

    sendChunk: (number: number, size: number) =>
      editor(`uploads/chunk/${latest.uuid}`, Buffer.alloc(size), {
        headers: { "X-Upload-Chunk-Number": number, "X-Upload-Chunk-Size": size },
      }),
  };
  return replayer;
}
