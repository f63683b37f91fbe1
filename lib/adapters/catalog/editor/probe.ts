import { z } from "zod";
import { explain, refusal } from "@/lib/base/errors";
import { counted, formatBytes, listed } from "@/lib/base/format";
import type { Finding } from "@/lib/base/probe-result";
import type { AdapterState } from "@/lib/core/adapter-state";
import type { EditorSettings } from "@/lib/core/settings/editor";
import { assertCollection, STRICT_POLICY } from "./acceptable";
import { count, success, wasRefused, type Api } from "./api";
import { TRIAL_IDNO, tryGate } from "./gate-trial";
import { findNada, type Nada } from "./nada";
import { assertConnectionWorks } from "./project";
import { uploadLimits } from "./uploads";
import { openEditor, startVisit } from "./visit";

/** Says what it found, or null if the thing cannot be tried without writing. It throws what is wrong. */
type Check = () => Promise<string | null>;

/** Writes nothing. It stops at a failure that every later check would only repeat. */
export async function probe(settings: EditorSettings, adapterState: AdapterState): Promise<Finding[]> {
  const editor = openEditor(settings);
  const findings: Finding[] = [];
  async function passes(check: string, run: Check): Promise<boolean> {
    try {
      const detail = await run();
      if (detail !== null) findings.push({ check, ok: true, detail });
      return true;
    } catch (error) {
      findings.push({ check, ok: false, detail: explain(error) });
      return false;
    }
  }

  if (!(await passes("Sign in to the Metadata Editor", () => signIn(editor)))) return findings;
  await passes("Find the Editor's template", () => findTemplate(editor, settings));
  await passes("Open the Editor's collection", () => openCollection(editor, settings));
  await passes("See the Editor's queue", () => seeQueue(editor));

  const nada = (): Promise<Nada> => findNada(editor, settings);
  if (!(await passes("Find the Editor's connection to NADA", async () => (await nada()).site))) return findings;
  await passes("Reach NADA from the Editor", () => tryConnection(editor, settings));
  if (!(await passes("Read NADA as a visitor", async () => readPolicies(await nada())))) return findings;
  await passes("Find NADA's collection", async () => {
    await assertCollection(await nada(), settings.nadaCollection);
    return settings.nadaCollection;
  });
  await passes("Sign in to NADA as an administrator", async () => {
    const { admin } = await nada();
    // The key is checked before the idno is.
    await admin?.files("no-such-study");
    return admin && "The key is accepted.";
  });
  return [...findings, await retryGate(settings, adapterState)];
}

/** With the harmless files that a publish attempt has left in NADA. */
async function retryGate(settings: EditorSettings, adapterState: AdapterState): Promise<Finding> {
  const check = "Check that visitors cannot download a file at its guessable address";
  const noErrand = { step: () => () => {}, assertLease: async () => {} };
  try {
    const refused = await tryGate(await startVisit(settings, adapterState, TRIAL_IDNO, noErrand));
    if (refused.length > 0) return { check, ok: true, detail: `Tried with ${listed(refused)} of ${TRIAL_IDNO}.` };
    const detail =
      "Not tested yet. The next publish attempt tests this with harmless files in NADA, before it sends any data.";
    return { check, ok: "not checked", detail };
  } catch (error) {
    return { check, ok: false, detail: explain(error) };
  }
}

const missing = (message: string, nextStep: string): Error => refusal("CATALOG_SETTING_WRONG", message, nextStep);

async function signIn(editor: Api): Promise<string> {
  const { fileBytes } = await uploadLimits(editor);
  return `The key is accepted. Files may be ${fileBytes === Infinity ? "any size" : `up to ${formatBytes(fileBytes)}`}.`;
}

async function findTemplate(editor: Api, { template }: EditorSettings): Promise<string | null> {
  try {
    await editor.get(`templates/${template}`, z.looseObject({}));
    return template;
  } catch (error) {
    if (wasRefused(error, /NOT_FOUND/))
      throw missing(`There is no template ${template}.`, "Correct GLD_EDITOR_TEMPLATE.");
    // Publishing does not need the right to read templates.
    if (wasRefused(error, /denied|permission/i)) return null;
    throw error;
  }
}

async function openCollection(editor: Api, { editorCollectionId: id }: EditorSettings): Promise<string | null> {
  if (id === undefined) return null;
  try {
    await editor.get(`collections/${id}`, success);
    return `Collection ${id}`;
  } catch (error) {
    if (!wasRefused(error, /./)) throw error;
    throw missing(
      `This account cannot open collection ${id}.`,
      "Correct GLD_EDITOR_COLLECTION, or ask for edit access.",
    );
  }
}

/** Only an administrator may ask whether the worker runs, but jobs that it never took show that it does not. */
async function seeQueue(editor: Api): Promise<string> {
  const waiting = z.object({ jobs: z.array(z.object({ is_stale: z.boolean() })) });
  const { jobs } = await editor.get("jobs?status=pending", waiting);
  if (!jobs.some(({ is_stale }) => is_stale)) return `${counted(jobs.length, "job")} waiting.`;
  throw missing("Jobs have been waiting for days.", "Ask the Editor's administrator to start its worker.");
}

async function tryConnection(editor: Api, { connectionId }: EditorSettings): Promise<string | null> {
  const listing = z.object({ projects: z.array(z.object({ id: count, study_idno: z.string().nullish() })) });
  const project = (await editor.get("editor?limit=20", listing)).projects.find(({ study_idno }) => study_idno);
  if (!project) return null;
  await assertConnectionWorks(editor, project.id, connectionId);
  return "NADA accepts the connection's key.";
}

async function readPolicies(nada: Nada): Promise<string> {
  const policies = await nada.policies();
  if (policies.includes(STRICT_POLICY)) return `Access policies: ${policies.join(", ")}.`;
  throw missing(`NADA has no access policy "${STRICT_POLICY}".`, "Ask its administrator to enable it.");
}
