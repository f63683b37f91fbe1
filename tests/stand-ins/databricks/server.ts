import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import { answerFiles } from "./files";
import { statementsApi } from "./statements";
import { unityCatalog } from "./unity-catalog";

const AUDIENCE = "2ff814a6-3304-4ab8-85cb-cd0e6f879c1d";
const WAREHOUSE = "0123456789abcdef";
const OAUTH = { DATABRICKS_CLIENT_ID: "oauth-client", DATABRICKS_CLIENT_SECRET: "dose-stand-in" };

const refusal = (status, error_code, message) => ({ status, json: { error_code, message } });

async function listen(servers, answer) {
  const server = createServer(async (request, response) => {
    const reply = await answer(request, new URL(request.url, "http://localhost"));
    if (!reply) return request.socket.destroy();
    response.writeHead(reply.status, { ...(reply.json && { "content-type": "application/json" }), ...reply.headers });
    if (reply.stream) reply.stream.pipe(response);
    else response.end(reply.json ? JSON.stringify(reply.json) : reply.text);
  });
  // Closing an idle connection can race with the next request, which would be a fault that no test asked for.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  servers.push(server);
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * A Databricks workspace on loopback, with schemas of its own and its volume under `root`. It takes the tokens of
 * `entra`. SQL goes to the Spark that scripts/test-spark.js starts, or to `engine`.
 */
export async function startWorkspace(root: string, entra, engine = undefined) {
  const servers = [];
  const schema = `restricted_${randomUUID().slice(0, 8)}`;
  const openSchema = schema.replace("restricted", "open");
  const volumeDir = join(root, "Volumes/main", schema, "files");
  mkdirSync(volumeDir, { recursive: true });

  const oauthTokens = new Set();
  const requests = [];
  const grants = { lacking: [] };
  /** Each is used once, on the next request whose "METHOD path" matches. `hangUp` may be "before" or "after". */
  const faults = [];
  /** Each answers in the engine's place, for as long as it is here. */
  const overrides = [];

  engine ??= async (sql) => {
    const body = JSON.stringify({ sql, volumes: root });
    return (await fetch(process.env.GLD_TEST_SPARK, { method: "POST", body })).json();
  };
  const unity = unityCatalog(engine);
  async function execute(sql) {
    if (grants.lacking.includes("CREATE TABLE") && sql.startsWith("CREATE")) {
      return { error: "PERMISSION_DENIED: User does not have CREATE TABLE on Schema.", sqlState: "42501" };
    }
    const override = overrides.find(({ on }) => on.test(sql));
    return override ? override.answer(sql, unity.run) : unity.run(sql);
  }
  const statements = statementsApi(execute, () => storage);

  async function grantToken(request) {
    const form = new URLSearchParams(await text(request));
    const expected = `Basic ${btoa(Object.values(OAUTH).join(":"))}`;
    if (request.headers.authorization !== expected) return { status: 401, json: { error: "invalid_client" } };
    if (`${form}` !== "grant_type=client_credentials&scope=all-apis")
      return { status: 400, json: { error: "invalid_request" } };
    const token = randomUUID();
    oauthTokens.add(`Bearer ${token}`);
    return { status: 200, json: { access_token: token, token_type: "Bearer", expires_in: 3600 } };
  }

  function refusedWarehouse(id) {
    if (id !== WAREHOUSE) return refusal(404, "NOT_FOUND", `The warehouse ${id} was not found.`);
    return grants.lacking.includes("CAN USE") && refusal(403, "PERMISSION_DENIED", "You cannot use the SQL warehouse.");
  }

  async function route(request, url) {
    const { authorization } = request.headers;
    const [api, resource, ...rest] = url.pathname.split("/").slice(3);
    if (url.pathname === "/oidc/v1/token") return grantToken(request);
    if (!oauthTokens.has(authorization) && !entra.claimsOf(authorization, AUDIENCE)) {
      return refusal(403, "PERMISSION_DENIED", "Invalid access token.");
    }
    if (api === "fs") return answerFiles(root, request, url, grants);
    if (resource === "warehouses") return refusedWarehouse(rest[0]) || { status: 200, json: { name: "Stand-in" } };
    const body = rest.length === 0 ? await json(request) : null;
    return (body && refusedWarehouse(body.warehouse_id)) || statements.answer(request.method, rest, body);
  }

  const storage = await listen(servers, (request, url) => statements.answerLink(url, request.headers));
  const host = await listen(servers, async (request, url) => {
    const line = `${request.method} ${decodeURIComponent(url.pathname)}`;
    requests.push(line);
    const index = faults.findIndex(({ on }) => on.test(line));
    const fault = index < 0 ? {} : faults.splice(index, 1)[0];
    await fault.meanwhile?.();
    if (fault.hangUp === "before") return null;
    if (fault.status) return text(request).then(() => fault);
    const reply = await route(request, url);
    return fault.hangUp ? null : reply;
  });

  const place = {
    DATABRICKS_HOST: host,
    DATABRICKS_WAREHOUSE_ID: WAREHOUSE,
    DATABRICKS_CATALOG: "main",
    DATABRICKS_SCHEMA: schema,
    DATABRICKS_OPEN_SCHEMA: openSchema,
    DATABRICKS_VOLUME: "files",
  };
  return {
    env: { ...place, ...entra.env },
    oauthEnv: { ...place, ...OAUTH },
    schema,
    openSchema,
    volumeDir,
    requests,
    grants,
    faults,
    overrides,
    statements,
    unity,
    close: () => servers.forEach((server) => server.close().closeAllConnections()),
    revokeTokens: () => (oauthTokens.clear(), entra.revokeTokens()),
    /** As another user of the workspace. */
    async sql(sql) {
      unity.forgetResults();
      const { columns, rows, error } = await engine(sql);
      if (error) throw new Error(error);
      return rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i]])));
    },
  };
}
