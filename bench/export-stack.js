// Exports the Official Use stack, and leaves the parts in the lake: export-stack.js DATA_DIR
import { openLocalLake } from "../lib/adapters/lake/local/local-lake";

const lake = openLocalLake(process.argv[2]);
const { tableVersion, columns, revisions } = await lake.stackHead("ouo");
await lake.exportStack(
  { stack: "ouo", source: { stack: "ouo", tableVersion }, format: "csv", columns, revisions, maxPartBytes: 1e9 },
  { onProgress() {}, async beforeKeep() {} },
);
await lake.close();
