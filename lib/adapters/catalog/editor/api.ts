import { z } from "zod";
import { CuratorError, hasErrorCode } from "@/lib/base/errors";
import { excerpt } from "@/lib/base/format";
import { replyText } from "@/lib/base/read-reply";

const TIMEOUT_MS = 5 * 60_000;

/** Both servers write most numbers as strings, and some as numbers. */
export const count = z.union([z.number(), z.string().regex(/^\d+$/).transform(Number)]);
export const success = z.object({ status: z.literal("success") });
/** PHP writes an empty map as a list, or as `false`. */
export const valuesOf = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.union([z.record(z.string(), item).transform(Object.values), z.array(item), z.literal(false).transform(() => [])]);

type Body = FormData | Uint8Array<ArrayBuffer> | object;

export type Api = {
  get<Reply>(path: string, reply: z.ZodType<Reply>): Promise<Reply>;
  post<Reply>(path: string, reply: z.ZodType<Reply>, body?: Body, headers?: Record<string, string>): Promise<Reply>;
  delete(path: string): Promise<void>;
};

type Server = {
  /** Starts a sentence. */
  name: string;
  site: string;
  key?: { value: string; setting: string };
  beforeWrite?: () => Promise<void>;
};

/** Nearly every "no" is a 400, "not found" included, so only the server's words tell them apart. */
class Refused extends CuratorError {
  constructor(
    server: string,
    call: string,
    readonly words: string,
  ) {
    super("CATALOG_REFUSED", {
      message: `${server} refused ${call}: "${words}".`,
      nextStep: "Run `gld-curator doctor`, or show this to the catalog's administrator. Then try again.",
    });
  }
}

export const wasRefused = (error: unknown, words: RegExp): boolean =>
  error instanceof Refused && words.test(error.words);

/** Null in place of a refusal in these words. */
export async function unless<T>(words: RegExp, call: Promise<T>): Promise<T | null> {
  try {
    return await call;
  } catch (error) {
    if (wasRefused(error, words)) return null;
    throw error;
  }
}

/** A server's words, without its markup, its paths and addresses, or the key. */
export function quotable(words: string, key?: string): string {
  const plain = (key ? words.replaceAll(key, "…") : words).replaceAll("\\/", "/").replace(/<[^>]*>/g, "");
  return excerpt(
    plain
      .replace(/\\?"/g, "")
      .replace(/[^\s/]*\/[^\s/]*\/\S*|\S*\\\S*/g, "…")
      .trim(),
    400,
  );
}

/** One request. A redirect is never followed, since the key would go with it. */
export async function reach<T>(
  server: string,
  url: string,
  init: RequestInit,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  try {
    return await read(await fetch(url, { ...init, redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) }));
  } catch (cause) {
    if (hasErrorCode(cause, "REPLY_TOO_LARGE")) throw cause;
    throw new CuratorError("CATALOG_UNREACHABLE", {
      message: `${server} did not answer at ${new URL(url).host}.`,
      nextStep: "Check the address and the network, then try again.",
      transient: true,
      cause,
    });
  }
}

/** The Editor and NADA are built on one framework, and are called in the same way. */
export function openApi(server: Server): Api {
  async function call<Reply>(method: string, path: string, reply: z.ZodType<Reply>, body?: Body, extra = {}) {
    if (method !== "GET") await server.beforeWrite?.();
    const headers = new Headers({ Accept: "application/json", ...extra });
    if (server.key) headers.set("X-API-KEY", server.key.value);
    const isRaw = body === undefined || body instanceof FormData || body instanceof Uint8Array;
    if (!isRaw) headers.set("Content-Type", "application/json");

    const url = `${server.site}/index.php/api/${path}`;
    const init = { method, headers, body: isRaw ? body : JSON.stringify(body) };
    const [status, text] = await reach(
      server.name,
      url,
      init,
      async (got) => [got.status, await replyText(got)] as const,
    );
    const json = jsonText.safeParse(text).data;
    const parsed = reply.safeParse(json);
    if (status < 300 && parsed.success) return parsed.data;
    throw failure(server, `${method} ${path}`, status, json);
  }

  return {
    get: (path, reply) => call("GET", path, reply),
    post: (path, reply, body, headers) => call("POST", path, reply, body, headers),
    delete: async (path) => void (await call("DELETE", path, success)),
  };
}

const jsonText = z.string().transform((text): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
});

const fault = z.union([
  z.string(),
  z.object({ property: z.string(), message: z.string() }).transform((it) => `${it.property}: ${it.message}`),
]);
const refusalWords = z.union([
  z.string(),
  z
    .object({ message: z.string().default(""), errors: z.union([fault, valuesOf(fault)]).catch([]) })
    .transform(({ message, errors }) => [message, errors].flat().join(" ")),
]);

function failure({ name, key }: Server, call: string, status: number, json: unknown): CuratorError {
  const words = quotable(refusalWords.safeParse(json).data ?? "", key?.value);
  if (status >= 300 && status < 400) {
    return new CuratorError("CATALOG_REDIRECTS", {
      message: `${name} answered ${call} with a redirect, which is never followed.`,
      nextStep: "Give its final address: the Editor's is GLD_EDITOR_URL, and NADA's is in the Editor's connection.",
    });
  }
  if (key && (status === 401 || status === 403 || /^Access denied$/.test(words))) {
    return new CuratorError("CATALOG_KEY_REFUSED", {
      message: `${name} does not accept the key in ${key.setting} for ${call}.`,
      nextStep: "Ask its administrator for a key with the permissions in docs/catalog.md.",
    });
  }
  if (status >= 400 && status < 500 && status !== 429 && words !== "") return new Refused(name, call, words);
  return new CuratorError("CATALOG_BAD_REPLY", {
    message: `${name} answered ${call} with HTTP ${status} and not with the JSON that was expected.`,
    nextStep: "Try again. If it fails again, check the address, and ask the administrator to read the server's log.",
    transient: true,
  });
}
