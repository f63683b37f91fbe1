import { link, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withScratch } from "@/lib/base/disk";
import { findingOf, type Finding } from "@/lib/base/probe-result";
import type { DeltaTable } from "@/lib/formats/delta/delta-table";
import { assertWritable } from "@/lib/formats/delta/writable";

/** Tries what a commit needs, and changes no table. */
export const probe = (lakeDir: string, stacks: readonly DeltaTable[]): Promise<Finding[]> =>
  Promise.all([
    findingOf("Write to the lake's folder, and make a hard link there", () =>
      withScratch(join(lakeDir, ".probe-"), async (dir) => {
        await writeFile(join(dir, "file"), "", { flush: true });
        await link(join(dir, "file"), join(dir, "link"));
        return lakeDir;
      }),
    ),
    ...stacks.map((table) =>
      findingOf(`Read the log of ${table.name}`, async () => {
        const head = await table.log.head();
        if (head) assertWritable(table.name, head);
        return head ? `At version ${head.version}` : "It will be created on first use";
      }),
    ),
  ]);
