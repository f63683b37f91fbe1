import { expect, test, vi } from "vitest";
import { aFolderLibrary, aSharePointLibrary } from "./libraries";

// A million files take too long to make, so all but ten are only counted.
vi.mock("@/lib/adapters/library/item-limit", async (original) => {
  const { requireListable } = await original();
  return { requireListable: (items) => requireListable(items + 999_990) };
});

test.each([
  ["a folder", aFolderLibrary],
  ["SharePoint", aSharePointLibrary],
  ["SharePoint with delta refused", () => aSharePointLibrary({ deltaRefusal: 403 })],
])("%s is not listed past a million files and folders", async (_, open) => {
  const { write, paths } = await open();
  for (const name of "abcd") write(`${name}/file`);
  expect(await paths()).toHaveLength(4);
  for (const name of "abc") write(`${name}/another`);
  await expect(paths()).rejects.toThrow("more than 1,000,000 files and folders");
});
