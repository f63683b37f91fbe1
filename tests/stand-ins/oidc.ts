import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider, { interactionPolicy } from "oidc-provider";

const TENANT = "7d1f0a52-3c4b-4e8a-9b61-0f2e5d7c8a90";
const CLIENT = "c0a1b2d3-55e6-4f70-8a19-2b3c4d5e6f70";
/** Entra's secrets hold such marks, which must survive being posted. */
const SECRET = "k8Q~stand-in.secret_+/=";

function page(response, body) {
  response.writeHead(200, { "content-type": "text/html" });
  response.end(`<!doctype html><link rel="icon" href="/favicon.ico"><h1>Pick an account</h1><form>${body}</form>`);
}

/**
 * One Entra ID tenant on loopback: a certified OpenID provider with Entra's paths and claims. `accounts` maps the
 * account picker's labels to claims, and a test may change it. Unlike Entra, it will also issue another tenant's `tid`.
 * `reachedAt` turns its own address into that of whatever stands in front of it.
 */
export async function startOidcStandIn(
  publicUrl: string,
  accounts: Record<string, object>,
  reachedAt = async (own) => own,
) {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = await reachedAt(`http://127.0.0.1:${server.address().port}`);
  const authorizations = [];

  const policy = interactionPolicy.base();
  policy.add(new interactionPolicy.Prompt({ name: "select_account", requestable: true }), 0);
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

  const provider = new Provider(`${url}/${TENANT}/v2.0`, {
    clients: [
      {
        client_id: CLIENT,
        client_secret: SECRET,
        redirect_uris: [`${publicUrl}/api/auth/callback/azure-ad`],
        token_endpoint_auth_method: "client_secret_post",
      },
    ],
    routes: {
      authorization: `/${TENANT}/oauth2/v2.0/authorize`,
      token: `/${TENANT}/oauth2/v2.0/token`,
      end_session: `/${TENANT}/oauth2/v2.0/logout`,
      jwks: `/${TENANT}/discovery/v2.0/keys`,
    },
    // Entra puts every claim in the ID token, and these four only for the `profile` scope.
    claims: { openid: ["sub", "roles"], profile: ["tid", "oid", "name", "preferred_username"] },
    conformIdTokenClaims: false,
    findAccount: (_context, label) => ({
      accountId: label,
      claims: () => ({ sub: label, tid: TENANT, ...accounts[label] }),
    }),
    // As after an admin's consent for the whole tenant.
    async loadExistingGrant({ oidc }) {
      const grant = new oidc.provider.Grant({ clientId: CLIENT, accountId: oidc.session.accountId });
      grant.addOIDCScope("openid profile");
      await grant.save();
      return grant;
    },
    interactions: { policy, url: (_context, { uid }) => `/pick/${uid}` },
    features: { devInteractions: { enabled: false } },
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: { keys: [randomUUID()] },
    ttl: { AccessToken: 3600, IdToken: 3600, Grant: 3600, Interaction: 3600, Session: 3600 },
  });
  provider.proxy = true;
  const handle = provider.callback();

  server.on("request", (request, response) => {
    const { pathname, searchParams } = new URL(request.url, url);
    if (pathname.endsWith("/authorize")) authorizations.push(Object.fromEntries(searchParams));
    if (pathname.endsWith("/.well-known/openid-configuration")) {
      if (!pathname.startsWith(`/${TENANT}/v2.0/`)) return response.writeHead(400).end('{"error":"invalid_tenant"}');
      request.url = "/.well-known/openid-configuration";
    }
    if (!pathname.startsWith("/pick/")) return handle(request, response);

    const accountId = searchParams.get("account");
    if (accountId === null) {
      const choices = [...Object.keys(accounts), "Cancel"];
      return page(response, choices.map((label) => `<input type="submit" name="account" value="${label}">`).join(""));
    }
    const result = accountId in accounts ? { login: { accountId }, select_account: {} } : { error: "access_denied" };
    return provider.interactionFinished(request, response, result);
  });

  return {
    accounts,
    /** The parameters of each request to sign someone in. */
    authorizations,
    settings: {
      AZURE_AUTHORITY_HOST: url,
      AZURE_AD_TENANT_ID: TENANT,
      AZURE_AD_CLIENT_ID: CLIENT,
      AZURE_AD_CLIENT_SECRET: SECRET,
      NEXTAUTH_URL: publicUrl,
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
