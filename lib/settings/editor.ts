import { z } from "zod";
import { readOptionalGroup, secureAddress, type Environment } from "./group";

const id = z.string().regex(/^\d+$/, "must be a number").transform(Number);

const variables = z.object({
  GLD_EDITOR_URL: secureAddress,
  NADA_API_KEY: z.string(),
  GLD_EDITOR_CONNECTION: id,
  GLD_CATALOG_NAME: z.string().optional(),
});

export type EditorSettings = {
  /** The site, with no `index.php` and no slash at its end. */
  url: string;
  key: string;
  connectionId: number;
  catalogName?: string;
};

export function readEditorSettings(env: Environment): EditorSettings | null {
  const set = readOptionalGroup(env, variables);
  if (!set) return null;
  return {
    url: new URL(set.GLD_EDITOR_URL).href.replace(/\/(index\.php.*)?$/, ""),
    key: set.NADA_API_KEY,
    connectionId: set.GLD_EDITOR_CONNECTION,
    catalogName: set.GLD_CATALOG_NAME,
  };
}
