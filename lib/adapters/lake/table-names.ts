import { CuratorError } from "@/lib/base/errors";
import { stackTables } from "@/lib/core/names/table-names";
import { EXPORTS_FOLDER } from "./export/layout";

export function checkedName(name: string): string {
  if (/^[\p{L}\p{N}_]+$/u.test(name) && name.toLowerCase() !== EXPORTS_FOLDER) return name;
  throw unusableName(name);
}

export function notAStack(name: string): string {
  if (Object.values(stackTables).includes(name.toLowerCase())) throw unusableName(name);
  return name;
}

const unusableName = (name: string): CuratorError =>
  new CuratorError("TABLE_NAME_UNUSABLE", {
    message: `"${name}" cannot be the name of this table. Nothing was written.`,
    nextStep: "Use letters, digits and underscores, and not the name of a stack.",
  });
