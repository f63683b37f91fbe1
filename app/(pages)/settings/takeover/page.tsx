import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SettingsHeader } from "@/app/(pages)/settings/settings-header";
import { visit, type Visit } from "@/app/_server/visit";
import { Actions, Note, Section } from "@/app/_ui/layout";
import { PlainTable } from "@/app/_ui/plain-table";
import { formatBytes, formatNumber, formatTime } from "@/lib/base/format";
import { readDatabricksSettings } from "@/lib/core/settings/databricks";
import { EVERY_TABLE, listAdoptedTables } from "@/lib/features/takeover/adopted-tables";
import { MAX_ROWS, MAX_WORKBOOK_BYTES } from "@/lib/formats/workbook/limits";
import { AdoptTables } from "./adopt-tables";
import { TakeoverForm } from "./takeover-form";

export const metadata: Metadata = { title: "Takeover" };

export default async function TakeoverPage(): Promise<ReactNode> {
  const caller = await visit("admin");
  return (
    <>
      <SettingsHeader actor={caller.actor} tab="takeover" />
      <div className="flex max-w-4xl flex-col gap-8 px-6 py-5">
        <Section title="Studies and releases">
          <Note>
            To continue the work of the predecessor&apos;s notebooks, choose an export of their{" "}
            <code>_ingestion_metadata</code>, as .csv or .xlsx, of up to {formatBytes(MAX_WORKBOOK_BYTES)} and{" "}
            {formatNumber(MAX_ROWS)} rows. You see the report before anything is saved for the {caller.destination.name}
            .
          </Note>
          <TakeoverForm maxBytes={MAX_WORKBOOK_BYTES} />
        </Section>
        {readDatabricksSettings(process.env) && <Tables {...caller} />}
      </div>
    </>
  );
}

async function Tables({ db }: Visit): Promise<ReactNode> {
  const adopted = await listAdoptedTables(db);
  const rows = adopted.map(({ table, by, at }) => [table === EVERY_TABLE ? "Every table" : table, by, formatTime(at)]);
  return (
    <Section title="Databricks tables">
      <Note>GLD Curator writes to a table that it did not create only once an admin has adopted it.</Note>
      {rows.length > 0 && <PlainTable label="Adopted tables" columns={["Table", "Adopted by", "When"]} rows={rows} />}
      <Actions>{!adopted.some(({ table }) => table === EVERY_TABLE) && <AdoptTables />}</Actions>
    </Section>
  );
}
