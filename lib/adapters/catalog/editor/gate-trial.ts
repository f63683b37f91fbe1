import type { Study } from "@/lib/adapters/catalog/catalog";
import { sha256 } from "@/lib/base/digest";
import { CuratorError, refusal } from "@/lib/base/errors";
import { listed } from "@/lib/base/format";
import { extensionOf, GATED_TYPE, STRICT_POLICY } from "./acceptable";
import { success } from "./api";
import { runPublishJob, stopEveryJob } from "./jobs";
import { deleteProject, findOwnProject, saveProject } from "./project";
import type { Visit } from "./visit";

// NADA keeps all of a study's files in one folder, which by default its web server hands to anyone who names it.
// A draft of ours holds harmless files in such a folder, so that this can be tried at any time without data.

export const TRIAL_IDNO = "GLD_CURATOR_DOWNLOAD_TRIAL";
const TITLE = "Download trial of GLD Curator, with no data";
const TEXT = "This file is harmless. GLD Curator tries whether it can be downloaded without asking NADA.\n";
const USUAL_EXTENSIONS = ["dta", "zip"];
const REFUSALS = [401, 403, 404, 410];
const HOW_TO_REPAIR =
  "Ask NADA's administrator to move its datafiles folder outside the web root and set catalog_root (Catalog folder) to the new path, or to have the web server answer 403 for all of /datafiles/. Then try again.";

/** The rules that NADA ships for IIS let a file through if its name holds "html", "ico" or the like. */
const nameWith = (extension: string): string => `harmless_html.${extension}`;

/** Throws unless NADA's web server is seen to refuse each kind of file that the study would have gated. */
export async function assertGateHolds(trial: Visit, { files }: Study): Promise<void> {
  const gated = files.filter(({ type }) => type === GATED_TYPE).map(({ fileName }) => extensionOf(fileName));
  const names = [...new Set([...USUAL_EXTENSIONS, ...gated])].map(nameWith);
  const isReady = (found: string[]): boolean => names.every((name) => found.includes(name));
  if (isReady(await tryGate(trial))) return;
  await layFiles(trial, names);
  if (isReady(await tryGate(trial))) return;
  throw refusal(
    "CATALOG_GATE_UNTRIED",
    `NADA did not keep the harmless files of ${TRIAL_IDNO}, so there is no proof that it refuses data to visitors. No data was sent.`,
    "Try again. If it fails again, show this to the catalog's administrator.",
  );
}

/** Writes nothing. Gives the harmless files that lie in the folder and are refused there, and throws if one is not. */
export async function tryGate({ nada, notes: { folder } }: Visit): Promise<string[]> {
  if (folder === null || !(await nada.study(TRIAL_IDNO))) return [];
  const refused: string[] = [];
  for (const resource of await nada.resources(TRIAL_IDNO)) {
    // A refusal means something only for a file that is there, which NADA's own download shows.
    if (!resource.filename || (await nada.download(resource)) !== sha256(TEXT)) continue;
    const { address, status, sha256: served } = await nada.askWebServer(`${folder}/${resource.filename}`);
    if (served === sha256(TEXT)) throw gateIsOpen(address);
    if (!REFUSALS.includes(status)) throw noRefusal(address, status);
    refused.push(resource.filename);
  }
  return refused;
}

async function layFiles(trial: Visit, names: string[]): Promise<void> {
  await trial.note({ folder: null });
  const earlier = await findOwnProject(trial);
  if (earlier !== null) await stopEveryJob(trial, earlier);
  const title_statement = { idno: TRIAL_IDNO, title: TITLE };
  const project = await saveProject(trial, { idno: TRIAL_IDNO, study_desc: { title_statement } });
  for (const name of names) {
    const form = new FormData();
    form.set("file", new Blob([TEXT]), name);
    form.set("dctype", "doc/oth");
    form.set("title", name);
    form.set("overwrite", "true");
    await trial.editor.post(`resources/${project}`, success, form);
  }
  const order = { live: false, policy: STRICT_POLICY, edition: "trial", fileNames: names };
  const folder = await runPublishJob(trial, project, order);
  await deleteProject(trial, project);
  await trial.note({ folder });
}

const gateIsOpen = (address: string): CuratorError =>
  refusal(
    "CATALOG_GATE_OPEN",
    `NADA's web server gave the harmless file ${address} to a visitor. It would give any study's data in the same way, so no data is sent.`,
    HOW_TO_REPAIR,
  );

const noRefusal = (address: string, status: number): CuratorError =>
  new CuratorError("CATALOG_GATE_UNTRIED", {
    message: `NADA's web server answered ${address} with HTTP ${status}. Only ${listed(REFUSALS.map(String))} prove that it refuses data to visitors, so no data is sent.`,
    nextStep: HOW_TO_REPAIR,
    transient: status >= 500,
  });
