import type { RevisionIdentity } from "@/lib/adapters/lake/lake";
import { ANNUAL, type SlotKeys } from "@/lib/core/names/slot-id";

export const PARTITION_COLUMNS = ["countrycode", "year", "survname", "quarter"];
export const REVISION_COLUMN = "gld_revision";

/** The stack columns that come from a revision's folder and not from its data. */
export const FOLDER_COLUMNS = [...PARTITION_COLUMNS, REVISION_COLUMN];

type Keys = SlotKeys & { survey: string };

export const partitionValuesOf = ({ country, year, survey, quarter }: Keys): Record<string, string> => ({
  countrycode: country,
  year: String(year),
  survname: survey,
  quarter: quarter ?? ANNUAL,
});

export const folderValuesOf = (revision: RevisionIdentity): Record<string, string> => ({
  ...partitionValuesOf(revision),
  [REVISION_COLUMN]: revision.label,
});

export const keysOf = (values: Record<string, string | number | null>): Keys => ({
  country: String(values.countrycode),
  year: Number(values.year),
  survey: String(values.survname),
  quarter: values.quarter === ANNUAL ? null : String(values.quarter),
});

export const isInSlot = (keys: SlotKeys, slot: SlotKeys): boolean =>
  keys.country === slot.country && keys.year === slot.year && keys.quarter === slot.quarter;
