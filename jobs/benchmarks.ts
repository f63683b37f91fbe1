import { fetchFromIlostat } from "@/lib/adapters/statistics/ilostat";
import { fetchFromWorldBank } from "@/lib/adapters/statistics/world-bank";
import { groupBy } from "@/lib/base/collections";
import { CuratorError, explain } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import { benchmarkSeries, type BenchmarkValue } from "@/lib/core/benchmark-series";
import { readSetting } from "@/lib/core/db/settings";
import type { LiveSettings } from "@/lib/core/settings/settings";
import { saveBenchmarks } from "@/lib/features/benchmarks/stored";
import type { Job, JobDefinition } from "@/lib/features/job";

type Call = { name: string; make(): Promise<BenchmarkValue[]> };

/** After so many calls in a row that get no answer, a service is taken to be down. */
const MAX_UNANSWERED = 2;

function callsOf({ worldBankApi, ilostatApi }: LiveSettings): Record<string, Call[]> {
  const datasets = groupBy(benchmarkSeries, ({ query }) => query?.dataset);
  return {
    WDI: benchmarkSeries
      .filter(({ publisher }) => publisher === "WDI")
      .map((series) => ({ name: series.id, make: () => fetchFromWorldBank(series, worldBankApi) })),
    ILOSTAT: [...datasets].flatMap(([name, series]) =>
      name ? { name, make: () => fetchFromIlostat(name, series, ilostatApi) } : [],
    ),
  };
}

type Tally = { figures: number; failures: number; lastError?: CuratorError };

async function fetchFrom(job: Job, service: string, calls: Call[], tally: Tally): Promise<void> {
  const advance = job.step(`Fetch from ${service}`, calls.length);
  let unanswered = 0;
  for (const [index, { name, make }] of calls.entries()) {
    if (unanswered === MAX_UNANSWERED) {
      tally.failures += calls.length - index;
      return job.log("error", service, `${service} is not answering, so it was not asked for the rest.`);
    }
    const values = await make().catch((error: unknown) => {
      if (error instanceof CuratorError) return error;
      throw error;
    });
    unanswered = values instanceof CuratorError && values.transient ? unanswered + 1 : 0;
    if (values instanceof CuratorError) {
      job.log("error", name, explain(values));
      tally.failures++;
      tally.lastError = values;
    } else if (values.length === 0) {
      job.log("warning", name, `${service} has no figures of ${name}. What was stored is kept.`);
    } else {
      await job.change((change) => saveBenchmarks(change, values));
      tally.figures += values.length;
    }
    advance(index + 1);
  }
}

/** Each series is stored as it arrives, over what was there. Nothing is ever removed, so a failure loses nothing. */
export const benchmarksJob: JobDefinition<"monthly" | "once"> = {
  async run(job, subject) {
    if (subject === "monthly" && !(await readSetting(job.db, "benchmark-fetch")).enabled)
      return { text: "The monthly fetch of benchmarks is off.", failures: 0 };

    const tally: Tally = { figures: 0, failures: 0 };
    for (const [service, calls] of Object.entries(callsOf(job.settings))) await fetchFrom(job, service, calls, tally);
    const { figures, failures, lastError } = tally;
    if (figures === 0 && lastError) throw lastError;

    const fetched = counted(figures, "benchmark");
    await job.change(async ({ audit }) =>
      audit({ type: "benchmarks.changed", subject: "benchmarks", summary: `fetched ${fetched}` }),
    );
    const rest = failures > 0 ? ` ${counted(failures, "series", "series")} failed, and kept what was stored.` : "";
    return { text: `${fetched} fetched.${rest}`, failures };
  },
};
