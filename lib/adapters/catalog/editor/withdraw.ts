import type { Withdrawal } from "@/lib/adapters/catalog/catalog";
import { CuratorError } from "@/lib/base/errors";
import { listed } from "@/lib/base/format";
import { STRICT_POLICY } from "./acceptable";
import { eraseFiles } from "./erase-files";
import { runPublishJob, stopJobs } from "./jobs";
import { isSomebodyElses } from "./ownership";
import { deleteProject, findOwnProject, findProject, saveProject } from "./project";
import { blankRecord, isBlank } from "./record";
import { discardUploads } from "./uploads";
import type { Visit } from "./visit";

export async function withdraw(visit: Visit): Promise<Withdrawal> {
  const { errand, nada, idno } = visit;

  errand.step("Delete the project");
  await visit.note({ drafted: null });
  if ((await findProject(visit.editor, idno)) === "another account's") {
    if (sentNothing(visit)) return visit.forget().then(() => "left somebody else's");
    // That project is refused below, which is no reason to leave our study in sight.
    const shown = await nada.study(idno);
    if (shown && !isSomebodyElses(visit, shown)) await nada.admin?.deleteStudy(idno);
  }
  const project = await findOwnProject(visit);
  if (project !== null) {
    // A job that cannot be cancelled fails once its project is gone.
    await stopJobs(visit, project);
    await deleteProject(visit, project);
  }

  errand.step("Delete the study");
  const shown = await nada.study(idno);
  const isTheirs = isSomebodyElses(visit, shown);
  if (shown && !isTheirs) await (nada.admin ? nada.admin.deleteStudy(idno) : blankOut(visit));
  await discardUploads(visit, []);

  errand.step("Check that nothing is left");
  const left = (await findProject(visit.editor, idno)) === null ? [] : ["its project"];
  if (!isTheirs) left.push(...(await findRemains(visit)));
  if (left.length > 0) {
    throw new CuratorError("CATALOG_NOT_ERASED", {
      message: `After the withdrawal of ${idno}, the catalog still holds ${listed(left)}.`,
      nextStep: "Try again. If it fails again, ask the catalog's administrator to delete the study.",
    });
  }
  await visit.forget();
  return isTheirs ? "left somebody else's" : "removed";
}

/** Otherwise a project of ours may have been transferred, with our files in it. */
const sentNothing = ({ errand, notes }: Visit): boolean =>
  errand.isFirst === true && !notes.hasQueued && Object.keys(notes.uploads).length === 0;

/** The Editor writes to NADA only for a project, so an empty one is made for the purpose. */
async function blankOut(visit: Visit): Promise<void> {
  const project = await saveProject(visit, blankRecord(visit.idno));
  try {
    await eraseFiles(visit, project, []);
  } finally {
    // Files that cannot be erased are no reason to leave the study in sight.
    await runPublishJob(visit, project, { live: false, policy: STRICT_POLICY, edition: "withdrawn" });
  }
  await deleteProject(visit, project);
}

async function findRemains({ nada, idno }: Visit): Promise<string[]> {
  const left: string[] = [];
  const shown = await nada.study(idno);
  if (!shown) return left;
  if (nada.admin || !isBlank(shown)) left.push("its record");
  if ((await nada.resources(idno)).length > 0) left.push("resources");
  if ((await nada.dataFiles(idno)).length > 0) left.push("the description of its data");
  if ((await nada.exportedVariables(idno)).length > 0) left.push("variables");
  return left;
}
