import { CuratorError } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";

export const stillStacked = (name: string, label: string): CuratorError =>
  new CuratorError("PURGE_STILL_STACKED", {
    message: `${name} still holds ${label}, so nothing was purged.`,
    nextStep: "It is purged once its slot has been restacked.",
    transient: true,
  });

export function assertPurged(name: string, filesLeft: number): void {
  if (filesLeft === 0) return;
  throw new CuratorError("PURGE_INCOMPLETE", {
    message: `${name} still has ${counted(filesLeft, "file")} that should have been purged.`,
    nextStep: "Check that nothing else writes to its folder.",
    transient: true,
  });
}

export const damagedFile = (label: string): CuratorError =>
  new CuratorError("STACK_FILE_DAMAGED", {
    message: `The stack's file of ${label} is missing or damaged, so its rows were not used.`,
    nextStep: "Run the daily job, which repairs it, and then try again.",
  });

export const unrepairable = (label: string): CuratorError =>
  new CuratorError("STACK_FILE_UNMENDABLE", {
    message: `A stack's damaged file of ${label} cannot be made again, because the rules that converted its values have changed.`,
    nextStep: "Run gld-curator verify to get the file's name. Restore it from a backup, or delete it.",
  });

export const unreadableFile = (label: string, cause: unknown): CuratorError =>
  new CuratorError("STACK_FILE_UNREADABLE", {
    message: `The stack's file of ${label} has been purged, or cannot be read.`,
    nextStep: "Run gld-curator verify to see what is wrong with the stack, and then draft a new release.",
    cause,
  });
