import { catalogAdapterOf } from "@/lib/settings/adapters";
import type { LiveSettings } from "@/lib/settings/settings";
import type { Notebook } from "@/lib/terms/notebook";
import type { Catalog } from "./catalog";
import { depositFolder } from "./deposit-folder";
import { editorCatalog } from "./editor/editor-catalog";

export function openCatalog(settings: LiveSettings, notebook: Notebook): Catalog {
  const adapter = catalogAdapterOf(settings);
  switch (adapter.kind) {
    case "embedded":
      return depositFolder(settings.dataDir);
    case "editor":
      return editorCatalog(adapter.settings, notebook);
  }
}
