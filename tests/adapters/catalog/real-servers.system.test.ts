import { describe } from "vitest";
import { editorContract } from "./editor-contract";
import { killContract } from "./kills";
import { realServers } from "./servers";

const has = { ...realServers, time: true };

describe.runIf(realServers)("the servers at GLD_TEST_EDITOR_URL", () => {
  describe("contract", () => editorContract(() => realServers, has));
  describe("kills", { timeout: 3_600_000 }, () => killContract(() => realServers, has));
});
