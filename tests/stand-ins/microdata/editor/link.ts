import { addFile, addResource, deleteResources } from "@/tests/stand-ins/microdata/nada/resources";
import { ACCESS_CODES, ADMIN_KEY, studyRow, type Nada } from "@/tests/stand-ins/microdata/nada/state";
import { createFromDdi, createFromJson } from "@/tests/stand-ins/microdata/nada/studies";
import { attempt, failed, phpJson, Refusal, SUCCESS } from "@/tests/stand-ins/microdata/reply";
import { namesFile, type Resource } from "@/tests/stand-ins/microdata/resource-row";
import { isoTime } from "@/tests/stand-ins/microdata/values";
import { exportProject } from "./export";
import { studyIdnoOf } from "./projects";
import type { Connection, Editor, Project } from "./state";

const bodyOf = (refusal: Refusal) => String(refusal.reply?.body ?? phpJson(failed(refusal)));

/** A project's way to NADA, through one of its account's connections. */
export class Link {
  private readonly connection: Connection;

  constructor(
    private readonly editor: Editor,
    private readonly project: Project,
    connectionId: unknown,
  ) {
    this.connection = editor.connection(project.owner, connectionId);
  }

  private get idno() {
    const idno = studyIdnoOf(this.project);
    if (!idno) throw new Refusal("Study IDNO is not set");
    return idno;
  }

  private ask<T>(work: (nada: Nada) => T) {
    const { nada } = this.editor;
    return attempt(() => {
      nada.assertAdmin(this.connection.key);
      return work(nada);
    });
  }

  /** NADA's message is passed on, or its whole reply where that is a bare string. */
  private demand<T>(work: (nada: Nada) => T) {
    const reply = this.ask(work);
    if (!(reply instanceof Refusal)) return reply;
    const raw_body = bodyOf(reply);
    throw new Refusal(JSON.parse(raw_body).message ?? raw_body, { response: { status: 400, raw_body } });
  }

  /** Whatever NADA has against the JSON, the study is sent again as DDI. Options are laid over the document. */
  sendStudy(options: object) {
    const study = { ...exportProject(this.project), ...options };
    const asJson = this.ask((nada) => createFromJson(nada, study));
    if (!(asJson instanceof Refusal)) return asJson;
    const asDdi = this.ask((nada) => createFromDdi(nada, study));
    if (asDdi instanceof Refusal) throw new Refusal(`${asJson.message} | DDI import: ${asDdi.message}`);
    return { ...asDdi, _published_via: "import_ddi" };
  }

  /** The row goes first, so a refused file leaves a row without one. The file goes in one request. */
  sendResource(row: Resource, overwrite: string) {
    const { idno } = this;
    const { filename: name } = row;
    const bytes = this.project.files.get(name!);
    if (namesFile(row) && !bytes) throw new Refusal(`Resource file not found: ${name}`);
    const resource = this.demand((nada) => addResource(nada, idno, { ...row, overwrite }));
    if (!name || !bytes) return { resource };

    const { limits } = this.editor.nada;
    const file = bytes.length > limits.request ? undefined : { name, bytes, isTooLarge: bytes.length > limits.file };
    return { resource, resource_upload: this.demand((nada) => addFile(nada, idno, file)) };
  }

  /** One refusal stops those after it. */
  sendResources = () => this.project.resources.map((row) => this.sendResource(row, "yes"));

  deleteResources() {
    const { idno } = this;
    return this.demand((nada) => deleteResources(nada, idno));
  }

  /** What NADA refuses is told inside the reply, which is 200 all the same. */
  catalogInfo() {
    const { idno } = this;
    const { nada } = this.editor;
    const isAdmitted = this.connection.key === ADMIN_KEY;
    const study = this.ask(() => nada.study(idno));
    const api = `${nada.url}/index.php/api/datasets`;
    const isRefused = study instanceof Refusal;
    return {
      study_info: isRefused
        ? { status: "error", error: bodyOf(study), response: null, api_url: `${api}/${idno}` }
        : { ...studyRow(study, isoTime), ...SUCCESS, access_policy: study.accessPolicy ?? undefined },
      collections_codes: isAdmitted ? nada.collectionRows() : [],
      data_access_codes: ACCESS_CODES,
      collections_linked: {
        ...(isAdmitted ? SUCCESS : { status: "error", error: bodyOf(study as Refusal) }),
        collections: isRefused ? [] : [study.collection],
        api_url: `${api}/collections/${idno}`,
      },
      nada_version: null,
      resumable_uploads: false,
    };
  }
}
