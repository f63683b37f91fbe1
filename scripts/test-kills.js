// The long run of tests/system/faults/kills.test.ts. KILLS and SEED set it, and arguments go to Vitest.
import "./build.js";
import { randomInt } from "node:crypto";
import { vitest } from "./run.js";

const { KILLS = "200", SEED = String(randomInt(1_000_000)) } = process.env;
console.error(`${KILLS} kills, with seed ${SEED}`);
vitest(["tests/system/faults/kills", "--reporter=verbose", ...process.argv.slice(2)], { KILLS, SEED });
