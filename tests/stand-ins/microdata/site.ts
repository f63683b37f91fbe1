import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Faults } from "./faults";
import { failed, notFoundPage, Refusal, Reply } from "./reply";

/** PHP's two limits, in bytes: on one uploaded file, and on a whole request. */
export type Limits = { file: number; request: number };
export type SentFile = { name: string; bytes: Buffer; isTooLarge: boolean };

export type Request = {
  headers: IncomingHttpHeaders;
  query: URLSearchParams;
  bytes: Buffer;
  /** Undefined unless the body is JSON. */
  json;
  fields: Record<string, string>;
  file?: SentFile;
};

/**
 * Keys read "GET api/jobs/:uuid", and the first that fits is taken. A path with a leading "/" does not pass through PHP.
 * Anything but a Reply is sent as JSON with 200.
 */
export type Routes<Caller = object> = Record<string, (request: Request & Caller, ...parts: string[]) => unknown>;

export const defaultLimits = (): Limits => ({ file: 20 * 2 ** 20, request: 25 * 2 ** 20 });

export function jsonOf(request: Request) {
  if (request.json === undefined) throw new Refusal("INVALID_JSON_INPUT");
  return request.json;
}

/** The same routes, each with a step before it that may refuse the caller or say who it is. */
export const behind = <Caller>(admit: (request: Request) => Caller, routes: Routes<Caller>): Routes =>
  Object.fromEntries(
    Object.entries(routes).map(([route, handle]) => [
      route,
      (request, ...parts) => handle({ ...request, ...admit(request) }, ...parts),
    ]),
  );

function parseJson(bytes: Buffer) {
  if (bytes.length === 0) return undefined;
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}

async function readRequest(message: IncomingMessage, query: URLSearchParams, limits: Limits): Promise<Request> {
  const { headers } = message;
  const bytes = Buffer.concat(await message.toArray());
  const type = headers["content-type"] ?? "";
  const request: Request = { headers, query, bytes, json: undefined, fields: {} };
  if (type.includes("octet-stream")) return request;
  if (!type.startsWith("multipart/")) return { ...request, json: parseJson(bytes) };

  // There is no 413: PHP goes on as if the form were empty.
  if (bytes.length > limits.request) return request;
  for (const [name, value] of await new Response(bytes, { headers: { "content-type": type } }).formData()) {
    if (typeof value === "string") request.fields[name] = value;
    else if (name === "file") {
      const content = Buffer.from(await value.arrayBuffer());
      request.file = { name: value.name, bytes: content, isTooLarge: content.length > limits.file };
    }
  }
  return request;
}

const compile = (routes: Routes) =>
  Object.entries(routes).map(([route, handle]) => ({
    pattern: new RegExp(`^${route.replace(/ (?!\/)/, " /index.php/").replace(/:\w+/g, "([^/]+)")}$`),
    handle,
  }));

async function answer(routes: ReturnType<typeof compile>, call: string, request: Request): Promise<Reply> {
  for (const { pattern, handle } of routes) {
    const parts = pattern.exec(call);
    if (!parts) continue;
    try {
      const result = await handle(request, ...parts.slice(1).map(decodeURIComponent));
      return result instanceof Reply ? result : Reply.json(200, result);
    } catch (error) {
      if (error instanceof Refusal) return error.reply ?? Reply.json(400, failed(error));
      throw error;
    }
  }
  return notFoundPage;
}

/** One PHP site on a free loopback port. Its routes are set once its address is known. */
export async function startSite(service: "editor" | "nada", limits: Limits, faults: Faults) {
  let routes = compile({});

  async function serve(message: IncomingMessage, response: ServerResponse) {
    const { pathname, search, searchParams } = new URL(message.url!, "http://127.0.0.1");
    // A caller that is killed in the middle of its request has changed nothing.
    const request = await readRequest(message, searchParams, limits).catch(() => null);
    if (!request) return response.destroy();

    const method = message.method!;
    const path = pathname.replace(/^\/index\.php\/(api\/)?/, "") + search;
    const call = { service, method, path, headers: request.headers, body: request.json ?? request.fields };
    const reply = await faults.around(call, () => answer(routes, `${method} ${pathname}`, request));
    if (reply === "cut") response.destroy();
    else if (reply !== "stall") response.writeHead(reply.status, reply.headers).end(reply.body);
  }

  const server = createServer({ keepAliveTimeout: 0 }, serve);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    setRoutes: (next: Routes) => void (routes = compile(next)),
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
