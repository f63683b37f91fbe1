import type { Classification } from "@/lib/text/classification";
import { countryName } from "./country-name";
import type { CatalogRecord } from "./record-schema";
import { defaultRecordSettings, type RecordSettings } from "./record-settings";
import { recordValuesOf } from "./survey-metadata";

type SurveyFacts = {
  /** The version folder's name. */
  name: string;
  country: string;
  year: number;
  yearEnd: number | null;
  survey: string;
  quarter: string | null;
  master: number;
  adaptation: number;
  householdLevel: boolean;
  changeNote: string | null;
  classification: Classification;
  /** YYYY-MM-DD, frozen in the draft so that the record's digest does not change overnight. */
  date: string;
  /** The survey's row of the survey metadata. */
  metadata?: Record<string, string>;
  settings?: RecordSettings;
  /** An admin's name for the country, in place of the ISO one. */
  countryName?: string;
  documentationUrl?: string | null;
};

export const idnoOf = (name: string, settings: RecordSettings = defaultRecordSettings): string =>
  settings.idnoPattern.split("{name}").join(name);

const twoDigits = (value: number): string => String(value).padStart(2, "0");

/** A version's catalog record, exactly as `<idno>.json` holds it. */
export function buildSurveyRecord(facts: SurveyFacts): CatalogRecord {
  const { settings = defaultRecordSettings, countryName: country = countryName(facts.country) } = facts;
  const metadata = recordValuesOf(facts.metadata ?? {}, country);
  const idno = idnoOf(facts.name, settings);
  const [acronym = facts.survey] = facts.survey.split("-");
  const years = facts.yearEnd === null ? `${facts.year}` : `${facts.year}-${facts.yearEnd}`;
  const title = `${[metadata.title ?? acronym, facts.quarter, years].filter(Boolean).join(" ")}, ${settings.titleSuffix}`;
  const link = facts.documentationUrl
    ? `\n\nThe survey and its harmonization are documented at ${facts.documentationUrl}`
    : "";
  const team = { name: settings.teamName, affiliation: settings.teamAffiliation };
  const documenter = {
    name: settings.documenterName,
    abbr: settings.documenterAbbreviation,
    affiliation: settings.documenterAffiliation,
  };
  const contact = [{ ...team, email: settings.contactEmail }];
  const version = {
    version: `M${twoDigits(facts.master)}A${twoDigits(facts.adaptation)}`,
    version_date: facts.date,
    version_resp: team.name,
    ...(facts.changeNote?.trim() ? { version_notes: facts.changeNote } : {}),
  };

  return {
    idno,
    doc_desc: {
      title: facts.name,
      idno,
      producers: [
        { ...team, role: "Metadata and deposit" },
        { ...documenter, role: "Documentation" },
      ],
      prod_date: facts.date,
      version_statement: version,
    },
    study_desc: {
      title_statement: { idno, title, alternate_title: `${acronym} GLD ${years}` },
      authoring_entity: [{ ...team }],
      production_statement: {
        producers: [
          { ...team, role: "Harmonization" },
          { name: metadata.producer, role: "Original survey" },
        ],
        funding_agencies: [{ name: settings.funder }],
      },
      distribution_statement: { contact, depositor: [{ ...team }] },
      series_statement: { series_name: settings.series, series_info: settings.seriesInfo },
      version_statement: version,
      bib_citation: `${team.affiliation}. ${country}: ${title}. Reference ${facts.name}.`,
      bib_citation_format: "text",
      study_info: {
        abstract: settings.abstract + link,
        coll_dates: [{ start: String(facts.year), end: String(facts.yearEnd ?? facts.year) }],
        nation: [{ name: country, abbreviation: facts.country }],
        geog_coverage: metadata.coverage,
        analysis_unit: facts.householdLevel ? "Individual and Household" : "Individual",
      },
      method: { method_notes: settings.methodNotes },
      data_access: {
        dataset_use: {
          restrictions:
            facts.classification === "Official Use"
              ? settings.officialUseRestrictions
              : settings.confidentialRestrictions,
          contact,
          cit_req: settings.citationRequirement,
          ...(metadata.conditions ? { conditions: metadata.conditions } : {}),
          disclaimer: settings.disclaimer,
        },
      },
    },
    tags: [{ tag: settings.tag }],
  };
}
