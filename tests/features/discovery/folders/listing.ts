import type { LibraryListing } from "@/lib/core/library-file";

/** A listing of the given paths. One that ends in "/" is an empty folder. */
export const listingOf = (paths: string[], unreadable: string[] = []): LibraryListing => ({
  files: paths.filter((path) => !path.endsWith("/")).map((path) => ({ id: path, path, size: 1, token: "1" })),
  folders: paths.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1)),
  unreadable: unreadable.map((path) => ({ path, reason: "permission denied" })),
});

/** The data file and program of a tidy version folder. */
export function tidy(folder: string) {
  const name = folder.split("/").at(-1);
  return [`${folder}/Data/Harmonized/${name}_ALL.dta`, `${folder}/Programs/${name}_ALL.do`];
}
