import { extensionOf, humanSize, stemOf } from "@/tests/stand-ins/microdata/files";
import { Refusal, SUCCESS } from "@/tests/stand-ins/microdata/reply";
import { jsonOf } from "@/tests/stand-ins/microdata/site";
import { column, columns, without } from "@/tests/stand-ins/microdata/values";
import { folderOf, type DataFile, type Editor, type EditorRoutes, type Project } from "./state";

const variablesOf = (project: Project, fid: string) => project.variables.filter((one) => one.fid === fid);

export function addDataFile(editor: Editor, project: Project, fields): DataFile {
  const last = Math.max(0, ...project.dataFiles.map(({ file_id }) => Number(file_id.slice(1))));
  const file = { file_id: `F${last + 1}`, ...fields, id: editor.ids.next("dataFile") };
  project.dataFiles.push(file);
  return file;
}

/** Replaces the whole record of the variable with that name, so what is not sent again is lost. */
export function saveVariable(editor: Editor, project: Project, sent) {
  const known = variablesOf(project, sent.fid).find(({ name }) => name === sent.name);
  const variable = {
    var_invalrng: { values: [] },
    ...(sent.sum_stats_options?.freq === false ? without(sent, "var_catgry") : sent),
    file_id: sent.fid,
    uid: known?.uid ?? String(editor.ids.next("variable")),
  };
  if (known) project.variables[project.variables.indexOf(known)] = variable;
  else project.variables.push(variable);
}

/** The data files and variables that come inside a project's document. They are added to those that it has. */
export function importDictionary(editor: Editor, project: Project, { data_files = [], variables = [] }) {
  for (const sent of data_files) {
    const fields = without(sent, "file_id");
    const known = project.dataFiles.find(({ file_name }) => file_name === sent.file_name);
    const { file_id: fid } = known ? Object.assign(known, fields) : addDataFile(editor, project, fields);
    for (const variable of variables.filter((one) => one.fid === sent.file_id)) {
      const var_catgry_labels = (variable.var_catgry ?? []).map(({ value, labl = "" }) => ({ value, labl }));
      saveVariable(editor, project, { var_catgry_labels, ...variable, fid });
    }
  }
}

function fileInfo(project: Project, filename: string) {
  const dirname = folderOf(project, "data");
  const bytes = project.data.get(filename);
  const info = { filename, filepath: `${dirname}/${filename}`, file_exists: bytes !== undefined };
  if (!bytes) return info;
  const file_info = { dirname, basename: filename, extension: extensionOf(filename), filename: stemOf(filename) };
  return { ...info, file_info, file_size: humanSize(bytes.length) };
}

/** The variables are counted, whatever count was sent. */
export const dataFileRow = (project: Project, file: DataFile) => ({
  ...columns("id file_id file_name description case_count producer data_checks missing_data version notes", file),
  ...columns("metadata wght file_physical_name store_data", file),
  ...{ sid: column(project.id), created_by: column(project.owner), changed_by: column(project.owner) },
  ...{ created: column(project.created), changed: column(project.created) },
  var_count: variablesOf(project, file.file_id).length === 0 ? 0 : String(variablesOf(project, file.file_id).length),
});

function listDataFiles(project: Project) {
  const rows = project.dataFiles.map((file) => {
    const row = dataFileRow(project, file);
    const original = row.file_physical_name;
    const file_info = original
      ? { original: fileInfo(project, original), csv: fileInfo(project, `${file.file_name}.csv`) }
      : [];
    return [file.file_id, { ...row, file_info }];
  });
  return { datafiles: rows.length > 0 ? Object.fromEntries(rows) : [] };
}

function describeDataFile(editor: Editor, project: Project, sent) {
  const errors = {
    ...(sent.file_name ? {} : { file_name: "The File name field is required." }),
    ...(sent.file_id ? {} : { file_id: "The File ID field is required." }),
  };
  const reasons = Object.values(errors).join("<BR/>");
  if (reasons) throw new Refusal(`VALIDATION_ERROR: ${reasons}`, { errors });

  // What looks like an extension is cut off twice, and only the name has to be new.
  const file_name = stemOf(stemOf(sent.file_name));
  if (project.dataFiles.some((file) => file.file_name === file_name))
    throw new Refusal("Data file name already exists");
  addDataFile(editor, project, { ...sent, file_name });
  const by = column(project.owner);
  const added = { created_by: by, changed_by: by, sid: column(project.id), file_uri: sent.file_name };
  return { ...SUCCESS, datafile: { ...sent, file_name: stemOf(sent.file_name), ...added } };
}

/** Each is saved before the next is looked at, and none is held against the schema. */
function saveVariables(editor: Editor, project: Project, sent) {
  const variables = Array.isArray(sent) && sent.length > 0 ? sent : [sent];
  const fids = project.dataFiles.map(({ file_id }) => file_id);
  for (const variable of variables) {
    if (!variable.fid) throw new Refusal("`fid` is required");
    if (!fids.includes(variable.fid)) throw new Refusal(`Invalid \`fid\`: valid values are: ${fids.join(", ")}`);
    for (const key of ["vid", "name"]) if (!variable[key]) throw new Refusal(`\`${key}\` is required`);
    saveVariable(editor, project, variable);
  }
  return { ...SUCCESS, variables: variables.map(({ vid }) => vid) };
}

export const dictionaryRoutes = (editor: Editor): EditorRoutes => ({
  "GET api/datafiles/:id": ({ user }, id) => listDataFiles(editor.projectById(user, id)),
  "POST api/datafiles/:id": (request, id) =>
    describeDataFile(editor, editor.project(request.user, id), jsonOf(request)),

  "POST api/datafiles/delete/:id/:fid"({ user }, id, fid) {
    const project = editor.project(user, id);
    const name = project.dataFiles.find(({ file_id }) => file_id === fid)?.file_name;
    for (const filename of project.data.keys()) if (stemOf(filename) === name) project.data.delete(filename);
    project.dataFiles = project.dataFiles.filter(({ file_id }) => file_id !== fid);
    project.variables = project.variables.filter((variable) => variable.fid !== fid);
    return SUCCESS;
  },

  "POST api/variables/:id": (request, id) =>
    saveVariables(editor, editor.projectById(request.user, id), jsonOf(request)),

  "GET api/variables/:id/:fid"({ user, query }, id, fid) {
    const shown = (variable) =>
      query.get("detailed") === "1"
        ? { is_weight: "0", var_wgt_id: "0", ...variable }
        : { ...columns("uid fid vid name", variable), field_dtype: "" };
    const row = (variable) => ({ sid: id, sort_order: "0", ...shown(variable), labl: variable.labl ?? "" });
    return { variables: variablesOf(editor.projectById(user, id), fid).map(row) };
  },
});
