import type { ReactNode } from "react";
import { isWebAddress, readLibraryAddress, urlOf } from "@/lib/core/settings/library-address";
import { readLiveSettings } from "@/lib/core/settings/settings";

/** A page cannot open a folder on a disk, so only SharePoint's have a link. */
export function FolderLink({ path }: { path: string }): ReactNode {
  const { library } = readLiveSettings(process.env);
  if (!isWebAddress(library)) return null;
  return (
    <a href={urlOf(readLibraryAddress(library), path)} target="_blank" rel="noreferrer" className="link">
      Open the folder in SharePoint
    </a>
  );
}
