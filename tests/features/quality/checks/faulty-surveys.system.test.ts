import { execFileSync } from "node:child_process";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { errorsOf } from "@/lib/features/quality/checks/results";
import { profileAt } from "@/tests/features/quality/profile/survey-file";
import { filesUnder } from "@/tests/support/lake";
import { describeWith, python, shared } from "@/tests/support/outside";
import { scratch } from "@/tests/support/scratch";

/** By year: a check that the fault must raise, and the rows that it must count. */
const faults = {
  2001: ["weights", 900],
  2002: ["weights", 21],
  2004: ["value-labels"],
  2005: ["unemployment-details"],
  2006: ["unreported-codes"],
  2007: ["bounds-in-order"],
  2008: ["missing-as-text", 999],
  2010: ["pid-unique", 3000],
};

describeWith(["shared", "peers"], "surveys with the faults that real ones have had", () => {
  test("each raises its check, and only the four that must be errors are", async () => {
    const dir = scratch();
    execFileSync(python, [shared("peers/faulty_surveys.py"), dir]);
    const withErrors = [];
    for (const path of filesUnder(dir).filter((name) => name.endsWith(".dta"))) {
      const year = Number(basename(path).split("_")[1]);
      const { checks } = await profileAt(join(dir, path), { about: { country: "KEN", year, adaptation: 1 } });
      const ids = Object.values(faults).map(([id]) => id);
      const raised = checks.filter(({ id, status }) => status === "flagged" && ids.includes(id));
      const [id, rowsAffected = expect.any(Number)] = faults[year] ?? [];
      expect(raised, String(year)).toMatchObject(id ? [{ id, rowsAffected }] : []);
      if (errorsOf(checks).length > 0) withErrors.push(year);
    }
    expect(withErrors).toEqual([2001, 2002, 2004, 2010]);
  });
});
