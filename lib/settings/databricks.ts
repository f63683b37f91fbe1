import type { Environment } from "./group";

export type DatabricksSettings = { host: string };

export const readDatabricksSettings = (_env: Environment): DatabricksSettings | null => null;
