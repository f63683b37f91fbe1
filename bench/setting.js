import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

export const root = resolve(import.meta.dirname, "..");
export const cliPath = join(root, "dist/cli.js");
export const python = resolve(root, process.env.GLD_PEERS_DIR ?? ".peers", "bin/python");
export const peers = resolve(root, process.env.GLD_SHARED_DIR ?? "../shared", "peers");

export const { values: options, positionals: parts } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "5" },
    rows: { type: "string", default: "1000000" },
    times: { type: "string", default: "10" },
    dir: { type: "string", default: join(tmpdir(), "gld-bench") },
  },
});
