import type { DatabricksSettings } from "./databricks";
import type { EditorSettings } from "./editor";

// Which lake and which catalog the settings choose. Given a new kind, the compiler names each place that must know it.

export type LakeAdapter = { kind: "embedded" } | { kind: "databricks"; settings: DatabricksSettings };
export type CatalogAdapter = { kind: "embedded" } | { kind: "editor"; settings: EditorSettings };

export type LakeSettings = { databricks: DatabricksSettings | null };
export type CatalogSettings = { editor: EditorSettings | null };

export const lakeAdapterOf = ({ databricks }: LakeSettings): LakeAdapter =>
  databricks ? { kind: "databricks", settings: databricks } : { kind: "embedded" };

export const catalogAdapterOf = ({ editor }: CatalogSettings): CatalogAdapter =>
  editor ? { kind: "editor", settings: editor } : { kind: "embedded" };

/** The database remembers this, and refuses a process that would use other tables. Null for those in the data folder. */
export function lakeAddressOf(settings: LakeSettings): { lake: string | null; openSchema: string | null } {
  const adapter = lakeAdapterOf(settings);
  switch (adapter.kind) {
    case "embedded":
      return { lake: null, openSchema: null };
    case "databricks": {
      const { host, catalog, schema, volume, openSchema } = adapter.settings;
      return {
        lake: `${catalog}.${schema} (volume ${volume}) at ${host}`,
        openSchema: openSchema === schema ? null : openSchema,
      };
    }
  }
}
