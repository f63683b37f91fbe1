import type { LiveSettings } from "@/lib/settings/settings";
import type { Notebook } from "@/lib/text/notebook";
import { depositFolder } from "./deposit-folder";
import type { Catalog } from "./catalog";

export const openCatalog = (settings: LiveSettings, _notebook: Notebook): Catalog => depositFolder(settings.dataDir);
