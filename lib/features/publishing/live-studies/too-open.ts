import { posix } from "node:path";
import { listedBriefly } from "@/lib/base/format";
import { showsTooFew } from "@/lib/core/catalog-record/data-dictionary";
import { storedChoices, storedFinishedFiles } from "@/lib/core/db/stored";
import { GATED, signatureOf } from "@/lib/features/publishing/catalog-record/open-files";
import { MAY_BE_IN_CATALOG } from "@/lib/features/restriction/exposure";
import type { Prisma, Publication } from "@/lib/generated/prisma/client";

/** Sent under earlier rules, with a file or a figure that today's would not let anyone have. */
export const TOO_OPEN = { ...MAY_BE_IN_CATALOG, isTooOpen: true } satisfies Prisma.PublicationWhereInput;

const MOST_NAMES = 20;

type Sent = Pick<Publication, "versionId" | "classification" | "choices" | "files" | "dictionary">;

/** A sentence for each kind of thing that it should not show. */
export function whyTooOpen(publication: Sent): string[] {
  // A release's files are all of our own making.
  const names = publication.versionId === null ? [] : wronglyOpen(publication).map((path) => posix.basename(path));
  const hasRareValues = publication.dictionary !== null && showsTooFew(publication.dictionary);
  return [
    ...(names.length > 0 ? [`Anyone can download ${listedBriefly(names, MOST_NAMES)}.`] : []),
    ...(hasRareValues ? ["Its data dictionary shows figures that may be of fewer than 10 people."] : []),
  ];
}

/** By the resources' types, since the version's folder may have been moved since they were sent. */
function wronglyOpen({ classification, choices, files }: Sent): string[] {
  const { opened, include } = storedChoices.parse(choices);
  const withReason = [...include, ...opened.map(({ path }) => path)];
  return storedFinishedFiles.parse(files).flatMap(({ type, sources }) => {
    if (type === GATED) return [];
    const mayHoldDocuments = classification === "Official Use" || type === "doc/qst";
    return sources.filter(
      (source) => !(mayHoldDocuments && signatureOf(source)) && !withReason.some((path) => source.endsWith(`/${path}`)),
    );
  });
}
