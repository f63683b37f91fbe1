import { constants, copyFile, mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ifPresent, removeFiles, sha256OfFile } from "@/lib/base/disk";
import { diskFull, isDiskFull, refusal } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import { storedRebuild, type Rebuild } from "@/lib/core/db/stored";
import { parseReleaseName } from "@/lib/core/names/release-name";
import { rebuildRelease } from "@/lib/features/publishing/releases/commands";
import { loadRelease, releaseNumbered } from "@/lib/features/publishing/releases/releases";
import { COMMAND_LINE, type Session } from "./session";
import { print, showProgress } from "./terminal";

export async function exportTo(session: Session, name: string, dir: string): Promise<void> {
  const { db, destination, services } = session;
  const key = parseReleaseName(name);
  const release = key && (await releaseNumbered(db, key, destination.id));
  if (!release)
    throw refusal(
      "UNKNOWN_RELEASE",
      `There is no release ${name}.`,
      "Name one as the Releases page does, such as GLD_HARMONIZED_OUO_V1.",
    );
  // Parts of another export would pass for this one's.
  if ((await ifPresent(readdir(dir)))?.length)
    throw refusal("FOLDER_IN_USE", `${dir} is not empty.`, "Give a new or empty folder.");

  const { runs } = await session.act(COMMAND_LINE, rebuildRelease, { id: release.id });
  const { rebuilt } = await loadRelease(db, release.id);
  if (!rebuilt || runs.some(({ status }) => status === "FAILED"))
    throw refusal("NOT_REBUILT", `${release.publication.name} was not rebuilt.`, "Try again.");
  const { parts, texts, leftOut } = storedRebuild.parse(rebuilt);

  await mkdir(dir, { recursive: true, mode: 0o700 });
  try {
    for (const [index, part] of parts.entries()) {
      showProgress("Copying", `${index + 1} of ${parts.length}`);
      await services.lake.withLocalPart(release.stack, part.id, (path) => copyPart(path, part, dir));
    }
    for (const [fileName, text] of Object.entries(texts)) await writeFile(join(dir, fileName), text, { flag: "wx" });
  } catch (error) {
    // Some of the parts would pass for the whole release.
    await removeFiles(dir, [...parts.map(({ fileName }) => fileName), ...Object.keys(texts)]);
    throw isDiskFull(error) ? diskFull(`to ${dir}`, error) : error;
  }

  for (const { version, reason } of leftOut) print(`Left out ${version}. ${reason}`);
  // Each format has all the rows.
  const rows = parts.filter(({ format }) => format === parts[0]?.format).reduce((sum, part) => sum + part.rows, 0);
  print(`Rebuilt ${release.publication.name} in ${dir}: ${counted(rows, "row")} in ${counted(parts.length, "part")}.`);
}

async function copyPart(path: string, { fileName, sha256 }: Rebuild["parts"][number], dir: string): Promise<void> {
  // Never through a link that has appeared under its name.
  await copyFile(path, join(dir, fileName), constants.COPYFILE_EXCL);
  if ((await sha256OfFile(join(dir, fileName))) === sha256) return;
  throw refusal("BAD_COPY", `${fileName} was damaged while it was copied to ${dir}.`, "Export it again.");
}
