import type { Tx } from "@/lib/core/db/client";
import { storedErrors, storedFinishedFiles } from "@/lib/core/db/stored";
import { audienceOf, GATED } from "@/lib/features/publishing/catalog-record/open-files";
import { inFolder } from "@/lib/features/publishing/catalog-record/resources";
import { describeError } from "@/lib/features/quality/checks/results";
import type { Publication } from "@/lib/generated/prisma/client";

/** What a signer must see of a draft, beside its record. */
export type DraftContents = {
  id: number;
  /** Those that anyone can get come first. `path` is the file's place in the version folder, and null in a release. */
  files: { isOpen: boolean; audience: string; fileName: string; path: string | null }[];
  /** Variables of the data file that are outside the dictionary and have values. */
  unknownVariables: string[];
  /** The errors that the checks found in its data, waived or not. In a release, each names its version. */
  errors: string[];
};

type Draft = Pick<Publication, "id" | "files" | "accessPolicy"> & {
  version: { path: string } | null;
  revision: { unknownColumns: string[]; errors: unknown } | null;
  release: { entries: { version: string; revision: { errors: unknown } | null }[] } | null;
};

const errorsIn = (revision: { errors: unknown } | null): string[] =>
  (storedErrors.parse(revision?.errors ?? null) ?? []).map(describeError);

function contentsOf({ id, accessPolicy, version, revision, release, ...draft }: Draft): DraftContents {
  const files = storedFinishedFiles.parse(draft.files).flatMap(({ fileName, type, sources }) => {
    const paths = version ? sources.map((path) => inFolder(path, { folder: version.path }) || path) : [null];
    return paths.map((path) => ({ isOpen: type !== GATED, audience: audienceOf(type, accessPolicy), fileName, path }));
  });
  files.sort((a, b) => Number(b.isOpen) - Number(a.isOpen));
  const errors = release
    ? release.entries.flatMap((entry) => errorsIn(entry.revision).map((error) => `${entry.version}: ${error}`))
    : errorsIn(revision);
  return { id, files, unknownVariables: revision?.unknownColumns ?? [], errors };
}

export async function listContents(db: Tx, ids: number[]): Promise<DraftContents[]> {
  const drafts = await db.publication.findMany({
    where: { id: { in: ids } },
    select: {
      id: true,
      files: true,
      accessPolicy: true,
      version: { select: { path: true } },
      revision: { select: { unknownColumns: true, errors: true } },
      release: {
        select: {
          entries: { select: { version: true, revision: { select: { errors: true } } }, orderBy: { version: "asc" } },
        },
      },
    },
  });
  return drafts.map(contentsOf);
}
