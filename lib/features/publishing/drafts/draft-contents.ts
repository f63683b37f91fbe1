import type { Tx } from "@/lib/core/db/client";
import { storedFinishedFiles } from "@/lib/core/db/stored";
import { audienceOf, GATED } from "@/lib/features/publishing/catalog-record/open-files";
import { inFolder } from "@/lib/features/publishing/catalog-record/resources";
import type { Publication } from "@/lib/generated/prisma/client";

/** What a signer must see of a draft, beside its record. */
export type DraftContents = {
  id: number;
  /** Those that anyone can get come first. `path` is the file's place in the version folder, and null in a release. */
  files: { isOpen: boolean; audience: string; fileName: string; path: string | null }[];
  /** Variables of the data file that are outside the dictionary and have values. */
  unknownVariables: string[];
};

type Draft = Pick<Publication, "id" | "files" | "accessPolicy"> & {
  version: { path: string } | null;
  revision: { unknownColumns: string[] } | null;
};

export function contentsOf({ id, accessPolicy, version, revision, ...draft }: Draft): DraftContents {
  const files = storedFinishedFiles.parse(draft.files).flatMap(({ fileName, type, sources }) => {
    const paths = version ? sources.map((path) => inFolder(path, { folder: version.path }) || path) : [null];
    return paths.map((path) => ({ isOpen: type !== GATED, audience: audienceOf(type, accessPolicy), fileName, path }));
  });
  files.sort((a, b) => Number(b.isOpen) - Number(a.isOpen));
  return { id, files, unknownVariables: revision?.unknownColumns ?? [] };
}

export async function listContents(db: Tx, ids: number[]): Promise<DraftContents[]> {
  const drafts = await db.publication.findMany({
    where: { id: { in: ids } },
    select: {
      id: true,
      files: true,
      accessPolicy: true,
      version: { select: { path: true } },
      revision: { select: { unknownColumns: true } },
    },
  });
  return drafts.map(contentsOf);
}
