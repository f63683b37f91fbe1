import { form } from "./client";
import { exchangeNamed, type Replayer } from "./replay";

/** What must have happened before a recorded request: the names of other exchanges, or steps of its own. */
export type Scene = (string | ((r: Replayer) => unknown))[];

const file = (name: string, size = 123) => new File([Buffer.alloc(size)], name);
const resource =
  (dctype: string, title: string, name: string, more = {}) =>
  (r: Replayer) =>
    r.ask("resources/:id", form({ dctype, title, file: file(name), ...more }));
const publishAs = (name: string) => (r: Replayer) => r.publishAs(name);
const importFile = (name?: string, bytes?: Buffer) => (r: Replayer) => r.importFile(name, bytes);
const drain = (r: Replayer) => r.standIn.worker.drain();
const pause = (r: Replayer) => (r.standIn.worker.isPaused = true);
const zip = { dcformat: "application/zip" };

const badConnection = ({ standIn: { editor } }: Replayer) =>
  editor.connections.push({ ...editor.connections[0], id: 2, key: "wrong" });

/** Gives every category a place in var_catgry_labels, which keeps the study on NADA's JSON route. */
async function listCategories(r: Replayer) {
  const { variables } = (await r.ask("variables/:id/F1?detailed=1")).json;
  const listed = (variable) => (variable.var_catgry ?? []).map(({ value, labl = "" }) => ({ value, labl }));
  await r.ask(
    "variables/:id",
    variables.map((variable) => ({ ...variable, var_catgry_labels: listed(variable) })),
  );
}

/** The survey as the R pipeline sends it, whose ages put it on the DDI route. */
const survey: Scene = [
  "editor-create-r-shape",
  importFile(),
  "editor-resource-create",
  "editor-resource-create",
  resource("prg", "Stata Program", "THA_2021_GLD_ALL.do", { author: "GLD", dcformat: "text/plain" }),
  resource("dat/oth", "Additional Data", "Additional_Data_THA.zip", zip),
];
const publishedSurvey = [...survey, publishAs("editor-job-publish-completed-via-ddi-thumbnail-error")];

const project: Scene = ["editor-create"];
const release = [...project, importFile(), listCategories];
const publishedRelease = [...release, publishAs("editor-job-publish-completed")];
const technical = resource("doc/tec", "Technical Documents", "Technical_THA.zip", zip);

const openUpload = [...project, "editor-upload-init"];
const twoChunks = [...openUpload, "editor-upload-chunk", (r: Replayer) => r.sendChunk(0, 64)];
const upload = [...twoChunks, "editor-upload-chunk-last"];

function createAs(idno: string) {
  const { study_desc } = exchangeNamed("editor-create").request.json;
  const title_statement = { ...study_desc.title_statement, idno };
  return { idno, study_desc: { ...study_desc, title_statement } };
}

const each = (names: string, scene: Scene) => Object.fromEntries(names.split(/\s+/).map((name) => [name, scene]));
const failedPublication = (name: string, scene: Scene) => ({ [name]: [...scene, publishAs(name)] });

