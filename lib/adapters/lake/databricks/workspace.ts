import { createReadStream } from "node:fs";
import { z } from "zod";
import type { TokenSource } from "@/lib/adapters/entra/app-token";
import { CuratorError, hasErrorCode } from "@/lib/base/errors";
import { excerpt } from "@/lib/base/format";
import { replyJson, replyText } from "@/lib/base/read-reply";

const MAX_ATTEMPTS = 8;
const MAX_PAUSE_SECONDS = 60;

export type Pause = (ms: number) => Promise<unknown>;

export type Call = {
  method: "GET" | "HEAD" | "PUT" | "POST" | "DELETE";
  path: string;
  body?: { json: unknown } | { localPath: string; size: number };
  /** Set where a request that may have arrived must not be sent again. */
  atMostOnce?: boolean;
};

const complaint = z.object({ message: z.string() });

/** Null in place of the error for what does not exist. */
export const ifFound = <T>(call: Promise<T>): Promise<T | null> =>
  call.catch((error: unknown) => (hasErrorCode(error, "DATABRICKS_NOT_FOUND") ? null : Promise.reject(error)));

/** A workspace's REST API. The token goes to its host and nowhere else. */
export class Workspace {
  constructor(
    readonly host: string,
    private readonly token: TokenSource,
    readonly pause: Pause,
  ) {}

  async json<Reply>(call: Call, schema: z.ZodType<Reply>): Promise<Reply> {
    const response = await this.open(call);
    const reply = schema.safeParse(await replyJson(response).catch(() => undefined));
    if (reply.success) return reply.data;
    throw new CuratorError("DATABRICKS_BAD_REPLY", {
      message: `${this.host} answered ${named(call)} with something that is not a complete Databricks reply.`,
      nextStep: "If this continues, check that DATABRICKS_HOST is the workspace's address.",
      transient: true,
    });
  }

  async send(call: Call): Promise<void> {
    await replyText(await this.open(call));
  }

  /** A successful response, whose body the caller reads. */
  async open(call: Call): Promise<Response> {
    let token = await this.token();
    let isRenewed = false;
    for (let attempt = 1; ; attempt++) {
      const response = await this.request(call, token);
      if (response?.ok) return response;
      const status = response?.status ?? null;
      const said = complaint.safeParse(response && (await replyJson(response).catch(() => null))).data?.message ?? "";

      // An expired token gets 403 from some endpoints.
      if ((status === 401 || status === 403) && !isRenewed) {
        token = await this.token({ fresh: true });
        isRenewed = true;
        continue;
      }
      const isTurnedAway = status === 429 || status === 503;
      const isInDoubt = status === null || status >= 500;
      if (attempt >= MAX_ATTEMPTS || !(isTurnedAway || (isInDoubt && !call.atMostOnce))) {
        throw this.failure(call, status, excerpt(said, 300));
      }
      const seconds = Number(response?.headers.get("retry-after")) || 2 ** (attempt - 1);
      await this.pause(1000 * Math.min(seconds, MAX_PAUSE_SECONDS));
      token = await this.token();
    }
  }

  /** Null when no answer came. */
  private async request({ method, path, body }: Call, token: string): Promise<Response | null> {
    const headers: Record<string, string> = { authorization: `Bearer ${token}`, "user-agent": "gld-curator" };
    const file = body && "localPath" in body ? createReadStream(body.localPath) : undefined;
    if (body) headers["content-type"] = file ? "application/octet-stream" : "application/json";
    if (body && "size" in body) headers["content-length"] = String(body.size);
    const content = body && "json" in body ? JSON.stringify(body.json) : file;
    // Allowing redirects would also make fetch keep a copy of all that it sends.
    const init = { method, headers, body: content, duplex: "half", redirect: "error" } as RequestInit;
    try {
      return await fetch(this.host + path, init);
    } catch {
      file?.destroy();
      return null;
    }
  }

  private failure(call: Call, status: number | null, said: string): CuratorError {
    if (status === null) {
      return new CuratorError("DATABRICKS_UNREACHABLE", {
        message: `${this.host} did not answer ${named(call)}.`,
        nextStep: "If this continues, check DATABRICKS_HOST, and that the network lets this machine reach it.",
        transient: true,
      });
    }
    const message = `Databricks answered ${named(call)} with ${status}. ${said}`.trim();
    const transient = status === 429 || status >= 500;
    const code = transient ? "DATABRICKS_BUSY" : (REFUSALS[status] ?? "DATABRICKS_REFUSED");
    const nextStep = transient
      ? "Try again later."
      : "Run gld-curator doctor to see which grant or setting is missing.";
    return new CuratorError(code, { message, nextStep, transient });
  }
}

const REFUSALS: Record<number, string> = {
  401: "DATABRICKS_DENIED",
  403: "DATABRICKS_DENIED",
  404: "DATABRICKS_NOT_FOUND",
};

const named = ({ method, path }: Call): string => `${method} ${path.split("?")[0]}`;
