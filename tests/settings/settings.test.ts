import { mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claimDataFolder } from "@/lib/settings/data-folder";
import { readSettings } from "@/lib/settings/settings";
import { scratch } from "../support/scratch";

function folders() {
  const root = scratch();
  const [data, library, other] = ["data", "library", "other"].map((name) => join(root, name));
  for (const dir of [library, other]) mkdirSync(dir);
  return {
    data,
    library,
    other,
    claim: (env = {}) => claimDataFolder(readSettings({ GLD_DATA_DIR: data, ...env })).library,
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
