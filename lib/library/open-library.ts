import { isWebAddress, readLibraryAddress } from "@/lib/settings/library-address";
import { noServicePrincipal } from "@/lib/settings/service-principal";
import { scratchDirIn, type LiveSettings } from "@/lib/settings/settings";
import type { Notebook } from "@/lib/terms/notebook";
import { folderLibrary } from "./folder/folder-library";
import type { Library } from "./library";
import { systemClock, type Clock } from "./sharepoint/pause";
import { sharePointLibrary } from "./sharepoint/sharepoint-library";

export function openLibrary(
  { library, servicePrincipal: principal, dataDir }: Pick<LiveSettings, "library" | "servicePrincipal" | "dataDir">,
  notebook: Notebook,
  clock: Clock = systemClock,
): Library {
  if (!isWebAddress(library)) return folderLibrary(library);
  if (!principal) throw noServicePrincipal();
  return sharePointLibrary(readLibraryAddress(library), { principal, notebook, clock }, scratchDirIn(dataDir));
}
