import type { ExportRequest } from "@/lib/adapters/lake/release-export";
import type { Tasks } from "@/lib/adapters/lake/tasks";
import type { Threads } from "@/lib/base/threads";
import type { StackColumn } from "@/lib/core/dictionary/dictionary-column";
import type { StackFiles } from "./export-tasks";
import type { PartWriter } from "./part";
import { retypedColumn } from "./refusals";

const PROGRESS_EVERY_MS = 500;

/** Those that both the release and the stack have. */
export function columnsToRead(request: ExportRequest, held: readonly { name: string; type: string }[]): StackColumn[] {
  const types = new Map(held.map(({ name, type }) => [name, type]));
  const columns = request.columns.filter(({ name }) => types.has(name));
  for (const { name, type } of columns) if (types.get(name) !== type) throw retypedColumn(name, type, types.get(name)!);
  return columns;
}

export const onThreads = (threads: Threads<Tasks>, files: StackFiles): PartWriter => ({
  fits: (job) => threads.run("fitsInPart", { job, files }),
  async write(job, path, onRows) {
    const rowsDone = new Float64Array(new SharedArrayBuffer(Float64Array.BYTES_PER_ELEMENT));
    const timer = setInterval(() => onRows(rowsDone[0]!), PROGRESS_EVERY_MS);
    try {
      return await threads.run("writeExportPart", { job, path, files, rowsDone });
    } finally {
      clearInterval(timer);
    }
  },
});
