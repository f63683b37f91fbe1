import { readStart } from "@/lib/base/disk";
import { refusal } from "@/lib/base/errors";
import { MAX_WORKBOOK_BYTES } from "@/lib/formats/workbook/read-workbook";

/** A workbook or CSV file that a person named. One byte past the limit is enough for its reader to refuse it. */
export const openTableFile = (path: string): Promise<Buffer> =>
  readStart(path, MAX_WORKBOOK_BYTES + 1).catch(() => {
    throw refusal("NO_FILE", `${path} cannot be opened.`, "Check the file's name.");
  });
