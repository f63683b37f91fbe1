import { base64, EDITOR_TYPES, extensionOf, humanSize, receive } from "@/tests/stand-ins/microdata/files";
import { bareString, crashPage, Refusal, refusingAs, Reply, SUCCESS } from "@/tests/stand-ins/microdata/reply";
import {
  missingFields,
  resourceColumns,
  resourceFields,
  type Resource,
} from "@/tests/stand-ins/microdata/resource-row";
import type { Request, SentFile } from "@/tests/stand-ins/microdata/site";
import { column, isoTime, sqlTime } from "@/tests/stand-ins/microdata/values";
import { folderOf, type Editor, type EditorRoutes, type Project } from "./state";
import { takeUpload } from "./uploads";

export function receiveInto(project: Project, folder: "documentation" | "data", file?: SentFile) {
  const path = folderOf(project, folder);
  const files = folder === "data" ? project.data : project.files;
  return receive(file, { files, path, types: EDITOR_TYPES }, (reason) => `FILE_UPLOAD_FAILED: ${reason} Path: ${path}`);
}

export const resourceRow = (project: Project, resource: Resource) => ({
  id: column(resource.id),
  sid: column(project.id),
  ...resourceColumns(resource),
  source_type: resource.bundle ? "generated" : "manual",
  bundle_type: resource.bundle ?? null,
});

const rowsOf = (project: Project) => project.resources.map((resource) => resourceRow(project, resource));
const withName = (project: Project, name?: string | null) =>
  project.resources.find((one) => name && one.filename === name);
export const findResource = (project: Project, id: unknown) => project.resources.find((one) => one.id === Number(id));

/** With `overwrite`, in place of the resource that names the same file. */
export function saveResource(editor: Editor, project: Project, sent, overwrite: boolean) {
  const fields = resourceFields(sent);
  const known = overwrite && withName(project, fields.filename);
  if (known) return { resource: Object.assign(known, fields), isNew: false };
  const resource = { id: editor.ids.next("resource"), filename: null, ...fields };
  project.resources.push(resource);
  return { resource, isNew: true };
}

function addResource(editor: Editor, { user, json, fields, file }: Request & { user: number }, id: string) {
  const sent = Object.keys(fields).length > 0 ? fields : json;
  if (!sent) return crashPage("INVALID_JSON_INPUT");
  const project = editor.project(user, id);
  const overwrite = /^(true|yes|1)$/i.test(sent.overwrite);

  // Only a name given as text is looked up here, so sending the same file again makes a second row.
  const taken = !overwrite && withName(project, sent.filename);
  const clash = taken && `File '${sent.filename}' is already attached to resource: ${taken.title} (ID: ${taken.id})`;
  const errors = missingFields(sent) ?? (clash && { filename: clash });
  if (errors) return Reply.json(400, { message: "VALIDATION_ERROR", errors });

  const uploaded_file = file ? receiveInto(project, "documentation", file) : null;
  const filename = uploaded_file?.file_name ?? sent.filename;
  const { resource, isNew } = saveResource(editor, project, { ...sent, filename }, overwrite);
  // After an overwrite the Editor answers with resource 1, which is seldom this project's.
  const shown = isNew ? resource : findResource(project, 1);
  return { ...SUCCESS, resource: shown ? resourceRow(project, shown) : null, uploaded_file };
}

function addFile(editor: Editor, project: Project, { fields: { upload_id: id }, file }: Request) {
  const sent = id ? takeUpload(editor, id) : file;
  if (sent === null) {
    throw new Refusal(`UPLOAD_NOT_FOUND_OR_NOT_COMPLETED: Upload ID ${id} not found or not completed`);
  }
  const { file_name, full_path } = receiveInto(project, "documentation", sent);
  return { ...SUCCESS, uploaded_file_name: file_name, uploaded_path: full_path, base64: base64(file_name) };
}

function listFiles(project: Project) {
  const timestamp = isoTime(project.created);
  const files = Object.entries({ data: project.data, documentation: project.files }).flatMap(([dir_path, folder]) =>
    [...folder].map(([name, { length: size }]) => {
      return { dir_path, name, size, size_human: humanSize(size), is_dir: false, timestamp };
    }),
  );
  const folder_size = files.reduce((sum, { size }) => sum + size, 0);
  const folder_info = { folder_path: column(project.id), folder_size, folder_size_human: humanSize(folder_size) };
  return { folder_info, files };
}

export const resourceRoutes = (editor: Editor): EditorRoutes => ({
  "GET api/resources/:id": ({ user }, id) => ({ resources: rowsOf(editor.project(user, id)) }),
  "POST api/resources/:id": (request, id) => addResource(editor, request, id),

  "POST api/resources/delete/:id/:resource"({ user }, id, resourceId) {
    const project = editor.project(user, id);
    const resource = findResource(project, resourceId);
    if (!resource) throw new Refusal(`Resource not found: ${resourceId}`);
    // The file goes even if another resource names it.
    project.files.delete(resource.filename!);
    project.resources = project.resources.filter((other) => other !== resource);
    return { ...SUCCESS, resources: rowsOf(project) };
  },

  "GET api/resources/file/:id/:resource"({ user }, id, resourceId) {
    const project = editor.project(user, id);
    const { filename, changed } = findResource(project, resourceId) ?? {};
    if (!filename) throw new Refusal("Resource not found or filename not set");
    const bytes = project.files.get(filename);
    const place = { filename, full_path: `${folderOf(project, "documentation")}/${filename}`, exists: Boolean(bytes) };
    const kind = {
      type: "application/octet-stream",
      extension: extensionOf(filename),
      modified_date: sqlTime(changed!),
    };
    return { ...SUCCESS, file_info: bytes ? { ...place, size: bytes.length, ...kind } : place };
  },

  "GET api/files/:id": ({ user }, id) => refusingAs(bareString, () => listFiles(editor.project(user, id))),
  "POST api/files/:id/documentation": (request, id) =>
    refusingAs(bareString, () => addFile(editor, editor.project(request.user, id), request)),
});
