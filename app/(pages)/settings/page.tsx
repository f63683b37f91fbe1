import type { Metadata } from "next";
import type { ReactNode } from "react";
import { visit, type PageProps } from "@/app/_server/visit";
import { PageHeader } from "@/app/_ui/layout";
import { Tabs } from "@/app/_ui/tabs";
import { readSetting } from "@/lib/db/settings";
import { hasRole } from "@/lib/rules/roles";
import { oneOfParam } from "@/lib/views/filters";
import { CountriesTab } from "./countries-tab";
import { LinksTab } from "./links-tab";
import { RecordForm } from "./record-form";
import { ReleasesTab } from "./releases-tab";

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
          {tab === "countries" && <CountriesTab {...caller} />}
          {tab === "links" && <LinksTab {...caller} />}
          {tab === "releases" && <ReleasesTab {...caller} />}
        </div>
      ) : (
        <RecordForm saved={await readSetting(caller.db, "record")} canEdit={isAdmin} />
      )}
    </>
  );
}

