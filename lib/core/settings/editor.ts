import { z } from "zod";
import { readOptionalGroup, secureAddress, type Environment } from "./group";

const id = z.string().regex(/^\d+$/, "must be a number").transform(Number);
const name = z.string().regex(/^[\w-]+$/, "must be letters, digits, - and _");
// Anything else is refused as a header, by an error that would quote it.
const key = z.string().regex(/^[!-~]+$/, "must have no spaces or accents");
const MINUTES = "must be a number of minutes above 0";

const variables = z.object({
  GLD_EDITOR_URL: secureAddress,
  NADA_API_KEY: key,
  GLD_EDITOR_CONNECTION: id,
  GLD_EDITOR_TEMPLATE: name.default("microdata-system-en"),
  GLD_EDITOR_COLLECTION: id.optional(),
  GLD_EDITOR_JOB_MINUTES: z.coerce.number(MINUTES).positive(MINUTES).default(60),
  GLD_NADA_COLLECTION: name.default("GLD"),
  GLD_NADA_ADMIN_KEY: key.optional(),
  GLD_CATALOG_NAME: z.string().optional(),
});

export type EditorSettings = {
  /** The site, with no `index.php` and no slash at its end. */
  url: string;
  key: string;
  connectionId: number;
  template: string;
  editorCollectionId?: number;
  jobDeadlineMs: number;
  nadaCollection: string;
  /** The Editor can neither list nor delete what is on NADA's disk. This key can. */
  nadaKey?: string;
  catalogName?: string;
};

export function readEditorSettings(env: Environment): EditorSettings | null {
  const set = readOptionalGroup(env, variables);
  if (!set) return null;
  return {
    url: siteOf(set.GLD_EDITOR_URL),
    key: set.NADA_API_KEY,
    connectionId: set.GLD_EDITOR_CONNECTION,
    template: set.GLD_EDITOR_TEMPLATE,
    editorCollectionId: set.GLD_EDITOR_COLLECTION,
    jobDeadlineMs: set.GLD_EDITOR_JOB_MINUTES * 60_000,
    nadaCollection: set.GLD_NADA_COLLECTION,
    nadaKey: set.GLD_NADA_ADMIN_KEY,
    catalogName: set.GLD_CATALOG_NAME,
  };
}

export const siteOf = (address: string): string => new URL(address).href.replace(/\/(index\.php.*)?$/, "");
