import { counted } from "@/lib/base/format";
import { DEPOSIT_FOLDER } from "@/lib/core/settings/destination";
import { stackTitles } from "@/lib/core/surveys/stacks";
import type { Difference } from "./compare-classifications";
import type { Adoption, ListedFolder, Outcome, TakeoverReport } from "./report";

/** The first cell of a row is a folder's or a release's name. */
export type ReportSection = { title: string; note: string; columns: string[]; rows: string[][] };
export type ReportText = { summary: string[]; sections: ReportSection[] };

export const ADOPTION_WARNING =
  "GLD Curator will overwrite an adopted table. A stack is emptied, then filled with only what has been approved here, " +
  "and the earlier versions of the Official Use stack are purged permanently. Stop the predecessor's jobs first, and keep " +
  "an export of its _ingestion_metadata. Adopting cannot be undone.";

/** The report as both the command line and the page show it, most serious first. Empty sections are left out. */
export function describeTakeover(report: TakeoverReport): ReportText {
  const { differences, exposed, versions, releases, unmatched, duplicates } = report;
  const differing = (isLeak: boolean): Pick<ReportSection, "columns" | "rows"> => ({
    columns: ["Folder", "Predecessor", "README", "Confirmed", "Went to"],
    rows: (differences ?? []).filter((difference) => difference.isLeak === isLeak).map(differenceRow),
  });
  const sections: ReportSection[] = [
    {
      title: "Possible leaks",
      note: "The predecessor may have shared these as Official Use, but here they are not Official Use. Restrict any that is Confidential.",
      ...differing(true),
    },
    {
      title: "Other classifications that differ",
      note: "The predecessor's classifications approve nothing. Each version still needs a person's approval here.",
      ...differing(false),
    },
    {
      title: "Disclosure risks",
      note: "These may have been published as Official Use with data that now counts as Confidential. Withdraw them from the inbox.",
      columns: ["Study", "Might hold"],
      rows: exposed.map(({ name, surveys }) => [name, surveys.join(", ")]),
    },
    {
      title: "Published versions",
      note: "An adopted version is not published again, and can be withdrawn. An unsent draft of it is discarded.",
      columns: ["Folder", "Outcome", "Sent as", "Idno"],
      rows: versions.map(adoptionRow),
    },
    {
      title: "Earlier releases",
      note: "Their manifests are unverified, and list every survey that they might hold.",
      columns: ["Release", "Outcome", "Sent as", "Idno"],
      rows: releases.flatMap(({ adoptions }) => adoptions.map(adoptionRow)),
    },
    {
      title: "Rows that match no discovered folder",
      note: "These are not adopted. When the daily job has found a folder, run the takeover again. A study whose folder is gone can be removed only in the catalog itself.",
      columns: ["Folder", "Row in the file", "Published", "Why"],
      rows: unmatched.map((folder) => [
        ...folderRow(folder),
        folder.isVersionName ? "Not discovered" : "Not the name of a GLD version",
      ]),
    },
    {
      title: "Duplicates",
      note: "Each counts once, as published if any row says so, and with its most open classification. If its rows spell the name differently, look in the catalog for a second study.",
      columns: ["Folder", "Row in the file", "Published"],
      rows: duplicates.map(folderRow),
    },
  ];
  return { summary: summaryOf(report), sections: sections.filter(({ rows }) => rows.length > 0) };
}

function summaryOf(report: TakeoverReport): string[] {
  const { destination, idnoPattern, rows, changes, differences, versions, releases, unmatched } = report;
  const isAnyPublished = versions.length > 0 || unmatched.some(({ isPublished }) => isPublished);
  const taken = changes === 0 ? "nothing new to take over" : `${counted(changes, "study", "studies")} taken over`;
  return [
    `${counted(rows, "row")} read: ${taken} for the ${destination.name}.`,
    ...(isAnyPublished ? [] : ['No version is marked as published. Check that the file has the column "published".']),
    ...(differences
      ? []
      : ["The file has no classifications, so none is compared and any study counts as sent as Official Use."]),
    ...releases.map(({ stack, adoptions, nextNumber }) => {
      const next = `The next release of the ${stackTitles[stack]} is V${nextNumber}.`;
      return adoptions.length > 0
        ? next
        : `${next} The file names no release. If the catalog has releases, add a row that names the last one.`;
    }),
    `Idnos follow the setting ${idnoPattern}. The predecessor used DDI_{name}_WB, and in its later versions {name} alone.`,
    destination.id === DEPOSIT_FOLDER.id
      ? "These studies are in the real catalog, where nothing can be withdrawn until it is connected. When it is connected, GLD Curator tracks them there."
      : "The catalog check looks for each study under all of these idnos, and keeps the idno under which it is live.",
  ];
}

const OUTCOMES: Record<Outcome, string> = {
  adopted: "Adopted",
  completed: "Adopted before, now completed",
  "adopted before": "Adopted before",
  withdrawn: "Stays withdrawn",
  ours: "Not adopted: sent from here",
};

const adoptionRow = ({ name, outcome, classification, idno }: Adoption): string[] => [
  name,
  OUTCOMES[outcome],
  classification,
  idno,
];

function differenceRow({ name, theirs, parsed, confirmed, isPublished, isInOpenStack }: Difference): string[] {
  const places = [isPublished && "Catalog", isInOpenStack && stackTitles.ouo].filter(Boolean).join(", ");
  return [name, theirs ?? "None", parsed ?? "Unclear", confirmed ?? "Not yet", places || "Not in the file"];
}

const folderRow = ({ name, rows, isPublished }: ListedFolder): string[] => [
  name,
  rows.join(", "),
  isPublished ? "Yes" : "No",
];
