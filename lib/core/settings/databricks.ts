import { z } from "zod";
import { refusal } from "@/lib/base/errors";
import { readOptionalGroup, secureAddress, type Environment } from "./group";
import { readServicePrincipal, type ServicePrincipal } from "./service-principal";

/** Unity Catalog keeps names in lower case, and a volume's path must spell them so. */
const named = (pattern: RegExp, shape: string) => z.string().regex(pattern, `must be ${shape}`).toLowerCase();
const name = named(/^[\w-]+$/, "one name, of letters, digits, _ and -");

/** An address that a whole account or region shares names the workspace only in `?o=`, and needs another kind of token. */
function namesOneWorkspace(address: string): boolean {
  const { hostname, searchParams } = new URL(address);
  if (/^adb-|\.(cloud|gcp)\.databricks\.com$/.test(hostname)) return true;
  return !searchParams.has("o") && !hostname.endsWith(".azuredatabricks.net");
}
const OWN_ADDRESS = "must be the workspace's own address, https://adb-…, which the Azure portal shows as its URL";

const variables = z.object({
  DATABRICKS_HOST: secureAddress.pipe(z.string().refine(namesOneWorkspace, OWN_ADDRESS)),
  DATABRICKS_WAREHOUSE_ID: z
    .string()
    .regex(/^\w+$/, "must be the warehouse's ID, which is the last part of its HTTP path"),
  DATABRICKS_CATALOG: name,
  DATABRICKS_SCHEMA: name,
  DATABRICKS_VOLUME: name,
  DATABRICKS_OPEN_SCHEMA: name.optional(),
  DATABRICKS_COUNTRY_TABLE: named(/^[\w-]+\.[\w-]+\.[\w-]+$/, "catalog.schema.table").optional(),
  DATABRICKS_CLIENT_ID: z.string().optional(),
  DATABRICKS_CLIENT_SECRET: z.string().optional(),
});

export type OAuthClient = { clientId: string; secret: string };

export type DatabricksSettings = {
  /** With no slash at its end. */
  host: string;
  warehouseId: string;
  catalog: string;
  /** The restricted schema, which also holds the volume. */
  schema: string;
  volume: string;
  /** For the Official Use stack and the two public summaries. It may be the restricted one. */
  openSchema: string;
  /** Catalog, schema and table. */
  countryTable: string[] | null;
  identity: { oauth: OAuthClient } | { entra: ServicePrincipal };
};

export function readDatabricksSettings(env: Environment): DatabricksSettings | null {
  const set = readOptionalGroup(env, variables);
  if (!set) return null;
  return {
    host: new URL(set.DATABRICKS_HOST).origin,
    warehouseId: set.DATABRICKS_WAREHOUSE_ID,
    catalog: set.DATABRICKS_CATALOG,
    schema: set.DATABRICKS_SCHEMA,
    volume: set.DATABRICKS_VOLUME,
    openSchema: set.DATABRICKS_OPEN_SCHEMA ?? set.DATABRICKS_SCHEMA,
    countryTable: set.DATABRICKS_COUNTRY_TABLE?.split(".") ?? null,
    identity: identityIn(env),
  };
}

function identityIn(env: Environment): DatabricksSettings["identity"] {
  const { DATABRICKS_CLIENT_ID: clientId, DATABRICKS_CLIENT_SECRET: secret } = env;
  if (clientId && secret) return { oauth: { clientId, secret } };
  if (clientId || secret) {
    const missing = clientId ? "DATABRICKS_CLIENT_SECRET" : "DATABRICKS_CLIENT_ID";
    throw refusal("BAD_SETTINGS", `${missing} is not set.`, "Correct the setting and start again.");
  }
  const entra = readServicePrincipal(env);
  if (entra) return { entra };
  throw refusal(
    "BAD_SETTINGS",
    "DATABRICKS_HOST is set, but no service principal is set to sign in there.",
    "Set AZURE_TENANT_ID and AZURE_CLIENT_ID with a credential, or DATABRICKS_CLIENT_ID and DATABRICKS_CLIENT_SECRET.",
  );
}
