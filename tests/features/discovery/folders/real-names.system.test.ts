import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { discover } from "@/lib/features/discovery/folders/discover";
import { describeWith, shared } from "@/tests/support/outside";
import { listingOf, tidy } from "./listing";

describeWith(["shared"], "GLD's names", () => {
  test("every real folder is a version or a master, but the misfiled one", () => {
    const folders = readFileSync(shared("gld/version-folders.txt"), "utf8").trim().split("\n");
    const { versions, skipped } = discover(listingOf(folders.flatMap(tidy)), new Map());
    expect(versions).toHaveLength(2046);
    expect(versions.flatMap(({ warnings }) => warnings)).toEqual([]);
    expect(versions.filter(({ identity }) => identity.panel)).toHaveLength(4);
    expect(versions.filter(({ identity }) => identity.quarter)).toHaveLength(460);
    expect(skipped).toMatchObject([{ path: "PAK/PAK_2012_LFS/PAK_2010_LFS_V01_M_V04_A_GLD" }]);
  });
});
