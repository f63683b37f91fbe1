import { groupBy } from "@/lib/base/collections";
import type { RecordSettings } from "@/lib/core/catalog-record/record-settings";
import { metadataColumns, rowKeyOf, surveyKeyOf } from "@/lib/core/catalog-record/survey-metadata";
import type { Tx } from "@/lib/core/db/client";
import { readCountryNames, readSetting } from "@/lib/core/db/settings";
import type { Survey } from "@/lib/generated/prisma/client";
import { documentationUrl } from "./documentation-link";

/** What a survey's record takes from people, beside what its folder and its data give. */
export type RecordInputs = {
  settings: RecordSettings;
  metadata: Record<string, string>;
  countryName: string;
  documentationUrl: string | null;
};
export type InputsOf = (survey: Pick<Survey, "country" | "name" | "year">) => RecordInputs;

/** For every survey, or only for those of one country. */
export async function loadRecordInputs(tx: Tx, country?: string): Promise<InputsOf> {
  const settings = await readSetting(tx, "record");
  const nameOf = await readCountryNames(tx);
  const listing = (await readSetting(tx, "documentation-links")).enabled
    ? await readSetting(tx, "documentation-listing")
    : null;
  const cells = await tx.metadataCell.findMany({
    where: { country, column: { in: metadataColumns.map(({ name }) => name) } },
  });
  const rows = groupBy(cells, rowKeyOf);

  return ({ country, name, year }) => {
    const metadata = Object.fromEntries(
      (rows.get(rowKeyOf({ country, survey: surveyKeyOf(name) })) ?? []).map(({ column, value }) => [column, value]),
    );
    const link =
      listing &&
      documentationUrl(listing.folders, { country, survey: name, year, alias: metadata.github_folder || undefined });
    return { settings, metadata, countryName: nameOf(country), documentationUrl: link };
  };
}
