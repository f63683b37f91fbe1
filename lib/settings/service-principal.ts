import type { Environment } from "./group";

/** The app registration as which jobs call SharePoint and Databricks. */
export type ServicePrincipal = { tenantId: string; clientId: string };

export const readServicePrincipal = (_env: Environment): ServicePrincipal | null => null;