export const scenes: Record<string, Scene> = {
  ...each(
    `editor-create editor-create-r-shape editor-create-bad-idno editor-create-invalid-accepted editor-job-missing
     editor-lookup-missing editor-upload-limits editor-upload-init editor-upload-init-bad-type
     editor-upload-init-chunk-too-large editor-upload-r-path-404 nada-access-codes nada-catalog-missing
     nada-check-idno-missing nada-create nada-create-integer-category nada-create-invalid`,
    [],
  ),
  "editor-auth-bad-key": [(r) => (r.keys["metadata-editor"] = "wrong")],
  "nada-auth-bad-key": [(r) => (r.keys.nada = "wrong")],
  "editor-connections-list": [(r) => (r.standIn.editor.connections[0].title = "Local NADA")],

  // Projects
  ...each("editor-create-duplicate editor-extra-fields editor-lookup-found editor-validate-ok", [
    "editor-create-r-shape",
  ]),
  "editor-create-collection-denied": [(r) => r.standIn.editor.collections.set(1, [])],
  "editor-create-overwrite": project,
  "editor-lookup-not-yours": [(r) => r.standIn.seedProject("DDI_OTHER")],
  "editor-validate-failed": ["editor-create-invalid-accepted"],

  // Import
  ...each("editor-import-queued editor-import-bad-type editor-import-too-large editor-import-requeue", project),
  ...each(
    `editor-datafile-delete editor-datafiles-list editor-import-duplicate editor-job-import-completed
     editor-variables-list editor-variables-update editor-generate-microdata-queued`,
    [...project, importFile()],
  ),
  "editor-job-import-completed-corrupt-file": [...project, importFile("corrupt.dta", Buffer.alloc(500, 7))],
  "editor-job-import-failed": [
    ...project,
    importFile("first.dta"),
    (r) => (r.standIn.editor.isDataServiceUp = false),
    importFile("second.dta"),
  ],
  "editor-job-generate-microdata-completed": [...project, importFile(), "editor-generate-microdata-queued", drain],

  // Chunks
  ...each("editor-upload-chunk editor-upload-chunk-size-mismatch editor-import-upload-incomplete", openUpload),
  ...each("editor-upload-chunk-after-complete editor-import-by-upload-id", upload),
  "editor-upload-status": [...openUpload, "editor-upload-chunk"],
  "editor-upload-chunk-last": twoChunks,
  "editor-upload-status-gone": [
    ...upload,
    (r) => r.ask("jobs/import_microdata/:id", form({ upload_id: [...r.standIn.editor.uploads.keys()][0] })),
  ],
  "editor-file-by-upload-id": [
    ...project,
    (r) => r.replay("editor-upload-init", { filename: "Questionnaires X.zip", total_size: 64, total_chunks: 1 }),
    (r) => r.sendChunk(0, 64),
  ],

  // The Editor's resources
  ...each(
    `editor-resource-bad-type editor-resource-create editor-resource-for-uploaded-file editor-resource-invalid
     editor-resource-microdata editor-resource-too-large editor-resource-too-large-200-html`,
    project,
  ),
  "editor-resource-repeat-duplicates": [...project, "editor-resource-create"],
  "editor-resource-overwrite": [...survey, ...project, technical],
  "editor-resources-list": survey,

  // Publication
  "editor-publish-queued": project,
  "editor-job-pending": [...project, pause, "editor-import-queued", "editor-job-pending"],
  "editor-jobs-by-project": [...project, pause, "editor-import-queued", "editor-publish-queued"],
  ...each(
    `editor-job-publish-completed-via-ddi-thumbnail-error editor-catalog-info nada-check-idno-found nada-files-list
     nada-study-from-r-shape nada-variables-list`,
    publishedSurvey,
  ),
  "editor-catalog-info-bad-nada-key": [...project, badConnection],
  "editor-job-publish-completed": [
    ...publishedSurvey,
    ...release,
    technical,
    publishAs("editor-job-publish-completed"),
    publishAs("editor-job-publish-completed"),
  ],
  ...failedPublication("editor-job-publish-completed-resource-error", [
    (r) => r.replay("editor-create", createAs("DDI_T3_WB")),
    importFile("two.csv", Buffer.from("hhid,weight\nh1,1.5\n")),
    (r) =>
      r.ask(
        "variables/:id",
        ["hhid", "weight"].map((name, i) => ({ fid: "F1", vid: `V${i + 1}`, name, labl: name })),
      ),
    resource("doc/tec", "Metadata", "meta.xml"),
    technical,
  ]),
  ...failedPublication("editor-job-publish-failed-connection", project),
  ...failedPublication("editor-job-publish-failed-exists", publishedRelease),
  ...failedPublication("editor-job-publish-failed-nada-key", [...project, technical, badConnection]),
  ...failedPublication("editor-job-publish-failed-schema", ["editor-create-invalid-accepted"]),

  // NADA
  ...each("nada-catalog-live nada-publish nada-unpublish", publishedRelease),
  "nada-catalog-draft": [...publishedRelease, "nada-unpublish"],
  "nada-resources-list": [
    ...release,
    technical,
    "editor-generate-microdata-queued",
    drain,
    "editor-resource-microdata",
    resource("dat/oth", "Additional Data", "Additional_Data_THA.zip"),
    publishAs("editor-job-publish-completed"),
  ],
  ...each(
    `nada-create-duplicate nada-datafile-add nada-delete nada-file-bad-type nada-file-too-large nada-file-upload
     nada-resource-create`,
    ["nada-create"],
  ),
  ...each("nada-resource-delete nada-resource-duplicate", ["nada-create", "nada-resource-create"]),
  "nada-resource-overwrite": [...publishedSurvey, "nada-create", "nada-resource-create"],
  "nada-variables-add": ["nada-create", "nada-datafile-add"],
};
