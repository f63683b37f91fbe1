// The process that runs under the caps. It prints a line for each attempt, so that a crash shows which one it was.
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { openTableFile } from "@/cli/table-file";
import { CuratorError, explain } from "@/lib/base/errors";
import { readMetadataFile } from "@/lib/features/metadata/metadata-table";
import { callLimits } from "./call-limits";
import { libraryLimits } from "./library-limits";
import { tableLimits } from "./table-limits";

async function report(name: string, attempt: () => unknown) {
  const outcome = await (async () => attempt())().then(
    () => "accepted",
    (error) => `${error instanceof CuratorError ? "refused" : "failed"}: ${explain(error)}`,
  );
  console.log(JSON.stringify([name, outcome]));
  // Each attempt has the whole cap to itself.
  if (process.memoryUsage.rss() > 200e6) gc();
}

writeFileSync("huge.csv", "");
truncateSync("huge.csv", 1_000_000_000);
await report("a gigabyte, read whole", () => readFileSync("huge.csv"));
await report("a gigabyte, imported", async () => readMetadataFile("huge.csv", await openTableFile("huge.csv")));

for (const { what, edge, attempt, onlyPast } of [...libraryLimits, ...tableLimits, ...callLimits]) {
  await report(`${what} past the edge`, () => attempt(edge + 1));
  if (!onlyPast) await report(`${what} at the edge`, () => attempt(edge));
}
