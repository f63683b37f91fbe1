import type { ReactNode } from "react";
import type { Visit } from "@/app/_server/visit";
import { IfRole } from "@/app/_ui/if-role";
import { Note } from "@/app/_ui/layout";
import { PlainTable } from "@/app/_ui/plain-table";
import { readStandardNames } from "@/lib/core/db/settings";
import { listCountries } from "@/lib/features/surveys/countries";
import { RenameCountry } from "./rename-country";

export async function CountriesTab({ db, actor }: Visit): Promise<ReactNode> {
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
      {rows.length === 0 ? (
        <Note>Countries appear here once their surveys are discovered.</Note>
      ) : (
        <PlainTable
          label="Countries in the library"
          columns={["Code", "Name in use", "Standard name", { title: "Change", number: true }]}
          rows={rows}
        />
      )}
    </>
  );
}
