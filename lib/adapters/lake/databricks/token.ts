import { z } from "zod";
import { appToken, type TokenSource } from "@/lib/adapters/entra/app-token";
import { CuratorError, refusal } from "@/lib/base/errors";
import { replyJson } from "@/lib/base/read-reply";
import type { DatabricksSettings, OAuthClient } from "@/lib/core/settings/databricks";

/** Azure Databricks has this application id in every tenant. */
const ENTRA_SCOPE = "2ff814a6-3304-4ab8-85cb-cd0e6f879c1d/.default";
/** Databricks refuses a token with 30 seconds left. */
const RENEW_EARLY_MS = 5 * 60_000;
const TIMEOUT_MS = 30_000;

const grant = z.object({ access_token: z.string(), expires_in: z.number() });

export const tokenSource = ({ host, identity }: DatabricksSettings): TokenSource =>
  "entra" in identity ? appToken(identity.entra, ENTRA_SCOPE) : oauthToken(host, identity.oauth);

/** From the workspace itself, for a service principal that Databricks manages. */
function oauthToken(host: string, { clientId, secret }: OAuthClient): TokenSource {
  let held = { token: "", renewAt: 0 };

  return async ({ fresh = false } = {}) => {
    if (!fresh && Date.now() < held.renewAt) return held.token;
    const response = await fetch(`${host}/oidc/v1/token`, {
      method: "POST",
      headers: { authorization: `Basic ${Buffer.from(`${clientId}:${secret}`).toString("base64")}` },
      body: new URLSearchParams({ grant_type: "client_credentials", scope: "all-apis" }),
      redirect: "error",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => null);
    const granted = grant.safeParse(response && (await replyJson(response).catch(() => null)));

    if (response?.status === 400 || response?.status === 401) {
      throw refusal(
        "TOKEN_REFUSED",
        `${host} gave no token for the service principal ${clientId}.`,
        "Check DATABRICKS_CLIENT_ID, and that DATABRICKS_CLIENT_SECRET is an OAuth secret that has not expired.",
      );
    }
    if (!granted.success) {
      throw new CuratorError("DATABRICKS_UNREACHABLE", {
        message: `${host} did not answer a request for a token.`,
        nextStep: "If this continues, check DATABRICKS_HOST, and that the network lets this machine reach it.",
        transient: true,
      });
    }
    held = { token: granted.data.access_token, renewAt: Date.now() + granted.data.expires_in * 1000 - RENEW_EARLY_MS };
    return held.token;
  };
}
