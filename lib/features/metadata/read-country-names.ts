import { isDeepStrictEqual } from "node:util";
import { explain } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import { readSetting, writeSetting } from "@/lib/core/db/settings";
import type { Job } from "@/lib/features/job";
import { changingRecords } from "./changing-records";

const SUBJECT = "country names";

/** Takes the names from the lake's table, if it has one. If that fails the last ones stay, and it returns false. */
export async function readTableOfCountries(job: Job): Promise<boolean> {
  let names: Record<string, string>;
  try {
    names = (await job.lake.countryNames?.()) ?? {};
  } catch (error) {
    job.log("error", SUBJECT, explain(error));
    return false;
  }
  if (isDeepStrictEqual(names, await readSetting(job.db, "table-country-names"))) return true;

  await job.change((change) =>
    changingRecords(change, "The country's name changed.", async () => {
      await writeSetting(change.tx, "table-country-names", names);
      const summary = `took ${counted(Object.keys(names).length, "country name")} from the lake's table`;
      change.audit({ type: "setting.changed", subject: SUBJECT, summary });
    }),
  );
  return true;
}
