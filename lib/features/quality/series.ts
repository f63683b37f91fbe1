import type { Tx } from "@/lib/core/db/client";
import { profileSchema, type Coverage, type Figures, type Indicators } from "@/lib/core/surveys/profile";

type Definitions = Pick<Coverage, "icls" | "isco" | "isic"> & Pick<Figures, "recall">;

export type SeriesPoint = Definitions & {
  name: string;
  /** "2021" or "2021 Q2". */
  period: string;
  /** The year, with a quarter as its fraction. */
  time: number;
  survey: string;
  panel: boolean;
  /** "stacked" where the survey has a stacked version, which is then the one shown; otherwise its newest. */
  role: "this" | "stacked" | "newest";
  indicators: Indicators;
};

type Row = Definitions & {
  panel: boolean;
  name: string;
  year: number;
  quarter: string | null;
  survey: string;
  decided: boolean;
  isThis: boolean;
  indicators: unknown;
};

/** A country's surveys over the years, with one revision beside them. */
export async function countrySeries(db: Tx, country: string, revisionId: string): Promise<SeriesPoint[]> {
  const rows = await db.$queryRaw<Row[]>`
    WITH revisions AS (
      SELECT r.id, r.decided, v.name, v.master, v.adaptation, s.id AS "surveyId", s.year, s.quarter, s.name AS survey,
        s.panel
      FROM "Survey" s JOIN "Version" v ON v."surveyId" = s.id JOIN "Revision" r ON r."versionId" = v.id
      WHERE s.country = ${country} AND (r.decided OR r.id = v."currentId") AND (NOT s.panel OR r.id = ${revisionId})
    ), shown AS (
      (SELECT DISTINCT ON ("surveyId") * FROM revisions ORDER BY "surveyId", decided DESC, master DESC, adaptation DESC)
      UNION SELECT * FROM revisions WHERE id = ${revisionId}
    )
    SELECT name, year, quarter, survey, decided, id = ${revisionId} AS "isThis", p.indicators,
      panel, p.icls, p.isco, p.isic, p.figures::json ->> 'recall' AS recall
    FROM shown JOIN "Profile" p ON p."revisionId" = shown.id ORDER BY year, quarter NULLS FIRST, name`;

  return rows.map(({ year, quarter, decided, isThis, indicators, ...rest }) => ({
    ...rest,
    period: quarter ? `${year} ${quarter}` : String(year),
    time: quarter ? year + (Number(quarter.slice(1)) - 1) / 4 : year,
    role: isThis ? "this" : decided ? "stacked" : "newest",
    indicators: profileSchema.shape.indicators.parse(indicators),
  }));
}
