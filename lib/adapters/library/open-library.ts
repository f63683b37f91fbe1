import type { AdapterState } from "@/lib/core/adapter-state";
import { isWebAddress, readLibraryAddress } from "@/lib/core/settings/library-address";
import { noServicePrincipal } from "@/lib/core/settings/service-principal";
import { scratchDirIn, type LiveSettings } from "@/lib/core/settings/settings";
import { folderLibrary } from "./folder/folder-library";
import type { Library } from "./library";
import { systemClock, type Clock } from "./sharepoint/pause";
import { sharePointLibrary } from "./sharepoint/sharepoint-library";

export function openLibrary(
  { library, servicePrincipal: principal, dataDir }: Pick<LiveSettings, "library" | "servicePrincipal" | "dataDir">,
  adapterState: AdapterState,
  clock: Clock = systemClock,
): Library {
  if (!isWebAddress(library)) return folderLibrary(library);
  if (!principal) throw noServicePrincipal();
  return sharePointLibrary(readLibraryAddress(library), { principal, adapterState, clock }, scratchDirIn(dataDir));
}
