import { randomUUID } from "node:crypto";
import { stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import { formatBytes } from "@/lib/base/format";
import type { DatabricksSettings } from "@/lib/core/settings/databricks";
import { ifFound, type Workspace } from "./workspace";

/** The Files API's limit. */
const MAX_FILE_BYTES = 5 * 2 ** 30;

const listing = z.object({
  contents: z
    .array(
      z.object({
        name: z.string(),
        is_directory: z.boolean().default(false),
        file_size: z.number().default(0),
        last_modified: z.number().default(0),
      }),
    )
    .default([]),
  next_page_token: z.string().optional(),
});

export type VolumeEntry = { name: string; path: string; isFolder: boolean; size: number; modifiedAt: number };

export const volumeRootOf = ({ catalog, schema, volume }: DatabricksSettings): string =>
  `/Volumes/${catalog}/${schema}/${volume}/gld-curator`;

/** Our folder in the restricted volume. Paths are relative to it, with "/". */
export class Volume {
  constructor(
    private readonly workspace: Workspace,
    readonly root: string,
  ) {}

  /** The path as SQL, and people, name it. */
  locate(path: string): string {
    if (path.split("/").every((part) => !["", ".", ".."].includes(part))) return `${this.root}/${path}`;
    throw refusal("NAME_UNUSABLE", `"${path}" cannot be a path in the volume.`, "Use a plain name.");
  }

  /** Makes the folders above it too. */
  async upload(localPath: string, path: string): Promise<void> {
    const { size } = await stat(localPath);
    if (size > MAX_FILE_BYTES) {
      throw refusal(
        "DATABRICKS_FILE_TOO_LARGE",
        `${this.locate(path)} would be ${formatBytes(size)}, and Databricks takes files of up to 5 GiB.`,
        "Split the survey's data file.",
      );
    }
    const body = { localPath, size };
    await this.workspace.send({ method: "PUT", path: `${this.address("files", path)}?overwrite=true`, body });
  }

  async writeText(path: string, text: string, scratchDir: string): Promise<void> {
    const localPath = join(scratchDir, randomUUID());
    await writeFile(localPath, text);
    await this.upload(localPath, path);
  }

  /** False when there is no such file. */
  async download(path: string, localPath: string): Promise<boolean> {
    const response = await this.get(path);
    if (response) await writeFile(localPath, (response.body ?? "") as AsyncIterable<Uint8Array>);
    return response !== null;
  }

  /** Null when there is no such file, or it is not of this shape. */
  async readJson<Content>(path: string, schema: z.ZodType<Content>): Promise<Content | null> {
    const response = await this.get(path);
    return schema.safeParse(await response?.json().catch(() => undefined)).data ?? null;
  }

  /** Empty when there is no such folder. */
  async list(folder: string): Promise<VolumeEntry[]> {
    const entries: VolumeEntry[] = [];
    for (let token: string | undefined = ""; token !== undefined;) {
      const path: string = this.address("directories", folder) + (token && `?page_token=${encodeURIComponent(token)}`);
      const page = await ifFound(this.workspace.json({ method: "GET", path }, listing));
      for (const { name, is_directory: isFolder, file_size: size, last_modified: modifiedAt } of page?.contents ?? []) {
        entries.push({ name, path: `${folder}/${name}`, isFolder, size, modifiedAt });
      }
      token = page?.next_page_token || undefined;
    }
    return entries;
  }

  async removeFile(path: string): Promise<void> {
    await ifFound(this.workspace.send({ method: "DELETE", path: this.address("files", path) }));
  }

  /** With all that is in it. Returns the count of files. */
  async removeFolder(folder: string): Promise<number> {
    let files = 0;
    for (const entry of await this.list(folder)) files += await this.remove(entry);
    await ifFound(this.workspace.send({ method: "DELETE", path: this.address("directories", folder) }));
    return files;
  }

  /** Returns the count of files. */
  async remove({ path, isFolder }: VolumeEntry): Promise<number> {
    if (isFolder) return this.removeFolder(path);
    await this.removeFile(path);
    return 1;
  }

  private get(path: string): Promise<Response | null> {
    return ifFound(this.workspace.open({ method: "GET", path: this.address("files", path) }));
  }

  private address(kind: "files" | "directories", path: string): string {
    return `/api/2.0/fs/${kind}${this.locate(path).split("/").map(encodeURIComponent).join("/")}`;
  }
}
