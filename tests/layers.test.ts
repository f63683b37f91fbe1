import { ESLint } from "eslint";
import { expect, test } from "vitest";

// The rule under test needs no types, and loading them would take most of a minute.
const eslint = new ESLint({
  ruleFilter: ({ ruleId }) => ruleId.endsWith("no-restricted-imports"),
  overrideConfig: { languageOptions: { parserOptions: { projectService: false } } },
});

test.for([
  ["app/page.ts", "@/lib/lake/open-lake", false],
  ["app/page.ts", "@/lib/profile/profiler", false],
  ["app/page.ts", "@/jobs/services", false],
  ["lib/views/rows.ts", "@/lib/stata/stata-file", false],
  ["lib/views/rows.ts", "../lake/open-lake", false],
  ["lib/rules/rule.ts", "@/lib/db/client", false],
  ["lib/stacking/step.ts", "@/lib/publication/drafts", false],
  ["lib/stacking/step.ts", "@/lib/rules/stacking", true],
  ["jobs/job.ts", "@/lib/lake/open-lake", true],
])("%s importing %s is allowed: %s", async ([filePath, source, allowed]) => {
  const [{ messages }] = await eslint.lintText(`import { thing } from "${source}";\nexport default thing;\n`, {
    filePath,
  });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(allowed ? [] : ["@typescript-eslint/no-restricted-imports"]);
});
