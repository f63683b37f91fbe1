import { attempt, phpJson, Refusal } from "@/tests/stand-ins/microdata/reply";
import { jsonOf } from "@/tests/stand-ins/microdata/site";
import { now, sqlTime } from "@/tests/stand-ins/microdata/values";
import { queued } from "./jobs";
import { Link } from "./link";
import { findResource } from "./resources";
import type { Editor, EditorRoutes } from "./state";

/** Only the description can fail the job. Other failures leave it completed, and the study perhaps live. */
function publish(editor: Editor, payload) {
  const { project_id, catalog_connection_id } = payload;
  const project = editor.findById(project_id);
  if (!project)
    throw new Refusal(
      "Failed to prepare project for publishing (JSON generation): download_project_json::Project folder not found",
    );
  const link = () => new Link(editor, project, catalog_connection_id);

  const results = {
    export: "Project JSON metadata generated successfully",
    export_ddi: "Project DDI generated for publish fallback",
  };
  const errors: Record<string, string> = {};
  function run(part: string, work: () => unknown) {
    const outcome = attempt(work);
    if (outcome instanceof Refusal) errors[part] = outcome.message;
    else results[part] = outcome;
  }

  if (payload.publish_metadata) run("metadata", () => link().sendStudy(payload.options));
  if (payload.publish_thumbnail) errors.thumbnail = "Thumbnail file not found";
  if (payload.delete_nada_resources) run("nada_resources_delete", () => link().deleteResources());
  if (payload.publish_resources) run("resources", () => link().sendResources());

  if (errors.metadata) throw new Refusal(`Publishing failed: ${phpJson(errors)}`);
  const listed = Object.keys(errors).length > 0 ? errors : [];
  return { results, errors: listed, project_id, catalog_connection_id, published_at: sqlTime(now()) };
}

/** The connection is not looked at until the job runs, and the options are no part of what makes it the same job. */
function queuePublication(editor: Editor, user: number, sent) {
  for (const key of ["project_id", "catalog_connection_id"]) if (!sent[key]) throw new Refusal(`${key} is required`);
  const order = {
    project_id: editor.project(user, sent.project_id).id,
    catalog_connection_id: sent.catalog_connection_id,
    user_id: String(user),
    publish_metadata: sent.publish_metadata ?? true,
    publish_thumbnail: sent.publish_thumbnail ?? true,
    publish_resources: sent.publish_resources ?? true,
    ...{ publish_dsd: false, dsd_overwrite: false, publish_indicator_data: false },
    delete_nada_resources: Boolean(sent.delete_nada_resources),
  };
  const payload = { ...order, options: sent.options };
  const work = () => publish(editor, payload);
  const maxAttempts = sent.max_attempts ?? 3;
  return queued(
    editor.worker.enqueue({ type: "publish_project", user, payload, identity: [order], maxAttempts, work }),
  );
}

export function publishRoutes(editor: Editor): EditorRoutes {
  const link = (user: number, id: string, connection: string) => new Link(editor, editor.project(user, id), connection);
  return {
    "POST api/jobs/publish_to_nada": (request) => queuePublication(editor, request.user, jsonOf(request)),
    "GET api/publish/catalog_info/:id/:connection": ({ user }, id, to) => link(user, id, to).catalogInfo(),
    "POST api/publish/nada_resources_delete_all/:id/:connection": ({ user }, id, to) =>
      link(user, id, to).deleteResources(),

    "POST api/publish/external_resource/:id/:connection"(request, id, to) {
      const { resource_id, overwrite = "no" } = jsonOf(request);
      const resource = findResource(editor.project(request.user, id), resource_id);
      if (!resource) throw new Refusal("Resource not found");
      return link(request.user, id, to).sendResource(resource, overwrite);
    },
  };
}
