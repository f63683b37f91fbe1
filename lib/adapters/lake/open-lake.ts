import type { AdapterState } from "@/lib/core/adapter-state";
import { lakeAdapterOf } from "@/lib/core/settings/adapters";
import { scratchDirIn, type LiveSettings } from "@/lib/core/settings/settings";
import { openDatabricksLake } from "./databricks/databricks-lake";
import type { Lake } from "./lake";
import { openLocalLake } from "./local/local-lake";

export function openLake(settings: LiveSettings, adapterState: AdapterState): Lake {
  const adapter = lakeAdapterOf(settings);
  switch (adapter.kind) {
    case "embedded":
      return openLocalLake(settings.dataDir);
    case "databricks":
      return openDatabricksLake(adapter.settings, { scratchDir: scratchDirIn(settings.dataDir), adapterState });
  }
}
