import type { Tx } from "@/lib/core/db/client";
import { loadSurveyMetadata } from "@/lib/core/db/load-survey-metadata";
import { distributionsSchema, figuresSchema, type Distributions, type Figures } from "@/lib/core/surveys/profile";
import { countrySeries } from "@/lib/features/quality/series";
import { definitionsOf } from "./definitions";
import { loadOpenness, STANDING_SQL, type Standing } from "./openness";
import type { Point } from "./rounds";

export type CountryPoint = Point & {
  /** Null until the daily job has made its profile again. */
  distributions: Distributions | null;
  sampleSizes: Figures["sampleSizes"];
};

/** `countrySeries`, with what charts need besides. */
export async function loadCountryPoints(...args: Parameters<typeof countrySeries>): Promise<CountryPoint[]> {
  const [db, country] = args;
  const [series, metadataOf, { isOpen }] = await Promise.all([
    countrySeries(...args),
    loadSurveyMetadata(db, country),
    loadOpenness(db, new Date()),
  ]);
  const details = await detailsOf(
    db,
    series.map(({ revisionId }) => revisionId),
  );
  return series.map((point) => {
    const found = details.get(point.revisionId);
    const { distributions, sampleSizes, currencyInHeader = null } = found ?? {};
    return {
      ...point,
      ...definitionsOf(point, metadataOf({ country, name: point.survey, year: point.year }), currencyInHeader),
      country,
      isConfidential: found?.isApproved && !isOpen(found),
      sampleSizes: figuresSchema.shape.sampleSizes.parse(sampleSizes ?? {}),
      distributions: distributions ? distributionsSchema.parse(JSON.parse(distributions)) : null,
    };
  });
}

type Details = Standing & {
  id: string;
  distributions: string | null;
  sampleSizes: unknown;
  currencyInHeader: string | null;
  isApproved: boolean;
};

async function detailsOf(db: Tx, revisionIds: string[]): Promise<Map<string, Details>> {
  const rows = await db.$queryRaw<Details[]>`
    SELECT r.id, p.distributions, p.figures::json -> 'sampleSizes' AS "sampleSizes",
      v.suggestions ->> 'currency' AS "currencyInHeader",
      r."approvedAt" IS NOT NULL AS "isApproved", ${STANDING_SQL}
    FROM "Revision" r JOIN "Profile" p ON p."revisionId" = r.id
    JOIN "Version" v ON v.id = r."versionId" JOIN "Survey" s ON s.id = v."surveyId"
    WHERE r.id = ANY(${revisionIds}::text[])`;
  return new Map(rows.map((row) => [row.id, row]));
}
