import { ConfidentialClientApplication, type INetworkModule, type NetworkRequestOptions } from "@azure/msal-node";
import { replyJson } from "@/lib/base/read-reply";
import type { ServicePrincipal } from "@/lib/core/settings/service-principal";
import { readCertificate } from "./certificate";
import { tokenRefusal } from "./token-refusal";

const TIMEOUT_MS = 30_000;

/**
 * Gives a bearer token for the scope. Call it before each request: it is cached, and renewed early.
 * Ask for a `fresh` one after a service has answered 401.
 */
export type TokenSource = (options?: { fresh?: boolean }) => Promise<string>;

export function appToken(principal: ServicePrincipal, scope: string): TokenSource {
  let client: ConfidentialClientApplication | undefined;

  return async ({ fresh = false } = {}) => {
    client ??= openClient(principal);
    try {
      const result = await client.acquireTokenByClientCredential({
        scopes: [scope],
        skipCache: fresh,
        // Otherwise an unrelated environment variable can send msal looking for its Azure region.
        azureRegion: "DisableMsalForceRegion",
      });
      if (!result?.accessToken) throw new Error("The reply held no token");
      return result.accessToken;
    } catch (error) {
      // The next call reads the certificate again, so that a renewed one needs no restart.
      client = undefined;
      throw tokenRefusal(error, principal);
    }
  };
}

function openClient({
  tenantId,
  clientId,
  credential,
  authorityHost,
}: ServicePrincipal): ConfidentialClientApplication {
  const { host } = new URL(authorityHost);
  const authority = `https://${host}/${tenantId}`;
  return new ConfidentialClientApplication({
    auth: {
      clientId,
      authority,
      knownAuthorities: [host],
      // With the endpoints given, msal asks for nothing but tokens.
      authorityMetadata: JSON.stringify({
        issuer: `${authority}/v2.0`,
        authorization_endpoint: `${authority}/oauth2/v2.0/authorize`,
        token_endpoint: `${authority}/oauth2/v2.0/token`,
        jwks_uri: `${authority}/discovery/v2.0/keys`,
      }),
      ...("secret" in credential
        ? { clientSecret: credential.secret }
        : { clientCertificate: readCertificate(credential.certificatePath, credential.password) }),
    },
    system: { networkClient: networkTo(authorityHost) },
  });
}

/** msal's own client waits for a token without limit, and cannot reach an authority on loopback that has no TLS. */
function networkTo(origin: string): INetworkModule {
  const send =
    (method: string) =>
    async <Body>(url: string, options?: NetworkRequestOptions) => {
      const { pathname, search } = new URL(url);
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      const response = await fetch(origin + pathname + search, { ...options, method, redirect: "error", signal });
      const body = (await replyJson(response)) as Body;
      return { status: response.status, headers: Object.fromEntries(response.headers), body };
    };
  return { sendGetRequestAsync: send("GET"), sendPostRequestAsync: send("POST") };
}
