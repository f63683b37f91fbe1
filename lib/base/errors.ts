export type Explanation = {
  /** What failed and what it left behind. Never a secret or a respondent's value. */
  message: string;
  nextStep: string;
  /** True when the same work may succeed later with nobody's help. */
  transient?: boolean;
  cause?: unknown;
};

/** A failure that an analyst can act on. Tests match the code; people read the message and the next step. */
export class CuratorError extends Error {
  readonly nextStep: string;
  readonly transient: boolean;

  constructor(
    readonly code: string,
    { message, nextStep, transient = false, cause }: Explanation,
  ) {
    super(message, { cause });
    this.name = "CuratorError";
    this.nextStep = nextStep;
    this.transient = transient;
  }
}

export const diskFull = (holding: string, cause?: unknown): CuratorError =>
  new CuratorError("DISK_FULL", {
    message: `A disk is full: there is no room to write ${holding}. Nothing half-written will be used.`,
    nextStep: "Free some space on it, then try again. The next daily job continues any job that this stopped.",
    transient: true,
    cause,
  });

/** Goes by the words, since an error loses its code on its way from a thread or from the database. */
export const isDiskFull = (error: unknown): boolean =>
  error instanceof CuratorError
    ? error.code === "DISK_FULL"
    : error instanceof Error &&
      /^(?:ENOSPC|EDQUOT):|: (?:No space left on device|Disk quota exceeded)/.test(error.message);

const NO_PERMISSION = ["There is no permission to use", "Give the account that runs GLD Curator access to it"];

/** What went wrong at a path, and what to do, by the system's code. */
const PATH_TROUBLE: Record<string, string[]> = {
  ENOTDIR: ["A file is in the way of the folder for", "Move that file away"],
  EEXIST: ["A file is in the way at", "Move it away"],
  EISDIR: ["A folder is in the way of the file", "Move that folder away"],
  EACCES: NO_PERMISSION,
  EPERM: NO_PERMISSION,
  EROFS: ["The disk is read-only at", "Mount it for writing"],
  EBUSY: ["Something else is using", "Close the program that has it open, or unmount it"],
  EXDEV: [
    "Nothing can be moved between the two disks of",
    "Keep the lake, the cache and the deposits on the data folder's disk",
  ],
};

/** Also by the words: `ENOTDIR: not a directory, mkdir '/data/catalog'`. */
function explainPath(message: string): string | undefined {
  const [, code = "", paths = ""] = /^(E[A-Z]+): [^,]+, \w+ '(.+)'$/.exec(message) ?? [];
  const [trouble, nextStep] = PATH_TROUBLE[code] ?? [];
  return trouble && `${trouble} ${paths.replace("' -> '", " and ")}. ${nextStep}, then try again.`;
}

/** One or two sentences for a person, whatever was thrown. */
export function explain(error: unknown): string {
  if (error instanceof CuratorError) return `${error.message} ${error.nextStep}`;
  if (isDiskFull(error)) return explain(diskFull("to the data folder or the database"));
  return error instanceof Error ? (explainPath(error.message) ?? error.message) : String(error);
}

export const codeOf = (error: unknown): string | null =>
  isDiskFull(error) ? "DISK_FULL" : error instanceof CuratorError ? error.code : null;

/** Anything we did not foresee is worth another try. */
export const isTransient = (error: unknown): boolean => !(error instanceof CuratorError) || error.transient;

export const hasErrorCode = (error: unknown, ...codes: string[]): boolean =>
  error instanceof Error && "code" in error && codes.includes(String(error.code));

/** An act that the rules do not allow. */
export const refusal = (code: string, message: string, nextStep: string): CuratorError =>
  new CuratorError(code, { message, nextStep });

export const noSuchFile = (path: string): CuratorError =>
  refusal("NO_FILE", `There is no file ${path}.`, "Check the path.");

/** Something a reviewer should know. The code is stable; the message is a full sentence with no respondent's value. */
export type Warning = { code: string; message: string };
