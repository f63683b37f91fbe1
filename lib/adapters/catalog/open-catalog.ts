import type { AdapterState } from "@/lib/core/adapter-state";
import { catalogAdapterOf } from "@/lib/core/settings/adapters";
import type { LiveSettings } from "@/lib/core/settings/settings";
import type { Catalog } from "./catalog";
import { depositFolder } from "./deposit-folder";
import type { ExpectedDeposits } from "./deposit-place";
import { editorCatalog } from "./editor/editor-catalog";

export function openCatalog(settings: LiveSettings, adapterState: AdapterState, expected: ExpectedDeposits): Catalog {
  const adapter = catalogAdapterOf(settings);
  switch (adapter.kind) {
    case "embedded":
      return depositFolder(settings.dataDir, adapterState, expected);
    case "editor":
      return editorCatalog(adapter.settings, adapterState);
  }
}
