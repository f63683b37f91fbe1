import type { LiveSettings } from "@/lib/settings/settings";
import type { Notebook } from "@/lib/text/notebook";
import { openLocalLake } from "./local-lake";
import type { Lake } from "./lake";

export const openLake = (settings: LiveSettings, _notebook: Notebook): Lake => openLocalLake(settings.dataDir);
