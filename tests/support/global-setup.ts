import { execFileSync } from "node:child_process";

export default function setup() {
  // Worker threads and the command line run from dist, so tests need it current.
  execFileSync(process.execPath, ["scripts/bundle.js"], { stdio: "inherit" });
}
