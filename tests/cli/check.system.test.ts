import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCli } from "@/tests/support/cli";
import { libraryAt, named } from "@/tests/support/library";
import { describeWith, python, shared } from "@/tests/support/outside";
import { scratch } from "@/tests/support/scratch";

describeWith(["shared", "peers"], "check", () => {
  test("exits 1 only for a fault that stops approval, names each change, and needs no data folder", async () => {
    const root = scratch();
    execFileSync(python, [shared("peers/faulty_surveys.py"), root]);
    const fileOf = (year, adaptation = 1) => libraryAt(root).dataFileOf(named(`KEN_${year}_LFS`, adaptation));
    const check = (...args) => runCli(["check", ...args], { GLD_DATA_DIR: join(root, "data") });

    const stopping = [2001, 2002, 2004, 2010, 2011];
    for (let year = 2000; year <= 2011; year++)
      expect([year, (await check(fileOf(year))).code]).toEqual([year, stopping.includes(year) ? 1 : 0]);

    const out = join(root, "review.html");
    const { code, stdout } = await check(fileOf(2012, 2), "--against", fileOf(2012), "--json", "--report", out);
    const { changes, unchanged, indicators } = JSON.parse(stdout);
    expect([code, changes.map(({ variable }) => variable).sort()]).toEqual([0, ["occup_isco", "veralt"]]);
    expect([unchanged.includes("lstatus"), indicators.population > 0]).toEqual([true, true]);
    expect(readFileSync(out, "utf8")).toMatch(/<b>occup_isco<\/b>[^]*<svg/);
    expect(existsSync(join(root, "data"))).toBe(false);

    expect(await check(fileOf(2000), "--report", fileOf(2001))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("ends in .html"),
    });
    expect((await check(join(root, "absent.dta"))).stderr).toContain("There is no file");
  });
});
