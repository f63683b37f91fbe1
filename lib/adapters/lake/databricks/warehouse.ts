import { writeFile } from "node:fs/promises";
import { z } from "zod";
import { CuratorError, hasErrorCode, refusal } from "@/lib/base/errors";
import type { AdapterState } from "@/lib/core/adapter-state";
import { secureAddress } from "@/lib/core/settings/group";
import { statementFailure } from "./statement-failure";
import { ifFound, type Workspace } from "./workspace";

const STATEMENTS = "/api/2.0/sql/statements";
const MAX_STATEMENT_BYTES = 16 * 2 ** 20;
const FIRST_POLL_MS = 200;
const LONGEST_POLL_MS = 5_000;
const LINK_ATTEMPTS = 4;

const inlineChunk = z.object({ data_array: z.array(z.array(z.string().nullable())).default([]) });
const link = z.object({ external_link: secureAddress, http_headers: z.record(z.string(), z.string()).optional() });
const linkedChunk = z.object({ external_links: z.tuple([link], link) });

const statement = z.object({
  statement_id: z.string().regex(/^[\w-]+$/),
  status: z.object({
    state: z.enum(["PENDING", "RUNNING", "SUCCEEDED", "FAILED", "CANCELED", "CLOSED"]),
    sql_state: z.string().optional(),
    error: z.object({ error_code: z.string().optional(), message: z.string().optional() }).optional(),
  }),
  manifest: z
    .object({
      schema: z.object({ columns: z.array(z.object({ name: z.string() })).default([]) }),
      total_chunk_count: z.number().default(0),
      total_row_count: z.number().default(0),
      truncated: z.boolean().default(false),
    })
    .optional(),
  result: inlineChunk.extend({ external_links: z.array(link).default([]) }).optional(),
});
type Link = z.infer<typeof link>;
type Statement = z.infer<typeof statement>;
type Result = Statement & Required<Pick<Statement, "manifest">>;

/** Every value arrives as text. */
export type Row = Record<string, string | null>;

/** Runs SQL through the Statement Execution API. */
export class Warehouse {
  constructor(
    private readonly workspace: Workspace,
    private readonly id: string,
    private readonly adapterState: AdapterState,
  ) {}

  /** For a small result. */
  async query(sql: string): Promise<Row[]> {
    const { statement_id: id, manifest, result } = await this.read(sql, "INLINE");
    const rows = result?.data_array ?? [];
    for (let index = 1; index < manifest.total_chunk_count; index++) {
      for (const row of (await this.chunk(id, index, inlineChunk)).data_array) rows.push(row);
    }
    if (rows.length !== manifest.total_row_count) throw incomplete(id);
    const { columns } = manifest.schema;
    return rows.map((row) => Object.fromEntries(columns.map(({ name }, i) => [name, row[i] ?? null])));
  }

  /**
   * For a large one. Each chunk in turn is put at `localPath`, and `take` says how many rows it found there.
   * Chunks are JSON, because Databricks' CSV writes NULL and the text "null" alike.
   */
  async download(sql: string, localPath: string, take: () => Promise<number>): Promise<void> {
    const { statement_id: id, manifest, result } = await this.read(sql, "EXTERNAL_LINKS");
    let rows = 0;
    for (let index = 0; index < manifest.total_chunk_count; index++) {
      const given = index === 0 ? result?.external_links[0] : undefined;
      await this.fetchChunk(id, index, given ?? (await this.linkTo(id, index)), localPath);
      rows += await take();
    }
    if (rows !== manifest.total_row_count) throw incomplete(id);
  }

  /** A statement outlives a worker that dies, so it is noted under its table before it is waited for. */
  async write(table: string, sql: string): Promise<void> {
    // The adapter state refuses a worker that has lost its lease, so this stops one before it sends anything.
    await this.adapterState.write(noteOn(table), null);
    const submitted = await this.submit(sql, { wait_timeout: "0s" }, true);
    await this.adapterState.write(noteOn(table), submitted.statement_id).catch(async (error: unknown) => {
      await this.cancel(submitted.statement_id);
      throw error;
    });
    const { statement_id: id, status } = await this.end(submitted);
    // By now the note may be a successor's.
    if ((await this.adapterState.read(noteOn(table))) === id) await this.adapterState.write(noteOn(table), null);
    if (status.state !== "SUCCEEDED" && status.state !== "CLOSED") throw statementFailure(id, status);
  }

