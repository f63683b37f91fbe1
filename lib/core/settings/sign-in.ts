import { z } from "zod";
import { readGroup, secureOrigin, type Environment } from "./group";

export const LOOPBACK = "127.0.0.1";
export const DEFAULT_SESSION_HOURS = 12;
export const MAX_SESSION_HOURS = 24;

export type EntraSettings = {
  tenantId: string;
  clientId: string;
  clientSecret: string;
  authorityHost: string;
  /** Where people's browsers find the server. An origin, with no slash at its end. */
  publicUrl: string;
  /** The IP address that the server binds. */
  listen: string;
  sessionHours: number;
  /** Whom a person with no role is told to ask. */
  accessContact: string;
};

const guid = (what: string): z.ZodType<string, string> =>
  z
    .string()
    .toLowerCase()
    .pipe(z.guid(`must be the ${what}, a GUID`));

/** People and jobs sign in at the same host. */
export const authorityHost = secureOrigin.default("https://login.microsoftonline.com");

const hours = `must be a whole number from 1 to ${MAX_SESSION_HOURS}`;

/** Any one of these asks for Entra ID. So GLD_LISTEN can never open a server that takes printed links. */
const own = {
  // A name such as "common" would let other tenants in, and could not be compared with a token's `tid`.
  AZURE_AD_TENANT_ID: guid("directory (tenant) ID"),
  AZURE_AD_CLIENT_ID: guid("application (client) ID"),
  AZURE_AD_CLIENT_SECRET: z.string(),
  GLD_LISTEN: z.union([z.ipv4(), z.ipv6()], "must be an IP address, such as 0.0.0.0").default(LOOPBACK),
  GLD_SESSION_HOURS: z.coerce
    .number(hours)
    .int(hours)
    .min(1, hours)
    .max(MAX_SESSION_HOURS, hours)
    .default(DEFAULT_SESSION_HOURS),
  GLD_ACCESS_CONTACT: z.string().default("whoever manages GLD Curator in Entra ID"),
};

const variables = z.object({
  ...own,
  NEXTAUTH_URL: secureOrigin,
  AZURE_AUTHORITY_HOST: authorityHost,
});

export function readEntraSettings(env: Environment): EntraSettings | null {
  if (!Object.keys(own).some((name) => env[name])) return null;
  const set = readGroup(env, variables);
  return {
    tenantId: set.AZURE_AD_TENANT_ID,
    clientId: set.AZURE_AD_CLIENT_ID,
    clientSecret: set.AZURE_AD_CLIENT_SECRET,
    authorityHost: set.AZURE_AUTHORITY_HOST,
    publicUrl: set.NEXTAUTH_URL,
    listen: set.GLD_LISTEN,
    sessionHours: set.GLD_SESSION_HOURS,
    accessContact: set.GLD_ACCESS_CONTACT,
  };
}

const serving = z.object({
  NEXTAUTH_SECRET: z.string().min(32, "must have at least 32 characters").optional(),
  GLD_LEAVE_ENTRA: z.stringbool("must be on or off").default(false),
});

/** What only `serve` reads, with or without Entra ID. */
export function readServingSettings(env: Environment): { sessionSecret?: string; leaveEntra: boolean } {
  const set = readGroup(env, serving);
  return { sessionSecret: set.NEXTAUTH_SECRET, leaveEntra: set.GLD_LEAVE_ENTRA };
}
