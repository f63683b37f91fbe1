// All that the lake does for one file: pipeline.js FILE.dta DATA_DIR
import { openLocalLake } from "../lib/adapters/lake/local/local-lake";
import { load } from "./load.js";

const [path, dataDir] = process.argv.slice(2);
const lake = openLocalLake(dataDir);
const revision = await load(lake, path);
await Promise.all(["all", "ouo"].map((stack) => lake.replaceSlot(stack, revision, [revision])));
await lake.close();
