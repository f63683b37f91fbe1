import { readdirSync } from "node:fs";
import next from "eslint-config-next/core-web-vitals";
import typescript from "typescript-eslint";

// Lowest first. A folder of lib imports only from the layers before its own.
const layers = [
  ["errors", "terms", "text", "log"],
  ["disk", "http", "threads"],
  ["settings"],
  ["names", "evidence", "dictionary", "rules", "findings", "stata", "parquet", "workbook", "entra"],
  ["checks", "record"],
  ["db", "library", "lake", "catalog", "sample", "profile", "github", "teams"],
  ["auth", "versions", "stacking", "metadata", "publication", "takeover"],
  ["commands", "views"],
];
// The same within lib/lake. Its top, where the port and the threads are, is open to all of them.
const lakeLayers = [["delta"], ["survey"], ["stack"], ["export"], ["local", "databricks"]];
const rowReaders = ["stata", "parquet", "lake", "profile", "library"];

/** Whatever is in no layer would be checked by no rule. */
function requirePlaced(dir, placed, isChecked) {
  const entries = readdirSync(new URL(dir, import.meta.url), { withFileTypes: true });
  const stray = entries.find((entry) => isChecked(entry) && !placed.flat().includes(entry.name));
  if (stray) throw new Error(`${dir}/${stray.name} is in no layer. Give it one in eslint.config.js.`);
}
requirePlaced("lib", layers, ({ name }) => name !== "generated" && !name.startsWith("."));
requirePlaced("lib/lake", lakeLayers, (entry) => entry.isDirectory());

const inLib = (folders) => folders.flatMap((folder) => [`@/lib/${folder}`, `@/lib/${folder}/*`]);
const besideOrAbove = (list, folder) =>
  list
    .slice(list.findIndex((layer) => layer.includes(folder)))
    .flat()
    .filter((other) => other !== folder);

const restrict = (files, patterns) => ({
  files,
  rules: {
    "@typescript-eslint/no-restricted-imports": ["error", { patterns: [upwards, ...patterns] }],
    // That rule does not look at import().
    "no-restricted-syntax": [
      "error",
      {
        selector: "ImportExpression:not([source.value=/^(\\.\\u002F|[a-z])[^.]*$/])",
        message: "Load only a package or a file of this folder with import(), so that the layers can be checked.",
      },
    ],
  },
});

const upwards = {
  regex: "(^|/)\\.\\.(/|$)",
  message: "Import other folders as @/…, so that the layers can be checked.",
};
// Only jobs construct the lake and pass it down, so nothing that a page can import leads to respondents' rows.
const rows = { group: inLib(rowReaders), allowTypeImports: true, message: "The web process never reads rows." };

const patternsOf = (folder) => [
  { group: ["@/app/*", "@/jobs/*", "@/tests/*"], message: "lib imports nothing outside itself." },
  { group: inLib(besideOrAbove(layers, folder)), message: `lib/${folder} may import only from lower layers.` },
  ...(rowReaders.includes(folder) ? [] : [rows]),
];

const layerRules = [
  ...layers.flat().map((folder) => restrict([`lib/${folder}/**`], patternsOf(folder))),
  ...lakeLayers.flat().map((part) => {
    const others = ["open-lake", ...besideOrAbove(lakeLayers, part)].map((other) => `lake/${other}`);
    const within = { group: inLib(others), message: `lib/lake/${part} may import only from lower parts of the lake.` };
    return restrict([`lib/lake/${part}/**`], [...patternsOf("lake"), within]);
  }),
];

const config = [
  { ignores: [".next", "dist", "lib/generated", ".peers", ".spark", "next-env.d.ts", "test-results"] },
  ...next,
  ...typescript.configs.recommended,
  {
    files: ["app/**/*.{ts,tsx}", "lib/**/*.ts", "jobs/**/*.ts"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "@typescript-eslint/no-floating-promises": "error",
      "@typescript-eslint/no-misused-promises": ["error", { checksVoidReturn: { attributes: false } }],
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
    },
  },
  ...layerRules,
  restrict(["app/**"], [rows, { group: ["@/jobs/*"], message: "Pages reach jobs only through the queue." }]),
  restrict(
    ["jobs/runner/web-process.ts"],
    [rows, { group: ["./services", "./host"], message: "The web process runs no job." }],
  ),
];

export default config;
