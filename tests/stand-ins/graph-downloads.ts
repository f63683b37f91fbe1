import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

export async function listen(handle) {
  const server = createServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  async function close() {
    server.close().closeAllConnections();
    await once(server, "close");
  }
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

export function reply(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export const refuse = (response, status, code, headers = {}) =>
  reply(response, status, { error: { code, message: `Refused: ${response.req.url}`, innerError: {} } }, headers);

function send(response, content, range, { cutAfter = Infinity } = {}) {
  const from = Number(/^bytes=(\d+)-$/.exec(range)?.[1] ?? 0);
  const body = content.subarray(from);
  const span = range && { "content-range": `bytes ${from}-${content.length - 1}/${content.length}` };
  response.writeHead(range ? 206 : 200, { "content-length": body.length, ...span });
  if (cutAfter >= body.length) return response.end(body);
  response.write(body.subarray(0, cutAfter), () => response.socket?.end());
}

const faults = {
  cut: (response, content, range) => send(response, content, range, { cutAfter: 400_000 }),
  "ignore-range": (response, content) => send(response, content),
  corrupt: (response, content, range) =>
    send(response, Buffer.concat([content.subarray(0, -1), Buffer.of(~content.at(-1))]), range),
  /** What SharePoint does to Office files. */
  enrich: (response, content) => send(response, Buffer.concat([content, Buffer.from("<properties/>")])),
  "proxy-page": (response) => send(response, Buffer.from("<h1>Blocked</h1>")),
  expired: (response) => refuse(response, 401, "unauthenticated"),
  malware: (response) => refuse(response, 403, "malwareDetected"),
  throttle: (response) => refuse(response, 429, "activityLimitReached", { "retry-after": "30" }),
  "hang-up": (response) => response.destroy(),
};

/** The second origin, which serves files to whoever has an address for them, once, and refuses a token. */
export async function startDownloadHost(drive) {
  const addresses = new Map();
  const requests = [];
  const planned = [];

  async function serve(id, headers, response) {
    const { name, content } = drive.get(id);
    requests.push({ name, headers });
    const index = planned.findIndex(({ of }) => of.test(name));
    const { fault = send, meanwhile } = index < 0 ? {} : planned.splice(index, 1)[0];
    await meanwhile?.();
    fault(response, content, headers.range);
  }

  const server = await listen(({ url, headers }, response) => {
    const id = addresses.get(url);
    addresses.delete(url);
    if (drive.get(id) && !headers.authorization) return serve(id, headers, response);
    requests.push({ headers });
    faults.expired(response);
  });

  return {
    ...server,
    requests,
    /** For Graph, when it sends the bytes itself. */
    serve,
    /** With pre-authentication off. It would take a token for SharePoint, which Graph's is not. */
    plainAddressOf: (id) => `${server.url}/_layouts/15/download.aspx?UniqueId=${id}&ApiVersion=2.0`,
    addressOf(id) {
      const path = `/_layouts/15/download.aspx?UniqueId=${id}&tempauth=SECRET${randomUUID()}&ApiVersion=2.0`;
      addresses.set(path, id);
      return server.url + path;
    },
    /** Plans the next download of a file whose name matches. `meanwhile` runs before any byte is sent. */
    next(kind: keyof typeof faults | "whole", { of = /./, times = 1, meanwhile = undefined } = {}) {
      planned.push(...Array(times).fill({ of, fault: faults[kind], meanwhile }));
    },
  };
}