  /** Returns once no noted write to the table is running. A cancel can come too late, so only the history tells. */
  async finishStatements(table: string, how: "await" | "cancel"): Promise<void> {
    const id = z
      .string()
      .nullable()
      .parse(await this.adapterState.read(noteOn(table)));
    const found = id === null ? null : await ifFound(this.poll(id));
    if (!found || !isRunning(found)) return;
    if (how === "cancel") await this.cancel(found.statement_id);
    await this.end(found);
  }

  private async read(sql: string, disposition: "INLINE" | "EXTERNAL_LINKS"): Promise<Result> {
    const options = { wait_timeout: "30s", on_wait_timeout: "CONTINUE", disposition, format: "JSON_ARRAY" };
    const { manifest, ...ended } = await this.end(await this.submit(sql, options, false));
    if (ended.status.state !== "SUCCEEDED") throw statementFailure(ended.statement_id, ended.status);
    if (!manifest || manifest.truncated) throw incomplete(ended.statement_id);
    return { ...ended, manifest };
  }

  private async submit(sql: string, options: Record<string, string>, atMostOnce: boolean): Promise<Statement> {
    if (Buffer.byteLength(sql) > MAX_STATEMENT_BYTES) {
      throw refusal(
        "DATABRICKS_STATEMENT_TOO_LONG",
        "A statement is larger than Databricks' limit of 16 MiB.",
        "Report this as a fault of GLD Curator.",
      );
    }
    const body = { json: { statement: sql, warehouse_id: this.id, ...options } };
    return this.workspace.json({ method: "POST", path: STATEMENTS, body, atMostOnce }, statement);
  }

  /** The warehouse's own statement timeout bounds this. */
  private async end(current: Statement): Promise<Statement> {
    for (let wait = FIRST_POLL_MS; isRunning(current); wait = Math.min(1.5 * wait, LONGEST_POLL_MS)) {
      await this.workspace.pause(wait);
      current = await this.poll(current.statement_id);
    }
    return current;
  }

  private async cancel(id: string): Promise<void> {
    await this.workspace.send({ method: "POST", path: `${STATEMENTS}/${id}/cancel` });
  }

  private poll(id: string): Promise<Statement> {
    return this.workspace.json({ method: "GET", path: `${STATEMENTS}/${id}` }, statement);
  }

  private chunk<Chunk>(id: string, index: number, schema: z.ZodType<Chunk>): Promise<Chunk> {
    return this.workspace.json({ method: "GET", path: `${STATEMENTS}/${id}/result/chunks/${index}` }, schema);
  }

  private async linkTo(id: string, index: number): Promise<Link> {
    return (await this.chunk(id, index, linkedChunk)).external_links[0];
  }

  /** Giving the last chunk's link may close the statement, so a link is tried again until storage refuses it. */
  private async fetchChunk(id: string, index: number, first: Link, localPath: string): Promise<void> {
    let current: Link | null = first;
    for (let attempt = 1; current && attempt <= LINK_ATTEMPTS; attempt++) {
      if (attempt > 1) await this.workspace.pause(1000 * attempt);
      const outcome = await saveLinked(current, localPath);
      if (outcome === "saved") return;
      if (outcome === "refused") current = await this.linkTo(id, index).catch(nullIfClosed);
    }
    throw new CuratorError("DATABRICKS_RESULT_UNREACHABLE", {
      message: `The result of statement ${id} could not be fetched from the workspace's storage.`,
      nextStep: "If this continues, check that the network lets this machine reach that storage account.",
      transient: true,
    });
  }
}

/** A link is a secret itself, lasts minutes, and is never sent our token. */
async function saveLinked(link: Link, localPath: string): Promise<"saved" | "refused" | "failed"> {
  try {
    const { ok, status, body } = await fetch(link.external_link, { headers: link.http_headers, redirect: "error" });
    await (ok ? writeFile(localPath, (body ?? "") as AsyncIterable<Uint8Array>) : body?.cancel());
    return ok ? "saved" : status === 403 ? "refused" : "failed";
  } catch (error) {
    // That is how fetch reports the network. A full disk is no reason to ask again.
    if (error instanceof TypeError) return "failed";
    throw error;
  }
}

function nullIfClosed(error: unknown): null {
  if (hasErrorCode(error, "DATABRICKS_REFUSED", "DATABRICKS_NOT_FOUND")) return null;
  throw error;
}

const noteOn = (table: string): string => `statement ${table}`;

const isRunning = ({ status }: Statement): boolean => status.state === "PENDING" || status.state === "RUNNING";

const incomplete = (id: string): CuratorError =>
  new CuratorError("DATABRICKS_RESULT_INCOMPLETE", {
    message: `Databricks returned only part of the result of statement ${id}, so none of it was used.`,
    nextStep: "Look the statement up in the workspace's query history. A result is cut at 100 GiB.",
    transient: true,
  });
