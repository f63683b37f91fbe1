import { expect, expectAccessible, test } from "@/tests/browser/fixtures";
import { named } from "@/tests/support/library";

const [V1, V2] = [1, 2].map((adaptation) => named("KEN_2005_LFS", adaptation));

test.use({ hasSample: false });

test("a viewer gets who changed, and both programs, without asking", async ({ app }) => {
  for (const [name, inactive] of [
    [V1, 150],
    [V2, 38],
  ]) {
    const lstatus = ["byte", Array.from({ length: 300 }, (_, row) => (row < inactive ? 3 : 1))];
    app.library.add(name, { mark: "p", rows: 300, columns: { lstatus }, header: `* <b>${inactive}</b> inactive` });
  }
  await app.cli("sync");
  // As after a large load, which leaves most comparisons until someone looks.
  await app.db.comparison.deleteMany();

  const vera = await app.signIn("Vera", "viewer", `/surveys/${V2}?tab=changes`);
  await expect(vera.getByText("112 people went from outside labour force to employed.")).toBeVisible();
  await expect(vera.getByText("5 variables unchanged")).toBeVisible();
  await expect(vera.getByRole("table", { name: /in lstatus/ })).toContainText("112");
  const lines = vera.getByRole("table", { name: "Changed lines of the programs" });
  await expect(lines.locator("ins").first()).toHaveText("* <b>38</b> inactive");
  await expectAccessible(vera);
});
