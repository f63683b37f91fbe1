import { basename } from "node:path";
import { fetchBenchmarks, importBenchmarks } from "@/lib/features/benchmarks/commands";
import { readBenchmarkFile } from "@/lib/features/benchmarks/read-file";
import type { Session } from "./session";
import { openTableFile } from "./table-file";
import { print } from "./terminal";

export async function importFile(session: Session, path: string, as: string): Promise<void> {
  const fileName = basename(path);
  const file = await readBenchmarkFile(fileName, await openTableFile(path));
  print((await session.act(as, importBenchmarks, { fileName, ...file })).result);
}

export async function fetchNow(session: Session, as: string): Promise<void> {
  const { runs } = await session.act(as, fetchBenchmarks, {});
  for (const { status, outcome } of runs) if (status !== "FAILED" && outcome) print(outcome);
}
