import type { Metadata } from "next";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { InBrowser } from "@/app/_ui/in-browser";
import { hasRole } from "@/lib/core/roles";
import { describeLibraryWorkbook, describeSheet } from "@/lib/features/metadata/describe-sheet";
import { MAX_WORKBOOK_BYTES } from "@/lib/formats/workbook/read-workbook";
import { MetadataEditor } from "./metadata-editor";

export const metadata: Metadata = { title: "Survey metadata" };

export default async function MetadataPage(): Promise<ReactNode> {
  const { db, actor } = await visit();
  const [sheet, libraryWorkbook] = await Promise.all([describeSheet(db), describeLibraryWorkbook(db, actor.name)]);
  return (
    // Pending edits are kept in the browser, so the server cannot know what the grid shows.
    <InBrowser>
      <MetadataEditor
        sheet={sheet}
        libraryWorkbook={libraryWorkbook}
        person={actor.name}
        canEdit={hasRole(actor, "analyst")}
        maxBytes={MAX_WORKBOOK_BYTES}
      />
    </InBrowser>
  );
}
