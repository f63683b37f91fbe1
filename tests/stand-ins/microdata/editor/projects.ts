import { randomUUID } from "node:crypto";
import { Refusal, SUCCESS } from "@/tests/stand-ins/microdata/reply";
import {
  describeViolation,
  pointerTo,
  strayKeys,
  studyViolations,
  typeOf,
  variableViolations,
  type Violation,
} from "@/tests/stand-ins/microdata/schema";
import { jsonOf } from "@/tests/stand-ins/microdata/site";
import { column, columns, isoTime, summaryOf, without, withoutBlanks } from "@/tests/stand-ins/microdata/values";
import { importDictionary } from "./dictionary";
import { TEMPLATE, type Editor, type EditorRoutes, type Project } from "./state";

const NOT_METADATA = "idno type overwrite collection_ids template_uid data_files variables variable_groups";

/** NADA knows a study by this idno, which nothing keeps equal to the project's own. */
export const studyIdnoOf = (project: Project): string | null =>
  project.metadata?.study_desc?.title_statement?.idno ?? null;

const projectRow = (project: Project) => ({
  id: String(project.id),
  idno: project.idno,
  study_idno: studyIdnoOf(project),
  type: "microdata",
  ...without(summaryOf(project.metadata ?? {}), "authoring_entity"),
  ...(project.metadata ? {} : { title: "untitled" }),
  created: isoTime(project.created),
  changed: isoTime(project.created),
  template_uid: project.template,
  ...columns("pid abbreviation published is_locked version_number version_created version_created_by"),
});

function assertIdno(idno: string) {
  const refusal = (rule: string) => new Refusal(`IDNO_INVALID_FORMAT: ${rule}`);
  if (/[^\w.-]/.test(idno)) throw refusal("Only alphanumeric characters, dashes, underscores, and periods are allowed");
  if (/^\d+$/.test(idno)) throw refusal("IDNO cannot be numeric only");
  if (idno.length > 200) throw refusal("IDNO cannot be longer than 200 characters");
}

/** Nothing is validated. Overwriting replaces the description, and keeps data files, variables and resources. */
function create(editor: Editor, user: number, sent) {
  const { idno = randomUUID(), overwrite, collection_ids: collections = [], template_uid: template } = sent;
  for (const id of collections) editor.assertCollection(user, id);
  const exists = editor.projects.has(idno);
  const mayOverwrite = typeof overwrite === "string" ? /^(yes|true)$/i.test(overwrite) : Boolean(overwrite);
  if (exists && !mayOverwrite) throw new Refusal(`Project with this IDNO already exists: ${idno}`);
  if (!exists) assertIdno(idno);

  const project = exists ? editor.project(user, idno) : editor.addProject(idno, user);
  if (template && template !== TEMPLATE) throw new Refusal(`TEMPLATE_NOT_FOUND: ${template}`);
  project.template = template ?? project.template;
  project.metadata = without(sent, NOT_METADATA);
  project.collections = [...new Set([...project.collections, ...collections.map(Number)])];
  importDictionary(editor, project, sent);
  return { ...SUCCESS, id: exists ? String(project.id) : project.id };
}

const errorOf = (violation: Violation) => ({
  ...describeViolation(violation),
  constraint: { name: violation.constraint, params: { property: violation.property } },
});

function validate(project: Project) {
  const errors = studyViolations(project.metadata ?? {}).map(errorOf);
  if (errors.length > 0) throw new Refusal("SCHEMA_VALIDATION_FAILED [microdata]: ", { errors });

  for (const variable of project.variables) {
    const errors = variableViolations(withoutBlanks(variable)).map((violation) => ({
      ...errorOf(violation),
      property: `variables/${variable.fid}`,
      message: `${violation.message} - FILE: ${variable.fid} - Variable: ${variable.name}`,
    }));
    if (errors.length > 0) throw new Refusal("VALIDATION_ERROR: SCHEMA_VALIDATION_FAILED [variable]: ", { errors });
  }
  return SUCCESS;
}

function extraField({ path, stray }) {
  const text = Array.isArray(stray) ? `[Array: ${stray.length} items]` : String(stray);
  const key = path.at(-1);
  return {
    field: /^\d+$/.test(key) ? Number(key) : key,
    path: pointerTo(path),
    type: typeOf(stray),
    value_preview: text.length > 100 ? `${text.slice(0, 100)}...` : text,
  };
}

export const projectRoutes = (editor: Editor): EditorRoutes => ({
  "POST api/editor/create/survey": (request) => create(editor, request.user, jsonOf(request)),
  "GET api/editor/validate/:id": ({ user }, id) => validate(editor.project(user, id)),

  "GET api/editor/basic_info/:id": ({ user }, id) => ({
    ...SUCCESS,
    project: { ...projectRow(editor.project(user, id)), has_thumbnail: false },
  }),

  "GET api/editor/:id"({ user }, id) {
    const project = editor.project(user, id);
    return { ...SUCCESS, project: { ...projectRow(project), metadata: project.metadata } };
  },

  "GET api/editor"({ user, query }) {
    const own = [...editor.projects.values()].filter(({ owner }) => owner === user).reverse();
    const limit = Number(query.get("limit") ?? 100);
    const projects = own.slice(0, limit).map(projectRow);
    return { ...SUCCESS, total: own.length, found: projects.length, offset: 0, limit, projects };
  },

  // Its study stays in NADA, live or not.
  "POST api/editor/delete/:id"({ user }, id) {
    editor.projects.delete(editor.project(user, id).idno);
    return SUCCESS;
  },

  "GET api/validation/:id/extra_fields": ({ user }, id) => ({
    ...SUCCESS,
    result: {
      schema_uid: "microdata",
      extra_fields: strayKeys(editor.project(user, id).metadata ?? {}).map(extraField),
    },
  }),

  "GET api/templates/:uid"(_, uid) {
    if (uid !== TEMPLATE) throw new Refusal("TEMPLATE_NOT_FOUND");
    return { uid, template_type: "core", name: "Microdata DDI 2.5 EN", data_type: "microdata", lang: "en" };
  },

  "GET api/collections/:id"({ user }, id) {
    editor.assertCollection(user, id);
    return { ...SUCCESS, collection: { id, title: `Collection ${id}` } };
  },

  "GET api/catalog_connections": ({ user }) => ({
    ...SUCCESS,
    connections: editor.connections
      .filter(({ owner }) => owner === user)
      .map(({ id, title, url }) => ({ id: column(id), title, url, user_id: column(user) })),
  }),
});
