import { base64, humanSize, NADA_TYPES, receive } from "@/tests/stand-ins/microdata/files";
import { bareString, Refusal, refusalWith, refusingAs, SUCCESS } from "@/tests/stand-ins/microdata/reply";
import {
  missingFields,
  resourceColumns,
  resourceFields,
  type Resource,
} from "@/tests/stand-ins/microdata/resource-row";
import type { Routes, SentFile } from "@/tests/stand-ins/microdata/site";
import { isoTime } from "@/tests/stand-ins/microdata/values";
import type { Nada, Study } from "./state";

const resourceRow = (study: Study, resource: Resource) => ({
  resource_id: String(resource.id),
  survey_id: String(study.id),
  ...resourceColumns(resource),
});

/** Only these two types are gated: "dat/oth" is open to anyone. */
export const isMicrodata = ({ dctype }: Resource) => /\[dat(\/micro)?\]/.test(dctype);

export const listResources = (study: Study, links: (resource: Resource) => object) => ({
  ...SUCCESS,
  total: study.resources.length,
  resources: study.resources.map((resource) => ({
    ...resourceRow(study, resource),
    changed: isoTime(resource.changed),
    ...links(resource),
  })),
});

export const underErrors = ({ message }: Refusal) => ({ status: "failed", errors: message });

const receiveInto = (study: Study, file?: SentFile) =>
  receive(
    file,
    { files: study.files, path: `/srv/nada/datafiles/${study.folder}`, types: NADA_TYPES },
    (reason) => `<p>${reason}</p>`,
  );

export function addFile(nada: Nada, idno: string, file?: SentFile) {
  const { file_name } = refusingAs(bareString, () => receiveInto(nada.study(idno), file));
  return { ...SUCCESS, uploaded_file_name: file_name, base64: base64(file_name) };
}

/** After an overwrite NADA answers with the first resource that it ever stored, whichever study has it. */
function firstResource(nada: Nada) {
  for (const study of nada.studies.values()) {
    const first = study.resources.find(({ id }) => id === 1);
    if (first) return resourceRow(study, first);
  }
  return null;
}

/** The same resource is one with the same file name, title and type, so a new title makes a second row. */
export const addResource = (nada: Nada, idno: string, sent, file?: SentFile) =>
  refusingAs(bareString, () => {
    const study = nada.study(idno);
    const errors = missingFields(sent);
    if (errors) throw refusalWith(400, { message: "VALIDATION_ERROR", errors });
    const uploaded_file = file ? receiveInto(study, file) : null;
    const fields = resourceFields({ ...sent, filename: uploaded_file?.file_name ?? sent.filename });
    const same = study.resources.find((row) =>
      ["filename", "title", "dctype"].every((key) => row[key] === fields[key]),
    );
    if (same && sent.overwrite !== "yes") {
      throw new Refusal("Resource already exists. To overwrite, set overwrite to 'yes'");
    }
    if (same) {
      Object.assign(same, fields);
      return { ...SUCCESS, resource: firstResource(nada), uploaded_file };
    }
    const resource = { id: nada.ids.next("resource"), ...fields };
    study.resources.push(resource);
    return { ...SUCCESS, resource: resourceRow(study, resource), uploaded_file };
  });

/** Rows only: their files stay in the study's folder. */
export function deleteResources(nada: Nada, idno: string) {
  refusingAs(bareString, () => nada.study(idno)).resources = [];
  return SUCCESS;
}

export const resourceRoutes = (nada: Nada): Routes => ({
  "POST api/resources/:idno": ({ json, fields, file }, idno) => addResource(nada, idno, json ?? fields, file),
  "DELETE api/datasets/:idno/resources/delete_all": (_, idno) => deleteResources(nada, idno),

  "DELETE api/resources/:idno/:id"(_, idno, id) {
    const study = nada.study(idno);
    study.resources = study.resources.filter((resource) => resource.id !== Number(id));
    return { ...SUCCESS, resource_id: id };
  },

  "GET api/datasets/:idno/resources"(_, idno) {
    const study = refusingAs(underErrors, () => nada.study(idno));
    const downloads = `${nada.url}/index.php/api/resources/download/${study.id}`;
    return listResources(study, (resource) => ({
      dataset_idno: idno,
      is_microdata: isMicrodata(resource),
      _links: {
        download: `${downloads}/${resource.id}/${encodeURIComponent(resource.filename!)}?id_format=id`,
        type: "download",
      },
    }));
  },
});

export const fileRoutes = (nada: Nada): Routes => ({
  "POST api/datasets/:idno/files": ({ file }, idno) => addFile(nada, idno, file),

  "GET api/datasets/:idno/files"(_, idno) {
    const study = refusingAs(bareString, () => nada.study(idno));
    const files = [...study.files].map(([name, bytes]) => ({
      name,
      rel_path: `/${name}`,
      base64: base64(name),
      date: isoTime(study.changed),
      fileperms: "-rw-r--r--",
      size: humanSize(bytes.length),
    }));
    return { ...SUCCESS, total: files.length, files };
  },

  "DELETE api/datasets/:idno/files/:encoded": (_, idno, encoded) =>
    refusingAs(
      ({ message }) => ({ status: "error", message }),
      () => {
        const path = decodeURIComponent(Buffer.from(encoded, "base64").toString());
        if (!nada.study(idno).files.delete(path.replace(/^\//, ""))) throw new Refusal(`FILE_NOT_FOUND: ${path}`);
        return SUCCESS;
      },
    ),
});
