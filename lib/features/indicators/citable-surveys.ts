import type { Tx } from "@/lib/core/db/client";
import { inPlacesSql } from "@/lib/core/db/in-places";
import { loadSurveyMetadata } from "@/lib/core/db/load-survey-metadata";
import { readCountryNames } from "@/lib/core/db/settings";
import type { Figures } from "@/lib/core/surveys/profile";
import { periodOf } from "@/lib/features/quality/series";
import { Prisma } from "@/lib/generated/prisma/client";
import type { IndicatorChoice } from "./choice";
import { definitionsOf } from "./definitions";
import { loadOpenness, STANDING_SQL, type Standing } from "./openness";
import type { Point } from "./rounds";
import { loadFigures } from "./stored-figures";

// A figure may be cited only from the revision that a person chose for its slot. So none comes from a version that is
// unapproved, returned, replaced or withheld, nor from a panel.

type Row = Standing &
  Pick<Point, "revisionId" | "name" | "year" | "quarter" | "icls" | "isco" | "isic"> & {
    currencyInHeader: string | null;
  };

export type CitableSurvey = Row & { countryName: string; isConfidential: boolean };
export type CitableSurveys = { surveys: CitableSurvey[]; leftOut: number; isOnHold: boolean };

const byName = new Intl.Collator("en");

/** By country and then by time. The confidential ones are left out unless asked for. */
export async function listCitableSurveys(db: Tx, choice: IndicatorChoice, now: Date): Promise<CitableSurveys> {
  const [rows, { isOpen, isOnHold }, nameOf] = await Promise.all([
    db.$queryRaw<Row[]>`
      SELECT r.id AS "revisionId", v.name, s.year, s.quarter, ${STANDING_SQL},
        p.icls, p.isco, p.isic, v.suggestions ->> 'currency' AS "currencyInHeader"
      FROM "Revision" r JOIN "Version" v ON v.id = r."versionId" JOIN "Survey" s ON s.id = v."surveyId"
      LEFT JOIN "Profile" p ON p."revisionId" = r.id
      WHERE r.decided AND r."approvedAt" IS NOT NULL AND s."withheldReason" IS NULL
        AND ${inPlacesSql(Prisma.sql`s.country`, choice.country)}
        AND s.year BETWEEN ${choice.from ?? 0} AND ${choice.to ?? 9999}
      ORDER BY s.year, s.quarter NULLS FIRST, s.name`,
    loadOpenness(db, now),
    readCountryNames(db),
  ]);
  const surveys = rows
    .map((row) => ({ ...row, countryName: nameOf(row.country), isConfidential: !isOpen(row) }))
    .filter(({ isConfidential }) => choice.confidential === "yes" || !isConfidential)
    .sort((a, b) => byName.compare(a.countryName, b.countryName) || byName.compare(a.country, b.country));
  return { surveys, leftOut: rows.length - surveys.length, isOnHold };
}

export type CitedSurvey = CitableSurvey & Point & { figures: Figures };

/** Apart from the list, since a page needs the figures of only a few surveys. */
export async function withFigures(db: Tx, surveys: readonly CitableSurvey[]): Promise<CitedSurvey[]> {
  const ids = surveys.map(({ revisionId }) => revisionId);
  const [figuresOf, metadataOf] = await Promise.all([loadFigures(db, ids), loadSurveyMetadata(db)]);
  return surveys.map((survey) => {
    const [figures, metadata] = [figuresOf(survey.revisionId), metadataOf({ ...survey, name: survey.survey })];
    return {
      ...survey,
      ...periodOf(survey),
      ...definitionsOf(survey, metadata, survey.currencyInHeader),
      role: "stacked",
      panel: false,
      recall: figures.recall,
      indicators: figures.indicators,
      figures,
    };
  });
}
