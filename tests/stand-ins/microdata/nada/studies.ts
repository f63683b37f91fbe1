import { Refusal, Reply, SUCCESS } from "@/tests/stand-ins/microdata/reply";
import { describeViolation, studyViolations, throughDdi, variableViolations } from "@/tests/stand-ins/microdata/schema";
import { jsonOf, type Routes } from "@/tests/stand-ins/microdata/site";
import { digest, isoTime, now, withoutBlanks } from "@/tests/stand-ins/microdata/values";
import { dataFileRow, isPolicy, studyRow, type Nada, type Study } from "./state";

const SECTIONS = ["doc_desc", "study_desc", "provenance", "tags", "additional"];

function assertValid(description: object) {
  const errors = studyViolations(description).map(describeViolation);
  if (errors.length === 0) return;
  errors.push(describeViolation({ path: [], message: "Failed to match all schemas", constraint: "allOf" }));
  throw new Refusal("SCHEMA_VALIDATION_FAILED [survey]: ", { errors });
}

function assertValidVariable(variable, dataFiles) {
  const { file_id, name, vid } = variable;
  if (!dataFiles.some((file) => file.file_id === file_id)) {
    throw new Refusal(`variable creation failed. Variable 'file_id' not found: ${file_id}`);
  }
  const [violation] = variableViolations(variable);
  if (!violation) return;
  const errors = { ...describeViolation(violation), variable_file_id: file_id, variable_name: name, variable_vid: vid };
  throw new Refusal(`VALIDATION_ERROR: VARIABLE: ${vid}: `, { errors });
}

const storedVariable = (nada: Nada, variable) => ({
  ...variable,
  uid: nada.ids.next("variable"),
  fid: variable.file_id,
  labl: variable.labl?.slice(0, 255) ?? null,
});

/** Replaces the description, data files and variables, and keeps the resources. No collection is checked. */
function store(nada: Nada, sent, description, folder: string): Study {
  const { idno } = description.study_desc.title_statement;
  const study: Study = nada.studies.get(idno) ?? {
    ...{ id: nada.ids.next("study"), idno, published: false, accessPolicy: null, resources: [], created: now() },
    ...{ folder, files: new Map(), strandedFiles: new Map() },
  };
  if (study.folder !== folder) Object.assign(study, { folder, strandedFiles: study.files, files: new Map() });
  if (sent.published !== undefined) study.published = Number(sent.published) === 1;
  if (isPolicy(sent.access_policy)) study.accessPolicy = sent.access_policy;
  study.collection = sent.repositoryid ?? "central";
  study.metafile = sent.metafile ?? study.metafile;
  study.metadata = { ...description, schematype: "survey" };
  study.dataFiles = (sent.data_files ?? []).map((file) => ({ ...file, id: nada.ids.next("dataFile") }));
  study.variables = (sent.variables ?? []).map((variable) => storedVariable(nada, variable));
  study.changed = now();
  nada.studies.set(idno, study);
  return study;
}

export function createFromJson(nada: Nada, sent) {
  if (nada.jsonRefusals > 0) {
    nada.jsonRefusals--;
    throw new Refusal("VALIDATION_ERROR");
  }
  const description = Object.fromEntries(SECTIONS.filter((name) => name in sent).map((name) => [name, sent[name]]));
  assertValid(description);
  const idno = description.study_desc?.title_statement.idno;
  if (!idno) throw new Refusal("IDNO-NOT-SET");
  const existing = nada.studies.get(idno);
  if (existing && sent.overwrite !== "yes") {
    throw new Refusal("VALIDATION_ERROR", { errors: [`IDNO already exists. ${existing.id}`] });
  }
  for (const variable of sent.variables ?? []) assertValidVariable(variable, sent.data_files ?? []);

  const study = store(nada, sent, description, `central/${digest("md5", idno)}`);
  const dataset = { ...studyRow(study, String), dirpath: study.folder };
  return { ...SUCCESS, dataset, _links: { view: `${nada.url}/index.php/catalog/${study.id}` } };
}

