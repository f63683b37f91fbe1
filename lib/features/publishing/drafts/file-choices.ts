import { digestOf } from "@/lib/base/digest";
import { refusal } from "@/lib/base/errors";
import { storedChoices, storedFiles, storedFinishedFiles, storedLeftOut, type Choices } from "@/lib/core/db/stored";
import type { LibraryFile } from "@/lib/core/library-file";
import { canBeOpened } from "@/lib/features/publishing/catalog-record/resources";
import type { Publication, Version } from "@/lib/generated/prisma/client";

type FileChoice =
  | { act: "leave-out" | "include" | "open" | "gate"; path: string }
  | { act: "retitle"; fileName: string; title: string };

type Draft = Pick<Publication, "revisionId" | "classification">;

/** A reason for opening a file holds only for that file as it was, beside that data and that classification. */
const basisOf = ({ path, token }: LibraryFile, { revisionId, classification }: Draft): string =>
  digestOf([path, token, revisionId, classification]);

/** The files that a person has opened, and whose reason still holds. */
export const stillOpened = ({ opened }: Choices, draft: Draft, files: LibraryFile[]): string[] =>
  opened.filter(({ basis }) => files.some((file) => basisOf(file, draft) === basis)).map(({ path }) => path);

/** A draft's choices with one more, and that one in words. Only what the draft shows can be chosen. */
export function withChoice(
  draft: Draft & Pick<Publication, "choices" | "files" | "leftOut">,
  version: Pick<Version, "path" | "dataPath" | "programPath" | "files">,
  choice: FileChoice,
): { choices: Choices; done: string } {
  const choices = storedChoices.parse(draft.choices);
  const files = storedFinishedFiles.parse(draft.files);
  const notAllowed = (why: string): Error => refusal("NOT_CHOOSABLE", why, "Nothing was changed.");

  if (choice.act === "retitle") {
    const { fileName, title } = choice;
    if (!files.some((file) => file.fileName === fileName)) throw notAllowed("The draft has no such file.");
    return {
      choices: { ...choices, titles: { ...choices.titles, [fileName]: title } },
      done: `retitled ${fileName} as "${title}"`,
    };
  }

  const path = choice.path.slice(version.path.length + 1);
  const isOther = (other: string): boolean => other.normalize() !== path.normalize();
  if (choice.act === "include") {
    const leftOut = storedLeftOut.parse(draft.leftOut).find((file) => file.path === choice.path);
    if (!leftOut?.canInclude) throw notAllowed(leftOut?.reason ?? "That file is not left out.");
    return { choices: { ...choices, leaveOut: choices.leaveOut.filter(isOther) }, done: `included ${path}` };
  }

  const file = storedFiles.parse(version.files).find((file) => file.path === choice.path);
  if (!file || !files.some(({ sources }) => sources.includes(file.path)))
    throw notAllowed("The draft has no such file.");
  const opened = choices.opened.filter((other) => isOther(other.path));
  if (choice.act === "leave-out") {
    if (file.path === version.dataPath) throw notAllowed("The data file cannot be left out.");
    return { choices: { ...choices, opened, leaveOut: [...choices.leaveOut, path] }, done: `left out ${path}` };
  }

  if (!canBeOpened(file.path, { ...version, folder: version.path })) throw notAllowed("Data is always gated.");
  const gated = choices.gated.filter(isOther);
  return choice.act === "gate"
    ? { choices: { ...choices, opened, gated: [...gated, path] }, done: `gated ${path}` }
    : {
        choices: { ...choices, gated, opened: [...opened, { path, basis: basisOf(file, draft) }] },
        done: `opened ${path} to anyone`,
      };
}
