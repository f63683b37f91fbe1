import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { request as forward } from "node:http";
import { createServer } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";

/** playwright.config.js maps it to loopback. */
const NAME = "curator.test";

function selfSigned() {
  const cwd = mkdtempSync(join(tmpdir(), "gld-tls-"));
  const call = `req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=${NAME} -keyout key -out cert`;
  execFileSync("openssl", call.split(" "), { cwd, stdio: "pipe" });
  const [key, cert] = ["key", "cert"].map((file) => readFileSync(join(cwd, file)));
  rmSync(cwd, { recursive: true });
  return { key, cert };
}

/** What stands in front of a container: it ends TLS, keeps the Host header, and passes requests to `proxy.target`, a port. */
export async function startTlsProxy() {
  const server = createServer(selfSigned(), (request, response) => {
    const { method, url: path } = request;
    const headers = { ...request.headers, "x-forwarded-proto": "https" };
    const onward = forward({ host: "127.0.0.1", port: proxy.target, method, path, headers, agent: false }, (reply) =>
      pipeline(reply, response.writeHead(reply.statusCode, reply.headers), () => {}),
    );
    request.pipe(onward.on("error", () => response.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const proxy = {
    url: `https://${NAME}:${server.address().port}`,
    target: 0,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
  return proxy;
}
