import { z } from "zod";
import { groupBy } from "@/lib/base/collections";
import { formatDay } from "@/lib/base/format";
import type { BenchmarkValue } from "@/lib/core/benchmark-series";
import type { Change } from "@/lib/core/db/change";
import type { Tx } from "@/lib/core/db/client";
import { readSetting } from "@/lib/core/db/settings";
import { sampleLibraryIn } from "@/lib/core/settings/settings";
import type { CheckResult, Profile } from "@/lib/core/surveys/profile";
import { countrySeries } from "@/lib/features/quality/series";
import { sampleBenchmarks } from "@/lib/sample/sample-benchmarks";
import type { Benchmarks } from "./benchmarks";
import { compareWithBenchmarks, type BenchmarkVerdicts, type Period } from "./verdicts";
import { seriesChecks } from "./jumps";

/** A value replaces the one of its country, series and year. All others stay. */
export async function saveBenchmarks({ tx, now }: Change, values: readonly BenchmarkValue[]): Promise<void> {
  const rows = [...groupBy(values, ({ country, series }) => `${country} ${series}`).values()].map((own) => ({
    country: own[0].country,
    series: own[0].series,
    years: Object.fromEntries(own.map(({ year, value }) => [year, value])),
  }));
  await tx.$executeRaw`
    INSERT INTO "Benchmark" (country, series, years, "loadedAt")
    SELECT country, series, years, ${now}
    FROM jsonb_to_recordset(${JSON.stringify(rows)}::text::jsonb) AS given (country text, series text, years jsonb)
    ON CONFLICT (country, series) DO UPDATE SET years = "Benchmark".years || excluded.years, "loadedAt" = excluded."loadedAt"`;
}

const storedYears = z.record(z.string(), z.number());

/** The sample library has invented benchmarks for as long as it has no others, so the two never mix. */
async function whichBenchmarks(tx: Tx): Promise<"stored" | "invented" | "none"> {
  if (await tx.benchmark.findFirst({ select: { country: true } })) return "stored";
  const installation = await readSetting(tx, "installation");
  return installation && installation.library === sampleLibraryIn(installation.folder.path) ? "invented" : "none";
}

/** A country's benchmarks and prices. Null when the installation has none at all. */
export async function loadBenchmarks(tx: Tx, country: string): Promise<Benchmarks | null> {
  const which = await whichBenchmarks(tx);
  if (which !== "stored") return which === "invented" ? { values: sampleBenchmarks(country), isInvented: true } : null;
  const rows = await tx.benchmark.findMany({ where: { country }, orderBy: { loadedAt: "desc" } });
  return {
    values: rows.flatMap(({ series, years }) =>
      Object.entries(storedYears.parse(years)).map(([year, value]) => ({ country, series, year: Number(year), value })),
    ),
    loadedOn: rows[0] && formatDay(rows[0].loadedAt),
  };
}

export type StoredSeries = { series: string; countries: number; first: string; last: string; loadedAt: Date };

export async function describeStored(tx: Tx): Promise<{ isInvented: boolean; series: StoredSeries[] }> {
  const series = await tx.$queryRaw<StoredSeries[]>`
    SELECT series, count(DISTINCT country)::int AS countries, min(year) AS first, max(year) AS last, max("loadedAt") AS "loadedAt"
    FROM "Benchmark", jsonb_object_keys(years) AS year GROUP BY series`;
  return { isInvented: (await whichBenchmarks(tx)) === "invented", series };
}

/** A profile's own results, then those against the benchmarks and the other rounds as they are now. */
export async function judgeProfile(
  tx: Tx,
  survey: Period,
  revisionId: string,
  profile: Profile,
): Promise<{ results: CheckResult[]; benchmarks: BenchmarkVerdicts }> {
  const benchmarks = compareWithBenchmarks(profile, survey, await loadBenchmarks(tx, survey.country));
  const series = seriesChecks(await countrySeries(tx, survey.country, revisionId));
  return { results: [...profile.checks, ...benchmarks.checks, ...series], benchmarks };
}
