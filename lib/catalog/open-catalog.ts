import type { LiveSettings } from "@/lib/settings/settings";
import type { Notebook } from "@/lib/terms/notebook";
import type { Catalog } from "./catalog";
import { depositFolder } from "./deposit-folder";
import { editorCatalog } from "./editor/editor-catalog";

export const openCatalog = ({ editor, dataDir }: LiveSettings, notebook: Notebook): Catalog =>
  editor ? editorCatalog(editor, notebook) : depositFolder(dataDir);
