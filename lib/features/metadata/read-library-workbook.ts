import { readStart } from "@/lib/base/disk";
import { explain, isTransient } from "@/lib/base/errors";
import { readSetting, writeSetting, type Setting } from "@/lib/core/db/settings";
import { isOutage, type LibraryFile } from "@/lib/core/library-file";
import type { Job } from "@/lib/features/job";
import { MAX_WORKBOOK_BYTES } from "@/lib/formats/workbook/read-workbook";
import { namesInUse, readMetadataFile } from "./metadata-table";

/** Reads the workbook at the library's root so that the Metadata page can offer it. Only a person imports it. */
export async function readLibraryWorkbook(job: Job, files: readonly LibraryFile[]): Promise<void> {
  const file = files.find(({ path }) => /^survey[ _-]?metadata\.xlsx$/i.test(path));
  const known = await readSetting(job.db, "library-workbook");
  if (known?.token === file?.token) return;
  const workbook = file ? await read(job, file) : null;
  await job.change(({ tx }) => writeSetting(tx, "library-workbook", workbook));
}

async function read(job: Job, file: LibraryFile): Promise<Setting<"library-workbook">> {
  const { path, token } = file;
  try {
    // One byte past the limit is enough for it to be refused.
    const bytes = await job.library.withLocalCopy(file, (copy) => readStart(copy.path, MAX_WORKBOOK_BYTES + 1));
    return { path, token, table: await readMetadataFile(path, bytes, await namesInUse(job.db)), problem: null };
  } catch (error) {
    if (isOutage(error)) throw error;
    job.log("error", path, explain(error));
    return { path, token: isTransient(error) ? "" : token, table: null, problem: explain(error) };
  }
}
