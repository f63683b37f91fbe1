import type { Catalog } from "@/lib/adapters/catalog/catalog";

export type FoundStudy = { idno: string; location: string; isLive: boolean };

/** Whatever the catalog has under these idnos, in their order. */
export async function findStudies(catalog: Catalog, idnos: readonly string[]): Promise<FoundStudy[]> {
  const studies: FoundStudy[] = [];
  for (const idno of idnos) {
    const found = await catalog.lookUp(idno);
    if (found) studies.push({ idno, ...found });
  }
  return studies;
}
