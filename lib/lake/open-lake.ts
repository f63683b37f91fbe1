import { scratchDirIn, type LiveSettings } from "@/lib/settings/settings";
import type { Notebook } from "@/lib/terms/notebook";
import { openDatabricksLake } from "./databricks/databricks-lake";
import type { Lake } from "./lake";
import { openLocalLake } from "./local/local-lake";

export const openLake = ({ databricks, dataDir }: LiveSettings, notebook: Notebook): Lake =>
  databricks ? openDatabricksLake(databricks, { scratchDir: scratchDirIn(dataDir), notebook }) : openLocalLake(dataDir);
