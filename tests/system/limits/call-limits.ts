import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { openApi, success } from "@/lib/adapters/catalog/editor/api";
import { commands } from "@/lib/application/registry";
import { defaultRecordSettings } from "@/lib/core/catalog-record/record-settings";
import { admit } from "@/lib/core/command";
import { textParam } from "@/lib/core/paging";
import { personName } from "@/lib/features/auth/people";
import { refuseIfTold, type Limit } from "./limit";

const shown = { id: 1, digest: "0".repeat(64) };
const text = (length) => "x".repeat(length);

const ofCommand = (what, edge, name, inputOf, words): Limit => ({
  what,
  edge,
  attempt: (size) => admit({ name: "Ana", role: "admin" }, commands[name], inputOf(size)),
  says: new RegExp(`${words}.* Correct it`),
});

/** Compressed, so that only its unpacked size is over the limit. */
async function answeredWith(bytes) {
  const body = Buffer.alloc(bytes, " ");
  body.write('{"status":"success"}');
  const server = createServer((_, response) =>
    response.writeHead(200, { "Content-Encoding": "gzip" }).end(gzipSync(body, { level: 1 })),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const api = openApi({ name: "The Editor", site: `http://127.0.0.1:${server.address().port}` });
  return api.get("projects", success).finally(() => server.close().closeAllConnections());
}

const edit = { row: "KEN LFS", column: "notes", base: "", value: "x" };
const settings = (changes) => ({ values: { ...defaultRecordSettings, ...changes }, base: defaultRecordSettings });

// prettier-ignore
export const callLimits: Limit[] = [
  ofCommand("characters of a reason", 2_000, "comment", (n) => ({ versionId: "a", reason: text(n) }), "at most 2000"),
  ofCommand("characters of an id", 400, "comment", (n) => ({ versionId: text(n), reason: "a" }), "A name is"),
  ofCommand("characters of a release's note", 5_000, "setReleaseNote", (n) => ({ ...shown, note: text(n) }), "at most 5000"),
  ofCommand("characters of a file's title", 200, "chooseFile", (n) => ({ ...shown, choice: { act: "retitle", fileName: "a", title: text(n) } }), "1 to 200"),
  ofCommand("characters of a country's name", 100, "setCountryName", (n) => ({ code: "KEN", name: text(n) }), "at most 100"),
  ofCommand("characters of a record's line", 200, "saveRecordSettings", (n) => settings({ funder: text(n) }), "at most 200"),
  ofCommand("characters of a record's text", 10_000, "saveRecordSettings", (n) => settings({ abstract: text(n) }), "at most 10,000"),
  ofCommand("characters of the idno pattern", 50, "saveRecordSettings", (n) => settings({ idnoPattern: "{name}".padEnd(n, "x") }), "at most 50"),
  ofCommand("items of a bulk act", 25_000, "prepareDrafts", (n) => ({ versionIds: Array(n).fill("a") }), "At most 25,000"),
  ofCommand("cells saved at once", 100_000, "saveMetadata", (n) => ({ rows: [], columns: [], cells: Array(n).fill(edit) }), "At most 100,000"),
  ofCommand("megabytes of a release's part", 4_000, "setPartSize", (megabytes) => ({ megabytes }), "1 to 4,000"),
  { what: "characters of a person's name", edge: 80, attempt: (n) => refuseIfTold(personName.safeParse(text(n)).error?.issues[0].message), says: /1 to 80/ },
  { what: "characters of a search", edge: 500, attempt: (n) => refuseIfTold(textParam.parse(text(n)) ? undefined : "It is ignored."), says: /ignored/ },
  { what: "bytes of a service's reply", edge: 32_000_000, attempt: answeredWith, says: /larger than 32.0 MB\. Check/ },
];
