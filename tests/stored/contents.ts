import { readdirSync } from "node:fs";
import { join } from "node:path";
import { sha256OfFile } from "@/lib/base/disk";
import { loadSurveys } from "@/lib/features/surveys/load-surveys";
import { readTable } from "@/tests/support/delta";

/** What people decided and what was done, which every later release must find as it was left. */
export async function decisionsIn(db) {
  const read = (model, orderBy, columns) =>
    db[model].findMany({ orderBy, select: Object.fromEntries(columns.split(" ").map((name) => [name, true])) });
  const found = {
    surveys: await read("survey", { id: "asc" }, "id withheldReason"),
    revisions: await read(
      "revision",
      { id: "asc" },
      "id tableVersion rows classification approvedBy approvedAt reason decided",
    ),
    slots: await read("slot", { id: "asc" }, "id decidedBy reason override"),
    metadata: await read("metadataCell", [{ country: "asc" }, { column: "asc" }], "country survey column value by"),
    publications: await read("publication", { id: "asc" }, "name idno status classification digest signedBy record"),
    manifests: await read("releaseEntry", [{ releaseId: "asc" }, { version: "asc" }], "releaseId revisionId rows"),
    events: await read("auditEvent", { id: "asc" }, "at actor type subject summary reason"),
  };
  const surveys = await loadSurveys(db);
  for (const survey of found.surveys)
    survey.restricted = surveys.find(({ id }) => id === survey.id).restrictions.some(({ endedIn }) => endedIn === null);
  const revisions = surveys.flatMap(({ versions }) => versions).flatMap((version) => version.revisions);
  for (const revision of found.revisions)
    revision.restricted = revisions.find(({ id }) => id === revision.id).approval?.restricted ?? false;
  return JSON.parse(JSON.stringify(found));
}

/** Each table's rows by an independent reader, and each deposited file's hash. */
export async function filesIn(dataDir: string) {
  const [tables, deposits] = [{}, {}];
  for (const table of readdirSync(join(dataDir, "lake")).filter((name) => /^(\w{3}_\d{4}|gld_harmonized)_/.test(name)))
    tables[table] = (await readTable(join(dataDir, "lake", table))).map(({ pid }) => pid).sort();
  for (const study of readdirSync(join(dataDir, "catalog")))
    for (const file of readdirSync(join(dataDir, "catalog", study)))
      deposits[`${study}/${file}`] = await sha256OfFile(join(dataDir, "catalog", study, file));
  return { tables, deposits };
}
