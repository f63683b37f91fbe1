import fc from "fast-check";
import { expect, test } from "vitest";
import { readLibraryAddress, urlOf } from "@/lib/core/settings/library-address";

const HOST = "https://bank.sharepoint.com";
const LIBRARY = `${HOST}/teams/GLD/Shared%20Documents`;
const FOLDER = `${LIBRARY}/C%C3%B4te%20%231%2B50%25`;
const ID = "%2Fteams%2FGLD%2FShared%20Documents%2FC%C3%B4te%20%231%2B50%25";

test.each([
  [`${LIBRARY}/`, LIBRARY],
  [`${HOST}/teams/GLD/Shared Documents`, LIBRARY],
  [`${LIBRARY}/Forms/AllItems.aspx`, LIBRARY],
  [`${LIBRARY}/forms/By%20country.aspx?viewid=1a2b#top`, LIBRARY],
  [`${HOST}/sites/GLD/Surveys`, `${HOST}/sites/GLD/Surveys`],
  [`${HOST}/Surveys/Forms/AllItems.aspx`, `${HOST}/Surveys`],
  [FOLDER, FOLDER],
  [`${LIBRARY}/Forms/AllItems.aspx?csf=1&id=${ID}&viewid=1a2b%2D3c`, FOLDER],
  [`${LIBRARY}/Forms/AllItems.aspx?RootFolder=${ID}&FolderCTID=0x0120`, FOLDER],
  [`${HOST}/teams/GLD/_layouts/15/onedrive.aspx?id=${ID}`, FOLDER],
  [`${FOLDER.replace(HOST, `${HOST}/:f:/r`)}?csf=1&web=1&e=Ab12Cd`, FOLDER],
  [`https://bank-my.sharepoint.com/shared?id=${ID}&listurl=${encodeURIComponent(LIBRARY)}`, FOLDER],
  [FOLDER.replace(HOST, "HTTPS://BANK.sharepoint.com.mcas.ms"), FOLDER],
])("%s", (copied, plain) => {
  expect(urlOf(readLibraryAddress(copied))).toBe(plain);
});

test.each([
  [`${HOST}/:f:/t/GLD/EsecretXyz?e=Ab12Cd`, "is a sharing link"],
  [`${HOST}/:f:/s/GLD/EsecretXyz`, "is a sharing link"],
  [`${HOST}/teams/GLD/`, "is the address of a site"],
  [HOST, "is the address of a site"],
  [`${HOST}/teams/GLD/SitePages/Home.aspx`, "is the address of a page"],
  [`${HOST}/:x:/r/teams/GLD/_layouts/15/Doc.aspx?sourcedoc=secret`, "is the address of a page"],
  [`${LIBRARY}/50%`, "has a % that"],
  [`${LIBRARY}?id=/teams/GLD/../secret`, "has a name that no folder can have"],
  ["http://bank.sharepoint.com/teams/GLD/Surveys", "is not a web address"],
  ["https://", "is not a web address"],
])("%s is refused, and not repeated", (copied, fault) => {
  expect(() => readLibraryAddress(copied)).toThrow(`GLD_LIBRARY ${fault}`);
  expect(() => readLibraryAddress(copied)).not.toThrow(/secret|bank/);
});

test("any folder's names come back from its link and from its view", () => {
  const name = fc.string({ unit: fc.constantFrom(..."aé #%&+'=;2F~数"), minLength: 1 });
  const property = fc.property(fc.array(name), (folder) => {
    const names = ["teams", "GLD", "Shared Documents", ...folder];
    const view = `${LIBRARY}/Forms/AllItems.aspx?id=${encodeURIComponent(`/${names.join("/")}`)}`;
    for (const address of [view, urlOf(readLibraryAddress(LIBRARY), folder.join("/"))])
      expect(readLibraryAddress(address).names).toEqual(names);
  });
  fc.assert(property, { seed: 1 });
});