/** What NADA makes of the same study when it comes as DDI. Its variables are not validated. */
export function createFromDdi(nada: Nada, sent) {
  const description = throughDdi(sent);
  assertValid({ study_desc: {}, ...withoutBlanks(description) });
  const { idno } = description.study_desc.title_statement;
  const existing = nada.studies.get(idno);
  if (existing && sent.overwrite !== "yes") throw new Refusal(`SURVEY_ALREADY_EXISTS: ${existing.id}`);

  const folder = existing?.folder ?? `${sent.repositoryid}/${digest("md5", `${sent.repositoryid}:${idno}`)}`;
  const access_policy = isPolicy(sent.access_policy) ? sent.access_policy : "data_na";
  const study = store(nada, { ...sent, access_policy, metafile: `${idno}.xml` }, description, folder);
  study.files.set(study.metafile!, ddiOf(study));
  const { published, repositoryid } = studyRow(study, String);
  const sid = existing ? String(study.id) : study.id;
  return {
    ...SUCCESS,
    survey: { sid, idno, varcount: study.variables.length, published, repositoryid, folder },
    rdf: [],
  };
}

/** A DDI file cut down to what a test would look for in one: the title, the variables and their statistics. */
export function ddiOf({ idno, metadata, variables }: Study) {
  const each = (list, write) => (list ?? []).map(write).join("");
  const statistic = (tag: string) => (stat) => `<${tag} type="${stat.type}">${stat.value}</${tag}>`;
  const category = ({ value, stats }) =>
    `<catgry><catValu>${value}</catValu>${each(stats, statistic("catStat"))}</catgry>`;
  const variable = ({ vid, name, var_sumstat, var_catgry }) =>
    `<var ID="${vid}" name="${name}">${each(var_sumstat, statistic("sumStat"))}${each(var_catgry, category)}</var>\n`;
  const title = `<titl>${metadata.study_desc.title_statement.title}</titl>`;
  return Buffer.from(`<codeBook ID="${idno}">${title}<dataDscr>\n${each(variables, variable)}</dataDscr></codeBook>`);
}

export const studyReply = (study: Study) => ({
  ...SUCCESS,
  dataset: { ...studyRow(study, isoTime), metadata: study.metadata },
});

function changeOptions(nada: Nada, study: Study, { published, access_policy, owner_collection }) {
  if (owner_collection !== undefined && !nada.collections.includes(owner_collection)) {
    throw new Refusal("VALIDATION_ERRORS", {
      errors: { repositoryid: `Collection does not exist: ${owner_collection}` },
    });
  }
  if (published === undefined && owner_collection === undefined && !isPolicy(access_policy)) {
    throw new Refusal("NO_PARAMS_PROVIDED");
  }
  if (published !== undefined) study.published = Number(published) === 1;
  if (isPolicy(access_policy)) study.accessPolicy = access_policy;
  study.collection = owner_collection ?? study.collection;
  return SUCCESS;
}

export const studyRoutes = (nada: Nada): Routes => ({
  "POST api/datasets/create/survey": (request) => createFromJson(nada, jsonOf(request)),
  "GET api/datasets/:idno": (_, idno) => studyReply(nada.study(idno)),
  "PUT api/datasets/:idno": (request, idno) => changeOptions(nada, nada.study(idno), jsonOf(request)),

  "GET api/datasets/check_idno/:idno"(_, idno) {
    const study = nada.studies.get(idno);
    if (!study) return Reply.json(404, { status: "not-found", idno, message: "IDNO NOT FOUND" });
    return { ...SUCCESS, idno, id: String(study.id) };
  },

  "DELETE api/datasets/:idno"(_, idno) {
    nada.studies.delete(nada.study(idno).idno);
    return { ...SUCCESS, message: "DELETED" };
  },

  "POST api/datasets/datafiles/:idno"(request, idno) {
    const study = nada.study(idno);
    const file = { ...jsonOf(request), id: nada.ids.next("dataFile") };
    if (study.dataFiles.some(({ file_id }) => file_id === file.file_id)) {
      const file_id = "FILE_ID already exists. The FILE_ID should be unique.";
      throw new Refusal(`VALIDATION_ERROR: ${file_id}`, { errors: { file_id } });
    }
    study.dataFiles.push(file);
    return { ...SUCCESS, datafile: dataFileRow(study, file) };
  },

  "POST api/datasets/variables/:idno"(request, idno) {
    const study = nada.study(idno);
    const sent = [jsonOf(request)].flat();
    for (const variable of sent) assertValidVariable(variable, study.dataFiles);
    const vids = sent.map(({ vid }) => vid);
    const others = study.variables.filter(({ vid }) => !vids.includes(vid));
    study.variables = [...others, ...sent.map((variable) => storedVariable(nada, variable))];
    return { ...SUCCESS, variables: vids };
  },
});
