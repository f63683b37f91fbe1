import { ESLint } from "eslint";
import { expect, test } from "vitest";

// The rules under test need no types, and loading them would take most of a minute.
const eslint = new ESLint({
  ruleFilter: ({ ruleId }) => ruleId.includes("no-restricted-"),
  overrideConfig: { languageOptions: { parserOptions: { projectService: false } } },
});

async function isAllowed(filePath, code) {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  expect(messages.filter(({ ruleId }) => !ruleId)).toEqual([]);
  return messages.length === 0;
}

test.for([
  ["app/page.ts", "@/lib/lake/open-lake", false],
  ["app/page.ts", "@/lib/profile/profiler", false],
  ["app/page.ts", "@/lib/library/open-library", false],
  ["app/page.ts", "@/jobs/services", false],
  ["app/page.ts", "@/app/../lib/lake/open-lake", false],
  ["jobs/runner/web-process.ts", "./services", false],
  ["lib/views/rows.ts", "@/lib/stata/stata-file", false],
  ["lib/views/rows.ts", "../lake/open-lake", false],
  ["lib/rules/rule.ts", "@/lib/db/client", false],
  ["lib/stacking/step.ts", "@/lib/publication/drafts", false],
  ["lib/stacking/step.ts", "@/lib/rules/stacking", true],
  ["lib/lake/databricks/part.ts", "@/lib/lake/local/purge", false],
  ["lib/adapters/lake/export/part.ts", "@/lib/lake/databricks/sql", false],
  ["lib/lake/local/part.ts", "@/lib/db/client", false],
  ["lib/lake/local/part.ts", "@/lib/lake/export/part", true],
  ["lib/features/job.ts", "@/lib/lake/open-lake", true],
])("%s importing %s is allowed: %s", async ([filePath, source, allowed]) => {
  expect(await isAllowed(filePath, `import { thing } from "${source}";`)).toBe(allowed);
});

test.for([
  ["@/lib/lake/open-lake", false],
  ["./../lib/lake/open-lake", false],
  ["./chart", true],
])("a page loading %s later is allowed: %s", async ([source, allowed]) => {
  expect(await isAllowed("app/page.ts", `await import("${source}");`)).toBe(allowed);
});
