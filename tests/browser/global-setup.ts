import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { quickDataFolder, runCli } from "@/tests/support/cli";
import prepare from "@/tests/support/global-setup";

/** Ingests the sample library once. Each file of tests then serves a copy of the result. */
export default async function setup() {
  await prepare();
  const root = mkdtempSync(join(tmpdir(), "gld-e2e-"));
  process.env.GLD_E2E_SAMPLE = quickDataFolder(join(root, "sample"), null);
  const { stdout, stderr } = await runCli(["sync", "--data", process.env.GLD_E2E_SAMPLE]);
  if (!stdout.includes("ingested")) throw new Error(stderr);
  return () => rmSync(root, { recursive: true, force: true });
}
