import { z } from "zod";
import { counted, excerpt, listedBriefly } from "@/lib/base/format";
import { defineCommand, requiredReason } from "@/lib/core/command";
import { writeSetting } from "@/lib/core/db/settings";
import { MONTHLY_BENCHMARKS } from "@/lib/core/runs/queue";
import { followFrom } from "@/lib/core/runs/schedule";
import { saveBenchmarks } from "./stored";

const subject = "benchmarks";

/** Off until an admin says so, since by default nothing calls outside. */
export const setBenchmarkFetch = defineCommand({
  role: "admin",
  input: z.object({ enabled: z.boolean() }),
  async apply({ tx, now, audit, request }, { enabled }) {
    await writeSetting(tx, "benchmark-fetch", { enabled });
    await followFrom(tx, "monthly-benchmarks", now);
    const summary = `turned the monthly fetch of benchmarks ${enabled ? "on" : "off"}`;
    audit({ type: "setting.changed", subject, summary });
    if (enabled) request(MONTHLY_BENCHMARKS);
  },
});

/** One fetch, whether or not the monthly one is on. */
export const fetchBenchmarks = defineCommand({
  role: "admin",
  input: z.object({}),
  async apply({ audit, request }) {
    request({ job: "benchmarks", subject: "once" });
    audit({ type: "job.requested", subject, summary: "asked for the benchmarks to be fetched" });
  },
});

/** Takes what `readBenchmarkFile` has checked, so it is not in the registry of what a page may send. */
export const importBenchmarks = defineCommand({
  role: "admin",
  input: z.object({
    fileName: z.string(),
    values: z.array(z.object({ country: z.string(), year: z.int(), series: z.string(), value: z.number() })),
    skipped: z.array(z.string()),
  }),
  async apply(change, { fileName, values, skipped }): Promise<string> {
    await saveBenchmarks(change, values);
    const countries = counted(new Set(values.map(({ country }) => country)).size, "country", "countries");
    const series = counted(new Set(values.map((one) => one.series)).size, "series", "series");
    const what = `${counted(values.length, "benchmark")} of ${countries}, in ${series}`;
    const printable = (text: string): string => excerpt(text.replace(/\p{C}/gu, " "));
    change.audit({ type: "benchmarks.changed", subject, summary: `imported ${what}, from ${printable(fileName)}` });
    const unused = skipped.length > 0 ? ` Not used: ${listedBriefly(skipped.map(printable), 6)}.` : "";
    return `Imported ${what}.${unused}`;
  },
});

/** The way back from a wrong import. */
export const removeBenchmarks = defineCommand({
  role: "admin",
  input: z.object({ reason: requiredReason }),
  async apply({ tx, audit }, { reason }) {
    await tx.benchmark.deleteMany();
    audit({ type: "benchmarks.changed", subject, summary: "removed all benchmarks", reason });
  },
});
