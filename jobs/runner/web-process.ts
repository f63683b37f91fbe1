import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import next from "next";
import { z } from "zod";
import { startLogging } from "@/lib/base/log";
import { packageRoot } from "@/lib/base/package-root";
import { routeFetchThroughProxies } from "@/lib/base/proxy";
import { readSettings } from "@/lib/core/settings/settings";
import { LOOPBACK } from "@/lib/core/settings/sign-in";
import { ADDRESS_HEADER } from "@/lib/features/auth/return-address";
import { contentSecurityPolicy, isOwnHost, securityHeaders } from "@/lib/features/auth/security-headers";
import { originOf } from "./address";
import { endWithLauncher } from "./end-with-launcher";

/** Longer than clients and proxies wait. After Node's five seconds, a busy server drops requests that are on their way. */
const KEEP_ALIVE_MS = 300_000;

endWithLauncher();

const port = z.coerce.number().parse(process.argv[2]);
const { entra, logLevel } = readSettings(process.env);
startLogging("web", logLevel);
await routeFetchThroughProxies(process.env);
const publicUrl = entra?.publicUrl ?? originOf(port);

const app = next({ dir: packageRoot, hostname: LOOPBACK, port, quiet: false });
await app.prepare();
const handle = app.getRequestHandler();

function answer(request: IncomingMessage, response: ServerResponse): void {
  const policy = contentSecurityPolicy();
  for (const [name, value] of Object.entries({ ...securityHeaders(publicUrl), "Content-Security-Policy": policy }))
    response.setHeader(name, value);

  // A container's probe calls by whatever name or address the platform gave it.
  if (request.url !== "/api/health" && !isOwnHost(request.headers.host, entra)) {
    response.writeHead(421, { "Content-Type": "text/plain; charset=utf-8" });
    response.end("GLD Curator does not answer to this host name. A proxy must pass on the Host header as it came.\n");
    return;
  }

  // Next.js finds the nonce for its scripts in the request.
  request.headers["content-security-policy"] = policy;
  request.headers[ADDRESS_HEADER] = request.url;
  // Next.js sometimes hands an action on to itself, and would try that over TLS, which ends at the proxy.
  delete request.headers["x-forwarded-proto"];
  void handle(request, response);
}

// With printed links as the only sign-in, nothing beyond this machine may connect.
await once(
  createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, answer).listen(port, entra?.listen ?? LOOPBACK),
  "listening",
);
process.send?.({ ready: true });
