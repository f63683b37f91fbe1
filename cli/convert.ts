import { convertFile } from "@/lib/adapters/lake/local/convert-file";
import { counted } from "@/lib/base/format";
import { print, showProgress, tell } from "./terminal";

export async function convert(file: string, dir: string): Promise<void> {
  const { rows, variables, tableVersion, warnings } = await convertFile(file, dir, (done, total) =>
    showProgress("Converting", `${Math.floor((100 * done) / total)}%`),
  );
  for (const { message } of warnings) tell(message);
  print(`Wrote ${counted(rows, "row")} of ${counted(variables, "variable")} to ${dir}, as version ${tableVersion}.`);
}
