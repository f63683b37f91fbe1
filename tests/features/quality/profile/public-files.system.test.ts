import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { CuratorError } from "@/lib/base/errors";
import { describeWith, shared } from "@/tests/support/outside";
import { profileAt } from "./survey-file";

describeWith(["shared"], "public Stata files", () => {
  test("each gives a profile, unless the reader refuses it", async () => {
    const names = readdirSync(shared("stata/files"), { recursive: true, encoding: "utf8" }).filter((name) =>
      name.endsWith(".dta"),
    );
    const outcomes = await Promise.allSettled(names.map((name) => profileAt(shared("stata/files", name))));
    const failures = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? [outcome.reason] : []));
    expect(failures.filter((error) => !(error instanceof CuratorError))).toEqual([]);
    expect(names.length - failures.length).toBeGreaterThan(100);
  });
});
