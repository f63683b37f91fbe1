import { onTestFinished } from "vitest";
import { scratch } from "../../support/scratch";
import { startTokenStandIn } from "../entra-token";
import { startWorkspace } from "./server";

/** A Databricks workspace, with an Entra tenant of its own, for the length of a Vitest test. */
export async function startDatabricks({ engine = undefined } = {}) {
  const entra = await startTokenStandIn();
  const workspace = await startWorkspace(scratch(), entra, engine);
  for (const { close } of [entra, workspace]) onTestFinished(close);
  return workspace;
}
