import { describe, expect, test } from "vitest";
import { aFolderLibrary, aSharePointLibrary } from "./libraries";

const CHANGING = { code: "FILE_CHANGING", transient: true };

describe.each([
  ["a folder", aFolderLibrary],
  ["SharePoint", () => aSharePointLibrary()],
  ["a folder in SharePoint", () => aSharePointLibrary({ folder: "Labour #1/100% données" })],
  ["SharePoint with delta refused", () => aSharePointLibrary({ folder: "Labour #1/100% données", deltaRefusal: 403 })],
])("%s", (_title, open) => {
  test("lists every file and folder, and lends each file's bytes, whatever its name", async () => {
    const { library, write, makeFolder, read } = await open();
    const paths = ["CIV/Côte d'Ivoire #2 (50%) + a&b.txt", "KEN/S/empty.txt", "top.xlsx"];
    paths.push(...Array.from({ length: 10 }, (_, index) => `zz/${index}.dta`));
    const contentOf = (path) => (path.endsWith("empty.txt") ? "" : path);
    for (const path of paths) write(path, contentOf(path));
    makeFolder("KEN/Nothing");

    const { files, folders, unreadable } = await library.list();
    expect(files.map(({ path }) => path).sort()).toEqual(paths);
    expect([folders.sort(), unreadable]).toEqual([["CIV", "KEN", "KEN/Nothing", "KEN/S", "zz"], []]);
    for (const file of files.filter(({ path }) => !/[1-9]\.dta/.test(path))) {
      expect(file.size).toBe(Buffer.byteLength(contentOf(file.path)));
      expect(String(await read(file))).toBe(contentOf(file.path));
    }
  });

  test("lists one folder as it is now, with the folders that lead to it", async () => {
    const { library, write, remove, paths } = await open();
    for (const path of ["KEN/S #1/a.txt", "KEN/S #1/Doc/b.txt", "KEN/S #10/c.txt", "GHA/d.txt"]) write(path);
    await library.list();
    write("KEN/S #1/late.txt");
    remove("KEN/S #1/a.txt");

    expect(await paths("KEN/S #1")).toEqual(["KEN/S #1/Doc/b.txt", "KEN/S #1/late.txt"]);
    expect((await library.list("KEN/S #1")).folders.sort()).toEqual(["KEN", "KEN/S #1", "KEN/S #1/Doc"]);
    expect(await paths("KEN/Gone")).toEqual([]);
  });

  test("a token changes with the content, and not with the folders above", async () => {
    const { write, move, listed, paths, read } = await open();
    write("KEN/S/data.dta", "one");
    const first = await listed("KEN/S/data.dta");
    expect(await listed("KEN/S/data.dta")).toEqual(first);

    move("KEN", "Kenya");
    move("Kenya/S", "Archive/S2");
    expect(await paths()).toEqual(["Archive/S2/data.dta"]);
    const moved = await listed("Archive/S2/data.dta");
    expect([moved.token, String(await read(moved))]).toEqual([first.token, "one"]);

    write("Archive/S2/data.dta", "other");
    expect((await listed("Archive/S2/data.dta")).token).not.toBe(first.token);
  });

  test("a file that changed or vanished since it was listed is not lent", async () => {
    const { library, write, remove, read } = await open();
    write("a.dta");
    write("b.dta");
    const { files } = await library.list();
    write("a.dta", "replaced");
    remove("b.dta");
    for (const file of files) await expect(read(file)).rejects.toMatchObject(CHANGING);
    expect(files).toHaveLength(2);
  });

  test("a change during a loan is noticed when asked, and at its end; a reader's own error comes through", async () => {
    const { library, write, listed } = await open();
    write("a.dta");
    const file = await listed("a.dta");
    await expect(library.withLocalCopy(file, () => Promise.reject(new Error("Not Stata")))).rejects.toThrow(
      "Not Stata",
    );

    let asked;
    const loan = library.withLocalCopy(file, async ({ assertUnchanged }) => {
      await assertUnchanged();
      write("a.dta", "replaced");
      asked = await assertUnchanged().catch((error) => error);
    });
    await expect(loan).rejects.toMatchObject(CHANGING);
    expect(asked).toMatchObject(CHANGING);
  });

  test("the probe passes once there is something to read", async () => {
    const { library, write } = await open();
    expect((await library.probe()).at(-1)).toMatchObject({ ok: false, detail: expect.stringContaining("GLD_LIBRARY") });
    write("KEN/S/a.txt");
    expect(new Set((await library.probe()).map(({ ok }) => ok))).toEqual(new Set([true]));
  });
});

test.each([
  ["a folder", aFolderLibrary],
  ["a folder in SharePoint", () => aSharePointLibrary({ folder: "GLD" })],
  ["SharePoint with delta refused", () => aSharePointLibrary({ folder: "GLD", deltaRefusal: 501 })],
])("%s that is gone is an error, never an empty listing", async (_title, open) => {
  const { library, write, remove } = await open();
  write("KEN/a.txt");
  await library.list();
  remove("");
  for (const under of ["", "KEN"])
    await expect(library.list(under)).rejects.toMatchObject({ code: "LIBRARY_UNREACHABLE" });
  expect((await library.probe()).at(-1)).toMatchObject({ ok: false, detail: expect.stringContaining("GLD_LIBRARY") });
});
