import { randomUUID } from "node:crypto";
import { mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { explain } from "@/lib/base/errors";
import { claimDataFolder } from "@/lib/core/settings/data-folder";
import { readServicePrincipal } from "@/lib/core/settings/service-principal";
import { readSettings } from "@/lib/core/settings/settings";
import { scratch } from "@/tests/support/scratch";

function folders() {
  const root = scratch();
  const [data, library, other] = ["data", "library", "other"].map((name) => join(root, name));
  for (const dir of [library, other]) mkdirSync(dir);
  return {
    data,
    library,
    other,
    /** As a start does once the folder holds versions. */
    claim(env = {}) {
      const claim = claimDataFolder(readSettings({ GLD_DATA_DIR: data, ...env }));
      if (claim.otherLibrary) throw claim.otherLibrary;
      claim.remember();
      return claim.library;
    },
  };
}

test("the sample has a default folder of its own, and empty settings count as unset", () => {
  expect(readSettings({ GLD_LIBRARY: "", DATABASE_URL: "" })).toMatchObject({
    dataDir: expect.stringMatching(/sample$/),
    library: null,
    databaseUrl: null,
    secondPerson: false,
  });
  expect(readSettings({ GLD_LIBRARY: "/surveys", GLD_SECOND_PERSON: "on" })).toMatchObject({
    dataDir: expect.stringMatching(/data$/),
    secondPerson: true,
  });
});

test("a bad setting is named, and its value is not repeated", () => {
  const read = () => readSettings({ DATABASE_URL: "mysql://me:secret@host", GLD_SECOND_PERSON: "maybe" });
  expect(read).toThrow("DATABASE_URL must start with postgresql://. GLD_SECOND_PERSON must be on or off.");
});

test("a data folder is private, and remembers its library and its kind of database", () => {
  const { data, library, other, claim } = folders();
  claim({ GLD_LIBRARY: library });
  expect(statSync(data).mode & 0o777).toBe(0o700);
  expect(claim()).toBe(library);
  expect(() => claim({ GLD_LIBRARY: other })).toThrow(/comes from .*library, not from/);
  expect(() => claim({ DATABASE_URL: "postgresql://127.0.0.1/gld" })).toThrow(/embedded database/);
});

test("sample and real data cannot mix", () => {
  const { library, claim } = folders();
  claim();
  expect(() => claim({ GLD_LIBRARY: library })).toThrow(/comes from the sample library/);
});

test("a mistyped library is not remembered, and neither the library nor someone's own files are taken over", () => {
  const { library, other, claim } = folders();
  expect(() => claim({ GLD_LIBRARY: `${library}x` })).toThrow(/is not a folder/);
  expect(() => claim({ GLD_LIBRARY: library, GLD_DATA_DIR: join(library, "data") })).toThrow(/inside the library/);
  mkdirSync(join(other, "tmp"));
  expect(() => claim({ GLD_DATA_DIR: other })).toThrow(/did not make/);
  expect(claim({ GLD_LIBRARY: library })).toBe(library);
});

const SURVEYS = "https://bank.sharepoint.test/teams/GLD/Shared%20Documents/Surveys";
const [TENANT, CLIENT] = [randomUUID(), randomUUID()];
const REGISTRATION = { AZURE_TENANT_ID: TENANT, AZURE_CLIENT_ID: CLIENT, AZURE_CLIENT_SECRET: "own" };
const SIGN_IN = { AZURE_AD_TENANT_ID: TENANT, AZURE_AD_CLIENT_ID: CLIENT, AZURE_AD_CLIENT_SECRET: "sign-in" };

test("a library in SharePoint is remembered, however the browser spelt it", () => {
  const { library, claim } = folders();
  const at = (GLD_LIBRARY) => claim({ ...REGISTRATION, GLD_LIBRARY });
  const view = SURVEYS.replace(
    "Surveys",
    "Forms/AllItems.aspx?id=%2Fteams%2FGLD%2FShared%20Documents%2FSurveys&viewid=1",
  );

  expect(() => at("https://bank.sharepoint.test/:f:/t/GLD/Ab12")).toThrow(/sharing link/);
  const spellings = [view, `${SURVEYS.toUpperCase()}/`, SURVEYS.replace("/teams", "/:f:/r/teams"), undefined];
  expect(spellings.map(at)).toEqual(Array(4).fill(SURVEYS));
  for (const other of [`${SURVEYS}/KEN`, library]) expect(() => at(other)).toThrow(/comes from https:/);
  expect(() => claim()).toThrow(/no app registration/);
});

test("jobs use a registration of their own, or else the sign-in's", () => {
  expect(readServicePrincipal({})).toBeNull();
  expect(readServicePrincipal({ ...SIGN_IN, ...REGISTRATION })).toMatchObject({
    credential: { secret: "own" },
    authorityHost: "https://login.microsoftonline.com",
    graphHost: "https://graph.microsoft.com",
  });
  expect(readServicePrincipal(SIGN_IN)).toMatchObject({
    credential: { secret: "sign-in" },
    variables: { credential: "AZURE_AD_CLIENT_SECRET" },
  });
});

test.each([
  [{ GLD_LIBRARY: SURVEYS }, /no app registration .* Set AZURE_TENANT_ID, AZURE_CLIENT_ID, and/],
  [{ AZURE_CLIENT_SECRET: "own" }, /^AZURE_TENANT_ID is not set\. AZURE_CLIENT_ID is not set\./],
  [{ ...REGISTRATION, AZURE_TENANT_ID: "common" }, /^AZURE_TENANT_ID must be a GUID/],
  [{ ...REGISTRATION, AZURE_CLIENT_SECRET: "" }, /AZURE_CLIENT_SECRET are both unset/],
  [{ ...REGISTRATION, AZURE_CLIENT_CERTIFICATE_PATH: "app.pem" }, /AZURE_CLIENT_SECRET are both set/],
  [{ ...REGISTRATION, GLD_GRAPH_HOST: "http://graph.test" }, /^GLD_GRAPH_HOST must be .* https/],
])("a registration that cannot work stops the start: %#", (env, expected) => {
  expect.assertions(1);
  try {
    readSettings(env);
  } catch (error) {
    expect(explain(error)).toMatch(expected);
  }
});
