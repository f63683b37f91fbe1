import type { Classification } from "@/lib/text/classification";
import { countryName } from "./country-name";
import { defaults } from "./defaults";
import type { CatalogRecord } from "./record-schema";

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
};

export const idnoOf = (name: string): string => `DDI_${name}_WB`;

const twoDigits = (value: number): string => String(value).padStart(2, "0");

/** A version's catalog record, exactly as `<idno>.json` holds it. */
export function buildSurveyRecord(facts: SurveyFacts): CatalogRecord {
  const { team } = defaults;
  const idno = idnoOf(facts.name);
  const country = countryName(facts.country);
  const [acronym = facts.survey] = facts.survey.split("-");
  const years = facts.yearEnd === null ? `${facts.year}` : `${facts.year}-${facts.yearEnd}`;
  const title = `${[acronym, facts.quarter, years].filter(Boolean).join(" ")}, ${defaults.titleSuffix}`;
  const contact = [{ ...team, email: defaults.email }];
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
        { ...defaults.documenter, role: "Documentation" },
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
          { name: defaults.producerOf(country), role: "Original survey" },
        ],
        funding_agencies: [{ name: defaults.funder }],
      },
      distribution_statement: { contact, depositor: [{ ...team }] },
      series_statement: { series_name: defaults.series, series_info: defaults.seriesInfo },
      version_statement: version,
      bib_citation: `${team.affiliation}. ${country}: ${title}. Reference ${facts.name}.`,
      bib_citation_format: "text",
      study_info: {
        abstract: defaults.abstract,
        coll_dates: [{ start: String(facts.year), end: String(facts.yearEnd ?? facts.year) }],
        nation: [{ name: country, abbreviation: facts.country }],
        geog_coverage: defaults.coverage,
        analysis_unit: facts.householdLevel ? "Individual and Household" : "Individual",
      },
      method: { method_notes: defaults.methodNotes },
      data_access: {
        dataset_use: {
          restrictions: defaults.restrictions[facts.classification],
          contact,
          cit_req: defaults.citationRequirement,
          disclaimer: defaults.disclaimer,
        },
      },
    },
    tags: [{ tag: defaults.tag }],
  };
}
