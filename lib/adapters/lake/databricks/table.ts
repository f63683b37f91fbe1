import { randomUUID } from "node:crypto";
import { CuratorError, hasErrorCode, refusal } from "@/lib/base/errors";
import type { AdapterState } from "@/lib/core/adapter-state";
import { field, RETENTION, type Field } from "@/lib/formats/delta/snapshot";
import { carries, commitOf, type Commit } from "./history";
import { deltaTypeOf, literal, qualified } from "./sql";
import type { Row, Warehouse } from "./warehouse";

const FIRST_HISTORY_PAGE = 20;

/** Stated with every replacement, which discards the properties that it leaves out. */
export const TABLE_PROPERTIES = {
  ...RETENTION,
  // A workspace may turn these on for new tables. They leave deleted rows in live files.
  "delta.enableDeletionVectors": "false",
};

/** A Delta table in Unity Catalog, which may not exist. */
export class Table {
  /** For messages and notes. */
  readonly name: string;
  readonly sql: string;

  constructor(
    private readonly parts: readonly [catalog: string, schema: string, table: string],
    readonly warehouse: Warehouse,
    readonly adapterState: AdapterState,
  ) {
    this.name = parts.join(".");
    this.sql = qualified(parts);
  }

  at(version: number): string {
    return `${this.sql} VERSION AS OF ${version}`;
  }

  write(sql: string): Promise<void> {
    return this.warehouse.write(this.name, sql);
  }

  finishStatements(how: "await" | "cancel"): Promise<void> {
    return this.warehouse.finishStatements(this.name, how);
  }

  /** Oldest first, from at least as far back as the newest commit that `isFarEnough`. Empty with no such table. */
  async history(isFarEnough: (commit: Commit) => boolean = () => false): Promise<Commit[]> {
    try {
      for (let limit = FIRST_HISTORY_PAGE; ; limit *= 10) {
        const commits = (await this.warehouse.query(`DESCRIBE HISTORY ${this.sql} LIMIT ${limit}`)).map(commitOf);
        if (commits.length < limit || commits.some(isFarEnough)) return commits.sort((a, b) => a.version - b.version);
      }
    } catch (error) {
      if (hasErrorCode(error, "DATABRICKS_NO_TABLE")) return [];
      throw error;
    }
  }

  /** Runs a statement that carries `id`, and finds its commit. The newest may be Databricks' own. */
  async commit(id: string, sql: string): Promise<Commit> {
    await this.write(sql);
    const isIt = (commit: Commit): boolean => carries(commit, id);
    const commit = (await this.history(isIt)).find(isIt);
    if (commit) return commit;
    throw new CuratorError("DATABRICKS_COMMIT_NOT_FOUND", {
      message: `A write to ${this.name} succeeded, but its history does not show ${id}.`,
      nextStep: "If this continues, report it with the output of DESCRIBE HISTORY.",
      transient: true,
    });
  }

  /** Names, types and comments: of the head, or of a version. */
  async fields(version?: number): Promise<Field[]> {
    const source = version === undefined ? this.sql : this.at(version);
    const columns = await this.warehouse.query(`DESCRIBE QUERY SELECT * FROM ${source}`);
    return columns.map(({ col_name: name, data_type: reported, comment }) => {
      const type = deltaTypeOf(reported ?? "");
      if (type) return field(name ?? "", type, comment ? { comment } : {});
      throw refusal(
        "DATABRICKS_UNKNOWN_TYPE",
        `Column ${name} of ${this.name} has the type ${reported}, which GLD Curator does not know, so the table was not used.`,
        "If the schema or the column has been given a default collation, set it to UTF8_BINARY. " +
          "If someone changed the column's type, change it back. Otherwise report this.",
      );
    });
  }

  /** `selection` is all that follows the word SELECT. Null when it needs files that are no longer there. */
  async selectIfPresent(selection: string): Promise<Row[] | null> {
    try {
      // A warehouse answers a query that it has seen before from a stored result, and then reads no file.
      return await this.warehouse.query(`SELECT ${literal(randomUUID())} AS gld_asked, ${selection}`);
    } catch (error) {
      if (hasErrorCode(error, "DATABRICKS_FILES_GONE")) return null;
      throw error;
    }
  }

  /** Reads every value, since a bare count is answered from the log. Null when files are missing. */
  async countRows(version: number): Promise<number | null> {
    const found = await this.selectIfPresent(`count(*) AS n, max(hash(*)) AS read FROM ${this.at(version)}`);
    return found && Number(found[0]?.n);
  }

  /** For a table that exists and that we did not create. */
  async assertAdopted(): Promise<void> {
    for (const name of [this.parts[2], "*"]) if ((await this.adapterState.read(`adopted ${name}`)) !== null) return;
    throw refusal(
      "TABLE_NOT_OURS",
      `${this.name} exists, and this installation of GLD Curator did not create it. Nothing was written to it.`,
      `An admin can adopt ${this.parts[2]}, or point GLD Curator at another schema.`,
    );
  }
}
