import { z } from "zod";
import { digestOf } from "@/lib/base/digest";
import { CuratorError } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import type { Content } from "@/lib/formats/delta/content";
import { changesRows, COMMIT_PROPERTY, jsonText, newCommitId, type Commit } from "./history";
import { addSparkSchema } from "./spark-schema";
import { identifier, literal, parquetAt, propertyList } from "./sql";
import type { Staging } from "./staging";
import { TABLE_PROPERTIES, type Table } from "./table";

const stated = jsonText(
  z
    .looseObject({ [COMMIT_PROPERTY]: z.string(), "gld.content": z.string(), "gld.rows": z.string() })
    .catchall(z.string()),
);

/** A commit of ours, by the properties that the history shows it to have set. */
export type Load = { version: number; rows: number; digest: string; properties: Readonly<Record<string, string>> };

/** `load` is the one whose rows the version holds, or null after a write by something else. */
export type Version = { version: number; load: Load | null };

export const digestOfContent = ({ definition, files }: Content): string =>
  digestOf([definition, files.map(({ sha256 }) => sha256)]);

const INSTALLATION_PROPERTY = "gld.installation";

/** A survey table or a summary: each of our commits replaces all of it. */
export class ReplacedTable {
  constructor(
    readonly table: Table,
    private readonly staging: Staging,
  ) {}

  /** Oldest first. */
  async versions(): Promise<Version[]> {
    return versionsOf(await this.table.history());
  }

  /** For a small table. No rows unless its head is a load of ours. */
  async read(columns: readonly string[]): Promise<(string | null)[][]> {
    if (!(await this.versions()).at(-1)?.load) return [];
    const rows = await this.table.selectIfPresent(`${columns.map(identifier).join(", ")} FROM ${this.table.sql}`);
    return rows?.map((row) => columns.map((name) => row[name] ?? null)) ?? [];
  }

  /** As `versions`, for a writer: once a predecessor's statement has ended, and only of a table that we may write. */
  async versionsToWrite(reach: "all" | "recent"): Promise<Version[]> {
    await this.table.finishStatements("await");
    const installation = await this.installation();
    const isMarked = ({ parameters }: Commit): boolean =>
      stated.safeParse(parameters.properties).data?.[INSTALLATION_PROPERTY] === installation;
    const history = await this.table.history(reach === "recent" ? isMarked : undefined);
    if (history.length > 0 && !history.some(isMarked)) await this.table.assertAdopted();
    return versionsOf(history);
  }

  /** Noted when the database first admits a process. Another database's tables are not ours. */
  private async installation(): Promise<string> {
    return z.string().parse((await this.table.adapterState.read("installation")) ?? "unnamed");
  }

  async isReadable({ version, rows }: Load): Promise<boolean> {
    return (await this.table.countRows(version)) === rows;
  }

  /** One commit, which keeps the table's history and grants. It changes the content's files. */
  async replace(
    content: Content,
    { owner, isNew, beforeCommit }: { owner: string; isNew: boolean; beforeCommit?: () => Promise<void> },
  ): Promise<Load> {
    const { definition, files } = content;
    const id = newCommitId();
    const rows = files.reduce((sum, file) => sum + file.rows, 0);
    const digest = digestOfContent(content);
    const properties = {
      ...definition.properties,
      [COMMIT_PROPERTY]: id,
      [INSTALLATION_PROPERTY]: await this.installation(),
      "gld.content": digest,
      "gld.rows": `${rows}`,
    };
    const paths = files.map(({ path }) => path);
    for (const path of paths) await addSparkSchema(path, definition.fields);

    const { version, rowsWritten } = await this.staging.withLocalCopy(owner, paths, async (folder) => {
      await beforeCommit?.();
      // A plain CREATE fails on a table that someone has made since we looked.
      const sql = [
        `${isNew ? "CREATE" : "CREATE OR REPLACE"} TABLE ${this.table.sql} USING DELTA`,
        ...(definition.description === undefined ? [] : [`COMMENT ${literal(definition.description)}`]),
        propertyList({ ...TABLE_PROPERTIES, ...properties }),
        `AS SELECT * FROM ${parquetAt(folder)}`,
      ];
      return this.table.commit(id, sql.join("\n"));
    });
    if (rowsWritten === rows) return { version, rows, digest, properties };
    throw new CuratorError("DATABRICKS_ROWS_DIFFER", {
      message: `${this.table.name} was sent ${counted(rows, "row")} but stored ${rowsWritten}. That version is not used.`,
      nextStep: "If this continues, check that nothing else writes to the volume.",
      transient: true,
    });
  }
}

function versionsOf(history: readonly Commit[]): Version[] {
  const versions: Version[] = [];
  const ids = new Set<string>();

  function loadAt(commit: Commit): Load | null {
    const { version, operation, parameters, rowsWritten: rows } = commit;
    if (!changesRows(commit)) return versions.at(-1)?.load ?? null;
    if (operation === "RESTORE") return versions.find((one) => `${one.version}` === parameters.version)?.load ?? null;
    const properties = stated.safeParse(parameters.properties).data;
    // An overwrite by another tool can carry our properties forward, so an id counts only once.
    if (!properties || ids.has(properties[COMMIT_PROPERTY])) return null;
    ids.add(properties[COMMIT_PROPERTY]);
    return `${rows}` === properties["gld.rows"]
      ? { version, rows, digest: properties["gld.content"], properties }
      : null;
  }

  for (const commit of history) versions.push({ version: commit.version, load: loadAt(commit) });
  return versions;
}
