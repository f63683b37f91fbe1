import type { LiveSettings } from "@/lib/settings/settings";
import type { Notebook } from "@/lib/text/notebook";
import { folderLibrary } from "./folder-library";
import type { Library } from "./library";

export const openLibrary = (settings: LiveSettings, _notebook: Notebook): Library => folderLibrary(settings.library);
