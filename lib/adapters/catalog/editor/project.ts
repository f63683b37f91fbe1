import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import { listed } from "@/lib/base/format";
import { count, success, unless, wasRefused, type Api } from "./api";
import type { Visit } from "./visit";

/** The project's number, or null if there is none. */
export async function findProject(editor: Api, idno: string): Promise<number | "another account's" | null> {
  try {
    const found = editor.get(`editor/basic_info/${idno}`, z.object({ project: z.object({ id: count }) }));
    return (await unless(/IDNO-NOT-FOUND/, found))?.project.id ?? null;
  } catch (error) {
    if (wasRefused(error, /don't have permissions/)) return "another account's";
    throw error;
  }
}

export async function findOwnProject({ editor, idno }: Visit): Promise<number | null> {
  const project = await findProject(editor, idno);
  if (project !== "another account's") return project;
  throw refusal(
    "CATALOG_PROJECT_NOT_OURS",
    `The Editor's project ${idno} belongs to another account, and was left as it is.`,
    "Ask its owner to transfer it to this account or to delete it, then try again.",
  );
}

/** Makes the project, or replaces its whole record and keeps its variables and files. */
export async function saveProject({ editor, settings }: Visit, record: object): Promise<number> {
  const { id } = await editor.post("editor/create/survey", z.object({ id: count }), {
    ...record,
    overwrite: "yes",
    template_uid: settings.template,
    collection_ids: settings.editorCollectionId === undefined ? [] : [settings.editorCollectionId],
  });
  return id;
}

export async function deleteProject({ editor }: Visit, project: number): Promise<void> {
  await editor.post(`editor/delete/${project}`, success);
}

const unknownKeys = z.object({ result: z.object({ extra_fields: z.array(z.object({ path: z.string() })) }) });

/** Saving checks nothing, and validation lets most unknown keys through, for NADA to drop in silence. */
export async function validateProject({ editor }: Visit, project: number): Promise<void> {
  await editor.get(`editor/validate/${project}`, success);
  const unknown = (await editor.get(`validation/${project}/extra_fields`, unknownKeys)).result.extra_fields;
  if (unknown.length === 0) return;
  throw refusal(
    "CATALOG_STRAY_KEYS",
    `The Editor's schema does not have ${listed(unknown.map(({ path }) => path.slice(1).replaceAll("/", ".")))}.`,
    "Compare the Editor's version with those in docs/catalog.md. Nothing was sent to NADA.",
  );
}

const catalogInfo = z.object({ study_info: z.object({ status: z.string(), error: z.string().default("") }) });

/** The connection holds a NADA key of its own, which only a project can try. A failure comes with status 200. */
export async function assertConnectionWorks(editor: Api, project: number, connectionId: number): Promise<void> {
  const { status, error } = (await editor.get(`publish/catalog_info/${project}/${connectionId}`, catalogInfo))
    .study_info;
  if (status === "success" || error.includes("IDNO-NOT-FOUND")) return;
  throw refusal(
    "CATALOG_CONNECTION_FAILS",
    /denied|permission|api key/i.test(error)
      ? `NADA does not accept the key that the Editor's connection ${connectionId} holds.`
      : `The Editor cannot reach NADA through its connection ${connectionId}.`,
    "Correct the connection in the Editor, then try again.",
  );
}
