import { resolve } from "node:path";
import { z } from "zod";
import { refusal, type CuratorError } from "@/lib/base/errors";
import { readGroup, readOptionalGroup, secureOrigin, type Environment } from "./group";
import { isWebAddress } from "./library-address";
import { authorityHost, type EntraSettings } from "./sign-in";

const guid = z.guid({ error: ({ input }) => (input === undefined ? undefined : "must be a GUID") });

const cloud = z.object({
  AZURE_AUTHORITY_HOST: authorityHost,
  GLD_GRAPH_HOST: secureOrigin.default("https://graph.microsoft.com"),
});

const ownRegistration = z.object({
  AZURE_TENANT_ID: guid,
  AZURE_CLIENT_ID: guid,
  AZURE_CLIENT_SECRET: z.string().optional(),
  AZURE_CLIENT_CERTIFICATE_PATH: z.string().optional(),
  AZURE_CLIENT_CERTIFICATE_PASSWORD: z.string().optional(),
});

type Registration = {
  tenantId: string;
  clientId: string;
  credential: { secret: string } | { certificatePath: string; password?: string };
  /** The variables that gave these, so that an error can name the one to correct. */
  variables: { tenantId: string; clientId: string; credential: string };
};

/** The app registration as which jobs call SharePoint and Databricks, and the Microsoft cloud that it is in. */
export type ServicePrincipal = Registration & { authorityHost: string; graphHost: string };

export function readServicePrincipal(env: Environment): ServicePrincipal | null {
  const registration = readOwnRegistration(env) ?? readSignInRegistration(env);
  if (registration) {
    const { AZURE_AUTHORITY_HOST, GLD_GRAPH_HOST } = readGroup(env, cloud);
    return { ...registration, authorityHost: AZURE_AUTHORITY_HOST, graphHost: GLD_GRAPH_HOST };
  }
  if (isWebAddress(env.GLD_LIBRARY ?? "")) throw noServicePrincipal();
  return null;
}

export const noServicePrincipal = (): CuratorError =>
  refusal(
    "BAD_SETTINGS",
    "The library is in SharePoint, but no app registration is set to read it.",
    "Set AZURE_TENANT_ID, AZURE_CLIENT_ID, and AZURE_CLIENT_CERTIFICATE_PATH or AZURE_CLIENT_SECRET.",
  );

function readOwnRegistration(env: Environment): Registration | null {
  const set = readOptionalGroup(env, ownRegistration);
  if (!set) return null;
  const { AZURE_CLIENT_SECRET: secret, AZURE_CLIENT_CERTIFICATE_PATH: path } = set;
  const using = (variable: string, credential: Registration["credential"]): Registration => ({
    tenantId: set.AZURE_TENANT_ID,
    clientId: set.AZURE_CLIENT_ID,
    credential,
    variables: { tenantId: "AZURE_TENANT_ID", clientId: "AZURE_CLIENT_ID", credential: variable },
  });

  if (secret && !path) return using("AZURE_CLIENT_SECRET", { secret });
  if (path && !secret) {
    const password = set.AZURE_CLIENT_CERTIFICATE_PASSWORD;
    return using("AZURE_CLIENT_CERTIFICATE_PATH", { certificatePath: resolve(path), password });
  }
  throw refusal(
    "BAD_SETTINGS",
    `AZURE_CLIENT_CERTIFICATE_PATH and AZURE_CLIENT_SECRET are both ${secret ? "set" : "unset"}.`,
    "Set one of the two and start again.",
  );
}

/** The sign-in settings check these three, and name any that is missing. */
function readSignInRegistration(env: Environment): Registration | null {
  const { AZURE_AD_TENANT_ID: tenantId, AZURE_AD_CLIENT_ID: clientId, AZURE_AD_CLIENT_SECRET: secret } = env;
  return tenantId && clientId && secret ? signInRegistration({ tenantId, clientId, clientSecret: secret }) : null;
}

export const signInRegistration = ({
  tenantId,
  clientId,
  clientSecret: secret,
}: Pick<EntraSettings, "tenantId" | "clientId" | "clientSecret">): Registration => ({
  tenantId,
  clientId,
  credential: { secret },
  variables: { tenantId: "AZURE_AD_TENANT_ID", clientId: "AZURE_AD_CLIENT_ID", credential: "AZURE_AD_CLIENT_SECRET" },
});
