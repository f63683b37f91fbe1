import { onTestFinished } from "vitest";
import { startTokenStandIn } from "@/tests/stand-ins/entra-token";
import { scratch } from "@/tests/support/scratch";
import { startWorkspace } from "./server";

/** A Databricks workspace, with an Entra tenant of its own, for the length of a Vitest test. */
export async function startDatabricks({ engine = undefined } = {}) {
  const entra = await startTokenStandIn();
  const workspace = await startWorkspace(scratch(), entra, engine);
  for (const { close } of [entra, workspace]) onTestFinished(close);
  return workspace;
}
