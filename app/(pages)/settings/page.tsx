import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RunProgress } from "@/app/_review/run-progress";
import { visit, type PageProps, type Visit } from "@/app/_server/visit";
import { CommandButton } from "@/app/_ui/command-form";
import { metadataHref } from "@/app/_ui/href";
import { Actions, Facts, IfRole, Note, PageHeader, PlainTable, Tabs } from "@/app/_ui/layout";
import { Link } from "@/app/_ui/link";
import { runLooks } from "@/app/_ui/looks";
import { StatusOf } from "@/app/_ui/status";
import { readSetting, readStandardNames } from "@/lib/db/settings";
import { hasRole } from "@/lib/rules/roles";
import { counted, formatBytes, formatTime } from "@/lib/text/format";
import { listCountries } from "@/lib/views/countries";
import { oneOfParam } from "@/lib/views/filters";
import { describeSheet } from "@/lib/views/metadata";
import { latestRun } from "@/lib/views/runs";
import { RecordForm } from "./record-form";
import { ChangePartSize, RenameCountry, ToggleLinks } from "./small-forms";

export const metadata: Metadata = { title: "Settings" };

export default async function SettingsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const caller = await visit();
  const tab = oneOfParam(["countries", "links", "releases"]).parse((await searchParams).tab);
  const isAdmin = hasRole(caller.actor, "admin");
  return (
    <>
      <PageHeader
        title="Settings"
        summary={`What goes into every catalog record.${isAdmin ? "" : " You need the admin role to change it."}`}
      />
      <Tabs
        label="Settings"
        tabs={[
          { title: "Record", href: "/settings", isCurrent: !tab },
          { title: "Country names", href: "/settings?tab=countries", isCurrent: tab === "countries" },
          { title: "Documentation links", href: "/settings?tab=links", isCurrent: tab === "links" },
          { title: "Releases", href: "/settings?tab=releases", isCurrent: tab === "releases" },
          ...(isAdmin ? [{ title: "Takeover", href: "/settings/takeover", isCurrent: false }] : []),
        ]}
      />
      {tab ? (
        <div className="flex max-w-3xl flex-col gap-4 px-6 py-5">
          {tab === "countries" && <Countries {...caller} />}
          {tab === "links" && <Links {...caller} />}
          {tab === "releases" && <Releases {...caller} />}
        </div>
      ) : (
        <RecordForm saved={await readSetting(caller.db, "record")} canEdit={isAdmin} />
      )}
    </>
  );
}

async function Countries({ db, actor }: Visit): Promise<ReactNode> {
  const standard = await readStandardNames(db);
  const rows = (await listCountries(db)).map(({ code, name }) => [
    <span key="code" id={code} className="font-mono">
      {code}
    </span>,
    name,
    <span key="iso" className="text-muted">
      {standard(code)}
    </span>,
    <IfRole key="rename" actor={actor} role="admin">
      <RenameCountry code={code} name={name} standardName={standard(code)} />
    </IfRole>,
  ]);
  return (
    <>
      <Note>
        Records and pages use the standard name, from the Databricks table of countries if one is set and otherwise from
        ISO 3166, unless you give another, such as the World Bank&apos;s &quot;Egypt, Arab Rep.&quot;
      </Note>
      <PlainTable
        label="Countries in the library"
        columns={["Code", "Name in use", "Standard name", { title: "Change", number: true }]}
        rows={rows}
      />
    </>
  );
}

async function Releases({ db, actor }: Visit): Promise<ReactNode> {
  const { maxBytes } = await readSetting(db, "release-parts");
  return (
    <>
      <Note>
        A release is a zipped CSV file for each country, or several where one would be too large. The catalog takes each
        file in one request, so keep the limit under the upload limit of its server.
      </Note>
      <Facts facts={[["Largest part", formatBytes(maxBytes)]]} />
      <Actions>
        <IfRole actor={actor} role="admin">
          <ChangePartSize megabytes={maxBytes / 1_000_000} />
        </IfRole>
      </Actions>
    </>
  );
}

async function Links({ db, actor }: Visit): Promise<ReactNode> {
  const { enabled } = await readSetting(db, "documentation-links");
  const listing = await readSetting(db, "documentation-listing");
  const run = await latestRun(db, { job: "documentation" });
  const unlinked =
    enabled && listing ? (await describeSheet(db)).rows.filter((row) => row.years && !row.documentationUrl) : [];
  return (
    <>
      <Note>
        A record&apos;s abstract can end with a link to its survey&apos;s pages in the GLD repository on GitHub. Finding
        them takes one call to GitHub, on the first of each month or when asked. It sends nothing about your data.
      </Note>
      <Facts
        facts={[
          ["Links", enabled ? "On" : "Off"],
          [
            "Last good listing",
            listing && `${counted(listing.folders.length, "folder")}, ${formatTime(new Date(listing.checkedAt))}`,
          ],
          [
            "Last attempt",
            run && (
              <>
                <StatusOf look={runLooks[run.status]} /> <RunProgress run={run} />
              </>
            ),
          ],
          [
            "No folder found for",
            unlinked.length > 0 &&
              unlinked.map(({ key }) => (
                <Link
                  key={key}
                  href={metadataHref(key, "github_folder")}
                  className="link mr-3 inline-block min-h-6 font-mono"
                >
                  {key}
                </Link>
              )),
          ],
        ]}
      />
      <Actions>
        <IfRole actor={actor} role="analyst">
          {enabled && (
            <CommandButton label="Refresh now" command="refreshDocumentationLinks" input={{}} done="Asking GitHub." />
          )}
        </IfRole>
        <IfRole actor={actor} role="admin">
          <ToggleLinks enabled={enabled} />
        </IfRole>
      </Actions>
    </>
  );
}
