// What one slot costs in a small and in a large stack: replace-slot.js SMALL.dta LARGE.dta DATA_DIR ROUNDS
// Prints CPU milliseconds a call, as JSON.
import { openLocalLake } from "../lib/adapters/lake/local/local-lake";
import { median } from "./figures.js";
import { load } from "./load.js";

const [smallFile, largeFile, dataDir, rounds] = process.argv.slice(2);
const lake = openLocalLake(dataDir);
const times = {};

async function timed(name, work) {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  (times[name] ??= []).push((user + system) / 1000);
  return result;
}

// With the slot that is replaced, `ouo` has 70 slots and `all` has 700.
for (let slot = 1; slot < 700; slot++) {
  const keys = { country: `C${slot % 35}`, year: 2000 + Math.floor(slot / 35) };
  const revision = await timed("loadSmallFile", () => load(lake, smallFile, keys));
  await timed("stackSmallFile", () => lake.replaceSlot("all", revision, [revision]));
  if (slot < 70) await lake.replaceSlot("ouo", revision, [revision]);
}

const versions = [await load(lake, largeFile), await load(lake, largeFile, { version: 2 })];
// A call takes milliseconds, so each round makes several.
for (let turn = 0; turn < 5 * Number(rounds); turn++) {
  const revision = versions[turn % 2];
  await timed("among70", () => lake.replaceSlot("ouo", revision, [revision]));
  await timed("among700", () => lake.replaceSlot("all", revision, [revision]));
}
for (let turn = 0; turn < Number(rounds); turn++) {
  await timed("openStackOf700", () => openLocalLake(dataDir).stackContents("all"));
  await timed("realignLargeFile", () => lake.measureFit(versions[0]));
}
await lake.close();
console.log(JSON.stringify(Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all)]))));
