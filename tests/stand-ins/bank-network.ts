import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";

/** On loopback, but not by a name that GLD Curator takes for this machine. */
const OUTSIDE = "127.0.0.2";
const [USER, PASSWORD] = ["curator", "p@ss:word/of the proxy"];

/** A proxy that wants a password, and hosts beyond it whose certificate is from the bank's own authority. */
export async function startBankNetwork(dir: string) {
  const call = `req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=outside -keyout key -out cert -addext`;
  // Through a tunnel to a bare IP address, Node's `https` looks for the name localhost.
  const names = `subjectAltName=IP:${OUTSIDE},DNS:localhost`;
  execFileSync("openssl", [...call.split(" "), names], { cwd: dir, stdio: "pipe" });
  const [key, cert] = ["key", "cert"].map((file) => readFileSync(join(dir, file)));
  const servers = [];
  const hosts = new Set();
  const tunnels = new Map();
  /** Each request that reached a host. */
  const requests = [];

  async function listen(server, address) {
    servers.push(server);
    await once(server.listen(0, address), "listening");
    return `${address}:${server.address().port}`;
  }

  const proxy = createServer((_, response) => response.writeHead(405).end());
  proxy.on("connect", ({ url, headers }, client) => {
    client.on("error", () => {});
    if (headers["proxy-authorization"] !== `Basic ${btoa(`${USER}:${PASSWORD}`)}`)
      return client.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    if (!hosts.has(url)) return client.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    const onward = connect(Number(url.split(":")[1]), OUTSIDE, () => {
      tunnels.set(onward.localPort, client);
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
    });
    pipeline(client, onward, client, () => {});
  });
  const proxyHost = await listen(proxy, "127.0.0.1");

  return {
    env: {
      HTTPS_PROXY: `http://${USER}:${encodeURIComponent(PASSWORD)}@${proxyHost}`,
      NODE_EXTRA_CA_CERTS: join(dir, "cert"),
    },
    requests,
    /** An https origin beyond the proxy. `originFor` names the stand-in that answers a path. */
    async addHost(name: string, originFor: (path: string) => string) {
      const server = createTlsServer({ key, cert }, (request, response) => {
        const { method, url, socket } = request;
        requests.push({ name, path: url.split("?")[0], isProxied: tunnels.has(socket.remotePort) });
        const headers = { ...request.headers, "x-forwarded-proto": "https" };
        const onward = forward(originFor(url) + url, { method, headers, agent: false }, (reply) =>
          pipeline(reply, response.writeHead(reply.statusCode, reply.headers), () => {}),
        );
        request.pipe(onward.on("error", () => response.destroy()));
      });
      server.keepAliveTimeout = 0;
      const host = await listen(server, OUTSIDE);
      hosts.add(host);
      return `https://${host}`;
    },
    close() {
      for (const client of tunnels.values()) client.destroy();
      for (const server of servers) server.close().closeAllConnections();
    },
  };
}
