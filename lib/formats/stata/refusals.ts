import { CuratorError } from "@/lib/base/errors";
import { formatNumber } from "@/lib/base/format";

const refuse = (code: string, what: string, nextStep: string): CuratorError =>
  new CuratorError(code, { message: `${what} Nothing was ingested.`, nextStep });

export const truncated = (file: string, size: number, needed: number): CuratorError =>
  refuse(
    "DTA_TRUNCATED",
    `${file} ends after ${formatNumber(size)} bytes, but needs at least ${formatNumber(needed)}.`,
    "It was probably only partly copied. Copy it into the library again.",
  );

export const damaged = (file: string, fault: string): CuratorError =>
  refuse(
    "DTA_DAMAGED",
    `${file} is damaged: ${fault}.`,
    "Check that it opens in Stata, save it again and copy it into the library.",
  );

export const notStata = (file: string): CuratorError =>
  refuse("DTA_NOT_STATA", `${file} is not a Stata data file.`, "Replace it with the .dta file that Stata saved.");

export const unsupportedFormat = (file: string, format: number): CuratorError =>
  refuse(
    "DTA_RELEASE_UNSUPPORTED",
    `${file} is in Stata file format ${format}, which cannot be read.`,
    "Open it in Stata and save it with: saveold FILE, version(14).",
  );

export const noVariables = (file: string): CuratorError =>
  refuse("DTA_NO_VARIABLES", `${file} holds no variables.`, "Save it again with the data in memory.");

export const overLimit = (file: string, excess: string): CuratorError =>
  refuse("DTA_OVER_LIMIT", `${file} has ${excess}.`, "Drop or shorten them in Stata and save the file again.");

export const unfinished = (file: string): CuratorError =>
  refuse(
    "DTA_UNFINISHED",
    `${file} has only zeros where part of its content should be.`,
    "If it is still being copied, the first daily job after that reads it. Otherwise copy it into the library again.",
  );
