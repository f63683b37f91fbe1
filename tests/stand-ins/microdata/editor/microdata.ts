import { zipSync } from "fflate";
import { base64, stemOf, storedName } from "@/tests/stand-ins/microdata/files";
import { Refusal, SUCCESS } from "@/tests/stand-ins/microdata/reply";
import { jsonOf, type Request } from "@/tests/stand-ins/microdata/site";
import { now } from "@/tests/stand-ins/microdata/values";
import { analyse } from "./data-service";
import { addDataFile, saveVariable } from "./dictionary";
import { queued } from "./jobs";
import { receiveInto, resourceRow, saveResource } from "./resources";
import { folderOf, type Editor, type EditorRoutes, type Project } from "./state";
import { takeUpload } from "./uploads";

function assertDataService(editor: Editor) {
  if (!editor.isDataServiceUp) throw new Refusal("cURL error 7: Failed to connect to the data service");
}

/** Variables are added or replaced by name, so those that a new file lacks stay. The .dta gives way to a CSV. */
async function importFile(editor: Editor, project: Project, { project_id, file_id }) {
  assertDataService(editor);
  const file = project.dataFiles.find((other) => other.file_id === file_id);
  const name = file?.file_physical_name;
  if (!file || !name) throw new Refusal(`Data file not found: ${file_id}`);

  const found = await analyse(name, project.data.get(name)!);
  const csv_file = found && `${file.file_name}.csv`;
  if (found) {
    for (const variable of found.variables) saveVariable(editor, project, { ...variable, fid: file_id });
    project.data.delete(name);
    project.data.set(csv_file!, found.csv);
    Object.assign(file, { case_count: found.rows, file_physical_name: csv_file });
  }
  return {
    ...{ file_id, project_id, datafile_path: `${folderOf(project, "data")}/${name}` },
    ...{ variables_imported: found?.variables.length ?? 0, case_count: found?.rows ?? null, csv_file },
    ...{ fastapi_job_id: `job-${now()}`, fastapi_status: "done", message: "Microdata import completed successfully" },
  };
}

const queueImport = (editor: Editor, project: Project, payload) =>
  editor.worker.enqueue({
    ...{ type: "import_microdata", user: project.owner, payload, identity: [payload.project_id, payload.file_id] },
    maxAttempts: 3,
    work: () => importFile(editor, project, payload),
  });

function sentFile(editor: Editor, { fields, file }: Request) {
  const sent = fields.upload_id ? takeUpload(editor, fields.upload_id) : file;
  if (sent === null) {
    throw new Refusal(
      "Resumable upload not found or not complete. Upload all chunks before registering the data file.",
    );
  }
  if (!sent || sent.isTooLarge) {
    throw new Refusal("File upload is required, or provide upload_id after completing a chunked upload.");
  }
  return sent;
}

function receiveImport(editor: Editor, project: Project, request: Request) {
  const sent = sentFile(editor, request);
  const file_name = stemOf(storedName(sent.name));
  const known = project.dataFiles.find((file) => file.file_name === file_name);
  // Only 1 means yes here.
  if (known && request.fields.overwrite !== "1") {
    throw new Refusal("Data file already exists. To overwrite, use the overwrite parameter.");
  }

  const { file_name: name } = receiveInto(project, "data", sent);
  const file = known ?? addDataFile(editor, project, { file_name, wght: project.dataFiles.length + 1, store_data: 1 });
  file.file_physical_name = name;
  const { file_id } = file;
  return queued(queueImport(editor, project, { project_id: String(project.id), file_id }), {
    message: "File uploaded and import job created successfully",
    file_id,
    upload_result: { uploaded: { uploaded_file_name: name, base64: base64(name) }, file_id },
  });
}

/** Named as the real zip is, but holding the imported CSV files as they are. */
function generateResource(editor: Editor, project: Project, { project_id, export_format, overwrite }) {
  assertDataService(editor);
  const filename = `${project.idno}_STATA14.zip`;
  project.files.set(filename, Buffer.from(zipSync(Object.fromEntries(project.data))));
  const fields = { filename, dctype: "dat/micro", dcformat: "application/zip", title: "Data in Stata 14 format" };
  const { resource } = saveResource(editor, project, fields, overwrite);
  resource.bundle = "zip";
  const made = { resource_id: resource.id, resource: resourceRow(project, resource), filename };
  return { ...SUCCESS, project_id, export_format, ...made, links_count: project.dataFiles.length };
}

export const microdataRoutes = (editor: Editor): EditorRoutes => ({
  "POST api/jobs/import_microdata/:id"(request, id) {
    // With an idno the call misses this route, and is read as an empty order for any job.
    if (!/^\d+$/.test(id)) throw new Refusal("Request body is required");
    return receiveImport(editor, editor.projectById(request.user, id), request);
  },

  "POST api/jobs"(request) {
    const { job_type, payload } = jsonOf(request);
    if (job_type !== "import_microdata") throw new Refusal(`Invalid job_type: ${job_type}`);
    const project = editor.project(request.user, payload.project_id);
    return queued(queueImport(editor, project, { ...payload, user_id: String(request.user) }));
  },

  "POST api/jobs/generate_microdata_resource"(request) {
    const payload = jsonOf(request);
    const project = editor.project(request.user, payload.project_id);
    const job = editor.worker.enqueue({
      ...{ type: "generate_microdata_resource", user: request.user, payload, identity: [payload], maxAttempts: 2 },
      work: () => generateResource(editor, project, payload),
    });
    return queued(job, { message: `Job created successfully. Poll GET /api/jobs/${job.uuid} for status.` });
  },
});
