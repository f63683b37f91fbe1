import { catalogAdapterOf } from "@/lib/settings/adapters";
import type { LiveSettings } from "@/lib/settings/settings";
import type { Notebook } from "@/lib/terms/notebook";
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
