import { storedChoices, storedFinishedFiles, storedLeftOut, type Choices } from "@/lib/db/stored";
import { refusal } from "@/lib/errors/curator-error";
import type { Publication } from "@/lib/generated/prisma/client";

type FileChoice = { act: "leave-out" | "include"; path: string } | { act: "retitle"; fileName: string; title: string };

/** A draft's choices with one more, and that one in words. Only what the draft shows can be chosen. */
export function withChoice(
  draft: Publication,
  version: { path: string; dataPath: string | null },
  choice: FileChoice,
): { choices: Choices; done: string } {
  const choices = storedChoices.parse(draft.choices);
  const files = storedFinishedFiles.parse(draft.files);
  const notAllowed = (why: string): never => {
    throw refusal("NOT_CHOOSABLE", why, "Nothing was changed.");
  };

  if (choice.act === "retitle") {
    const { fileName, title } = choice;
    if (!files.some((file) => file.fileName === fileName)) notAllowed("The draft has no such file.");
    return {
      choices: { ...choices, titles: { ...choices.titles, [fileName]: title } },
      done: `retitled ${fileName} as "${title}"`,
    };
  }

  const file = choice.path.slice(version.path.length + 1);
  const without = (paths: string[]): string[] => paths.filter((other) => other.normalize() !== file.normalize());
  const [leaveOut, include] = [without(choices.leaveOut), without(choices.include)];
  if (choice.act === "leave-out") {
    if (choice.path === version.dataPath) notAllowed("The data file cannot be left out.");
    if (!files.some(({ sources }) => sources.includes(choice.path))) notAllowed("The draft has no such file.");
    return { choices: { ...choices, include, leaveOut: [...leaveOut, file] }, done: `left out ${file}` };
  }

  const leftOut = storedLeftOut.parse(draft.leftOut).find(({ path }) => path === choice.path);
  if (!leftOut?.canInclude) notAllowed(leftOut?.reason ?? "That file is not left out.");
  return { choices: { ...choices, leaveOut, include: [...include, file] }, done: `included ${file}` };
}
