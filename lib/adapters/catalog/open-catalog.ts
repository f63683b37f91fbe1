import type { Notebook } from "@/lib/core/notebook";
import { catalogAdapterOf } from "@/lib/core/settings/adapters";
import type { LiveSettings } from "@/lib/core/settings/settings";
import type { Catalog } from "./catalog";
import { depositFolder } from "./deposit-folder";
import type { ExpectedDeposits } from "./deposit-place";
import { editorCatalog } from "./editor/editor-catalog";

export function openCatalog(settings: LiveSettings, notebook: Notebook, expected: ExpectedDeposits): Catalog {
  const adapter = catalogAdapterOf(settings);
  switch (adapter.kind) {
    case "embedded":
      return depositFolder(settings.dataDir, notebook, expected);
    case "editor":
      return editorCatalog(adapter.settings, notebook);
  }
}
