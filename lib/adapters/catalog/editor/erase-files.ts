import { z } from "zod";
import type { StudyFile } from "@/lib/adapters/catalog/catalog";
import { refusal } from "@/lib/base/errors";
import { extensionOf, FILE_TYPES, GATED_TYPE } from "./acceptable";
import { success } from "./api";
import type { ShownResource } from "./nada";
import { deleteResource, listResources } from "./resources";
import type { Visit } from "./visit";

export const PLACEHOLDER = "This file was withdrawn.\n";

/**
 * Deletes all of a study's resources in NADA, and erases their files but those that the `coming` ones will replace.
 * It comes before anything new is sent, so that no old resource ever leads to a new file.
 */
export async function eraseFiles(visit: Visit, project: number, coming: StudyFile[]): Promise<void> {
  const { nada, idno } = visit;
  const resources = await nada.resources(idno);
  if (!nada.admin) assertStaysGated(resources, coming);
  const named = resources.flatMap(({ filename }) => filename ?? []);
  const toErase = [...new Set([...visit.notes.toErase, ...named])];
  await visit.note({ toErase, drafted: null });
  if (resources.length > 0) await deleteResourcesInNada(visit, project);

  if (nada.admin) {
    for (const file of (await nada.admin.files(idno)) ?? []) await nada.admin.deleteFile(idno, file);
    return visit.note({ toErase: [] });
  }
  const replaced = coming.map(({ fileName }) => fileName);
  const stale = toErase.filter((name) => !replaced.includes(name) && canOverwrite(name));
  for (const name of stale) await overwrite(visit, project, name);
  if (stale.length > 0) await deleteResourcesInNada(visit, project);
  // Those to be replaced stay noted, in case the publish attempt stops before they are.
  await visit.note({ toErase: toErase.filter((name) => replaced.includes(name)) });
}

/** NADA gets a resource before its file, so for a moment a new document would lead to the old data. */
function assertStaysGated(resources: ShownResource[], coming: StudyFile[]): void {
  const gated = resources.filter(({ dctype }) => dctype === GATED_TYPE).map(({ filename }) => filename);
  const opened = coming.find(({ fileName, type }) => type !== GATED_TYPE && gated.includes(fileName));
  if (!opened) return;
  throw refusal(
    "CATALOG_WOULD_UNGATE",
    `NADA holds ${opened.fileName} as data, and it would now be a document that anyone can download.`,
    "Withdraw the study first, then publish it again.",
  );
}

async function deleteResourcesInNada({ editor, settings }: Visit, project: number): Promise<void> {
  await editor.post(`publish/nada_resources_delete_all/${project}/${settings.connectionId}`, success);
}

/** A resource can also be a link, or name a file that NADA refused. */
const canOverwrite = (name: string): boolean => !/[/\\]/.test(name) && FILE_TYPES.includes(extensionOf(name));

/** The Editor cannot delete a file in NADA, but it can send another under the same name. */
async function overwrite(visit: Visit, project: number, name: string): Promise<void> {
  const { editor, settings } = visit;
  const form = new FormData();
  form.set("file", new Blob([PLACEHOLDER]), name);
  form.set("dctype", GATED_TYPE);
  form.set("title", "Withdrawn");
  form.set("overwrite", "true");
  await editor.post(`resources/${project}`, success, form);

  const placeholder = (await listResources(visit, project)).find(({ filename }) => filename === name);
  if (!placeholder) {
    throw refusal(
      "CATALOG_NOT_ERASED",
      `The Editor changes the name ${name}, so it cannot overwrite that file in NADA.`,
      "Set GLD_NADA_ADMIN_KEY, then try again.",
    );
  }
  const sent = z.object({ resource_upload: z.looseObject({}) });
  const order = { resource_id: placeholder.id, overwrite: "yes" };
  await editor.post(`publish/external_resource/${project}/${settings.connectionId}`, sent, order);
  await deleteResource(visit, project, placeholder.id);
}
