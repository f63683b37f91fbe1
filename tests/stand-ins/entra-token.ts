import { constants, createHash, randomUUID, verify, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const TENANT = "31a2fec0-266b-4c67-b56e-2796d8f59c36";
const CLIENT = "6f1c0d52-7b1e-4a57-9d0b-3c5e8a41f7aa";
const SECRET = "stand-in~client+secret/value";

const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
const decode = (part) => JSON.parse(Buffer.from(part, "base64url").toString());

function reply(response, status, body) {
  response.writeHead(status, { "content-type": "application/json; charset=utf-8" });
  response.end(JSON.stringify(body));
}

/** Entra's token endpoint on loopback, for the client credentials grant of one app registration. */
export async function startTokenStandIn() {
  const issued = new Map();
  const requests = [];
  /** What an administrator, or time, can change. `roles` are the consented application permissions. */
  const app = { secretExpired: false, certificates: [], roles: ["Sites.Selected"], lifetimeSeconds: 3599, down: false };

  function isSignedByApp(assertion, endpoint) {
    const [header, payload, signature] = assertion.split(".");
    const certificate = app.certificates
      .map((pem) => new X509Certificate(pem))
      .find(({ raw }) => createHash("sha256").update(raw).digest("base64url") === decode(header)["x5t#S256"]);
    const { aud, iss, exp } = decode(payload);
    if (!certificate || new URL(aud).pathname !== endpoint || iss !== CLIENT || exp * 1000 < Date.now()) return false;
    const key = { key: certificate.publicKey, padding: constants.RSA_PKCS1_PSS_PADDING };
    return verify("sha256", Buffer.from(`${header}.${payload}`), key, Buffer.from(signature, "base64url"));
  }

  function faultIn(endpoint, form) {
    if (endpoint !== `/${TENANT}/oauth2/v2.0/token`) return [400, "invalid_request", 90002];
    if (form.grant_type !== "client_credentials") return [400, "unsupported_grant_type", 70003];
    if (form.client_id !== CLIENT) return [400, "unauthorized_client", 700016];
    if (!form.scope?.endsWith("/.default")) return [400, "invalid_scope", 1002012];
    if (form.client_assertion)
      return !isSignedByApp(form.client_assertion, endpoint) && [401, "invalid_client", 700027];
    if (form.client_secret !== SECRET) return [401, "invalid_client", 7000215];
    return app.secretExpired && [401, "invalid_client", 7000222];
  }

  const server = createServer(async (request, response) => {
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    requests.push({ method: request.method, url: request.url, form });
    if (app.down) return reply(response, 503, { error: "temporarily_unavailable", error_codes: [90033] });

    const fault = faultIn(request.url.split("?")[0], form);
    if (fault) {
      const [status, error, number] = fault;
      return reply(response, status, { error, error_description: `AADSTS${number}: Refused.`, error_codes: [number] });
    }
    const claims = {
      aud: form.scope.replace(/\/\.default$/, ""),
      tid: TENANT,
      appid: CLIENT,
      exp: Math.floor(Date.now() / 1000) + app.lifetimeSeconds,
      // With nothing consented Entra still gives a token, and leaves the claim out.
      ...(app.roles.length > 0 && { roles: app.roles }),
    };
    const token = `${encode({ typ: "JWT", alg: "RS256" })}.${encode(claims)}.${encode(randomUUID())}`;
    issued.set(token, claims);
    reply(response, 200, { token_type: "Bearer", expires_in: app.lifetimeSeconds, access_token: token });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    /** All that a process needs in order to get its tokens here. */
    env: {
      AZURE_AUTHORITY_HOST: `http://127.0.0.1:${server.address().port}`,
      AZURE_TENANT_ID: TENANT,
      AZURE_CLIENT_ID: CLIENT,
      AZURE_CLIENT_SECRET: SECRET,
    },
    app,
    requests,
    /** For another stand-in: the claims behind an Authorization header, if its token is live and meant for `audience`. */
    claimsOf(authorization, audience) {
      const claims = issued.get(authorization?.replace(/^Bearer /, ""));
      return claims?.aud === audience && claims.exp * 1000 > Date.now() ? claims : null;
    },
    /** Ends every token given so far, as if it had expired unknown to its holder. */
    revokeTokens: () => issued.clear(),
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
