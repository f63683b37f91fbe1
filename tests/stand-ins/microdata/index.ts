import { dictionaryRoutes } from "./editor/dictionary";
import { jobRoutes } from "./editor/jobs";
import { microdataRoutes } from "./editor/microdata";
import { projectRoutes } from "./editor/projects";
import { publishRoutes } from "./editor/publish";
import { resourceRoutes as editorResourceRoutes } from "./editor/resources";
import { Editor, OTHER_ACCOUNT, OUR_ACCOUNT } from "./editor/state";
import { uploadRoutes } from "./editor/uploads";
import { Faults } from "./faults";
import { addResource, fileRoutes, resourceRoutes as nadaResourceRoutes } from "./nada/resources";
import { ADMIN_KEY, Nada, ORDINARY_KEY, type Study } from "./nada/state";
import { createFromJson, studyRoutes } from "./nada/studies";
import { visitorRoutes } from "./nada/visitors";
import { behind, defaultLimits, startSite } from "./site";

type Options = { editorLimits?: Partial<Editor["limits"]>; nadaLimits?: Partial<Nada["limits"]> };
type SeededStudy = { title?: string; published?: boolean; files?: Record<string, string | Buffer> };

const describedAs = (idno: string, title: string) => ({ study_desc: { title_statement: { idno, title } } });

function editorRoutes(editor: Editor) {
  const subjects = [projectRoutes, dictionaryRoutes, microdataRoutes, editorResourceRoutes, uploadRoutes];
  const routes = Object.assign({}, ...[...subjects, publishRoutes, jobRoutes].map((routesOf) => routesOf(editor)));
  return behind(({ headers }) => ({ user: editor.userWith(headers["x-api-key"]) }), routes);
}

const nadaRoutes = (nada: Nada) => ({
  ...visitorRoutes(nada),
  ...behind(({ headers }) => nada.assertAdmin(headers["x-api-key"]), {
    ...studyRoutes(nada),
    ...nadaResourceRoutes(nada),
  }),
  ...behind(({ headers }) => nada.assertMayManageFiles(headers["x-api-key"]), fileRoutes(nada)),
});

function seedStudy(nada: Nada, idno: string, { title = "Another study", published = true, files = {} }: SeededStudy) {
  const options = { repositoryid: "GLD", access_policy: "licensed", published: Number(published) };
  createFromJson(nada, { ...describedAs(idno, title), ...options });
  for (const [name, content] of Object.entries(files)) {
    addResource(
      nada,
      idno,
      { dctype: "doc/tec", title: name },
      { name, bytes: Buffer.from(content), isTooLarge: false },
    );
  }
  return nada.study(idno);
}

/**
 * Metadata Editor 1.3.0 and NADA 5.5 on two loopback ports, with their faults.
 * All the state that is returned is live: a test may read it, or change it behind the product's back.
 */
export async function startMicrodataStandIn(options: Options = {}) {
  const faults = new Faults();
  const editorLimits = { ...defaultLimits(), chunk: 10 * 2 ** 20, chunkedFile: 0, ...options.editorLimits };
  const nadaLimits = { ...defaultLimits(), ...options.nadaLimits };
  const editorSite = await startSite("editor", editorLimits, faults);
  const nadaSite = await startSite("nada", nadaLimits, faults);
  const nada = new Nada(nadaSite.url, nadaLimits);
  const editor = new Editor(editorSite.url, editorLimits, nada);
  editorSite.setRoutes(editorRoutes(editor));
  nadaSite.setRoutes(nadaRoutes(nada));
  const connectionId = editor.connections[0].id;

  return {
    editorUrl: editor.url,
    nadaUrl: nada.url,
    key: OUR_ACCOUNT.key,
    otherKey: OTHER_ACCOUNT.key,
    /** An administrator's key to NADA, and one that is not. */
    nadaKey: ADMIN_KEY,
    ordinaryNadaKey: ORDINARY_KEY,
    connectionId,
    env: { GLD_EDITOR_URL: editor.url, NADA_API_KEY: OUR_ACCOUNT.key, GLD_EDITOR_CONNECTION: String(connectionId) },

    /** Among the rest: `limits`, `uploads`, `connections`, `collections` and `isDataServiceUp`. */
    editor,
    /** Among the rest: `limits`, `collections`, `jsonRefusals` and `servesFromDisk`. */
    nada,
    /** `jobs`, `isPaused`, `step()` and `drain()`. */
    worker: editor.worker,
    /** By idno. */
    projects: editor.projects,
    studies: nada.studies,

    calls: faults.calls,
    failNext: faults.failNext.bind(faults),
    /** Shows every later call to `hook`, which may spoil it. Null ends that. */
    intercept: (hook: Faults["hook"]) => void (faults.hook = hook),

    /** A project of another account. */
    seedProject: (idno: string) =>
      Object.assign(editor.addProject(idno, OTHER_ACCOUNT.id), { metadata: describedAs(idno, "Another study") }),
    /** A study that did not come through the Editor. */
    seedStudy: (idno: string, study: SeededStudy = {}) => seedStudy(nada, idno, study),
    alterStudy: (idno: string, changes: Partial<Study>) => void Object.assign(nada.study(idno), changes),
    deleteStudy: (idno: string) => void nada.studies.delete(nada.study(idno).idno),

    close: async () => void (await Promise.all([editorSite.close(), nadaSite.close()])),
  };
}
