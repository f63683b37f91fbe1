import type { Environment } from "./group";

export type EntraSettings = { tenantId: string; publicUrl: string };

export const readEntraSettings = (_env: Environment): EntraSettings | null => null;
