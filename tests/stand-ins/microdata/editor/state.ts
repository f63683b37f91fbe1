import { ADMIN_KEY, type Nada } from "@/tests/stand-ins/microdata/nada/state";
import { Refusal, refusalWith } from "@/tests/stand-ins/microdata/reply";
import type { Resource } from "@/tests/stand-ins/microdata/resource-row";
import type { Limits, Routes } from "@/tests/stand-ins/microdata/site";
import { Ids, now } from "@/tests/stand-ins/microdata/values";
import { Worker } from "./worker";

export const OUR_ACCOUNT = { id: 2, key: "editor-gld-key" };
export const OTHER_ACCOUNT = { id: 3, key: "editor-other-key" };
export const TEMPLATE = "microdata-system-en";

export type DataFile = {
  id: number;
  file_id: string;
  file_name: string;
  case_count?: number;
  file_physical_name?: string;
};

export type Project = {
  id: number;
  idno: string;
  owner: number;
  /** Null in the empty project that a refused template leaves behind. */
  metadata;
  template: string;
  collections: number[];
  dataFiles: DataFile[];
  variables;
  resources: Resource[];
  /** Its documentation folder, which holds the files of its resources. */
  files: Map<string, Buffer>;
  /** Its data folder, which holds what was sent for import. None of it goes to NADA. */
  data: Map<string, Buffer>;
  created: number;
};

export type Upload = {
  filename: string;
  size: number;
  chunkSize: number;
  chunkCount: number;
  chunks: Map<number, Buffer>;
  /** Set once every chunk has come. */
  bytes?: Buffer;
  created: number;
};

export type Connection = { id: number; title: string; url: string; key: string; owner: number };

/** Routes whose caller has been recognized by their key. */
export type EditorRoutes = Routes<{ user: number }>;

export const folderOf = (project: Project, folder: string) => `/srv/editor/datafiles/editor/${project.id}/${folder}`;

export class Editor {
  readonly projects = new Map<string, Project>();
  readonly uploads = new Map<string, Upload>();
  readonly connections: Connection[];
  /** The Editor's own collections, with the accounts that may add to each. */
  readonly collections = new Map([
    [824, [OUR_ACCOUNT.id]],
    [825, []],
  ]);
  readonly ids = new Ids();
  readonly worker = new Worker();
  isDataServiceUp = true;

  constructor(
    readonly url: string,
    /** `chunk` is the size that it recommends, and `chunkedFile` limits a whole chunked upload unless it is 0. */
    readonly limits: Limits & { chunk: number; chunkedFile: number },
    readonly nada: Nada,
  ) {
    this.connections = [{ id: 1, title: "Microdata Library", url: nada.url, key: ADMIN_KEY, owner: OUR_ACCOUNT.id }];
  }

  userWith(key: unknown) {
    const account = [OUR_ACCOUNT, OTHER_ACCOUNT].find((other) => other.key === key);
    if (!account) throw refusalWith(401, { status: "failed", message: "401 Unauthorized" });
    return account.id;
  }

  addProject(idno: string, owner: number): Project {
    const project: Project = {
      ...{ id: this.ids.next("project"), idno, owner, metadata: null, template: "", created: now() },
      ...{ collections: [], dataFiles: [], variables: [], resources: [], files: new Map(), data: new Map() },
    };
    this.projects.set(idno, project);
    return project;
  }

  findById = (id: unknown) => [...this.projects.values()].find((project) => project.id === Number(id));

  /** A project that is not there, or is named by its idno, reads as one that is somebody else's. */
  projectById(user: number, id: unknown) {
    const project = this.findById(id);
    if (project?.owner !== user) throw new Refusal("You don't have permissions to access this project");
    return project;
  }

  project(user: number, idOrIdno: string | number) {
    if (/^\d+$/.test(String(idOrIdno))) return this.projectById(user, idOrIdno);
    const project = this.projects.get(String(idOrIdno));
    if (!project) throw new Refusal(`IDNO-NOT-FOUND: ${idOrIdno}`);
    return this.projectById(user, project.id);
  }

  connection(user: number, id: unknown) {
    const connection = this.connections.find((other) => other.id === Number(id) && other.owner === user);
    if (!connection) throw new Refusal("Target catalog was not found");
    return connection;
  }

  assertCollection(user: number, id: unknown) {
    const members = this.collections.get(Number(id));
    if (!members) throw new Refusal(`Collection not found: ${id}`);
    if (!members.includes(user)) throw new Refusal("You don't have permissions to access this collection");
  }
}
