import next from "eslint-config-next/core-web-vitals";
import typescript from "typescript-eslint";

// Lowest first. A folder of lib imports only from the layers before its own.
const layers = [
  ["errors", "terms", "text", "log"],
  ["settings", "disk", "threads"],
  ["names", "evidence", "dictionary", "rules", "findings", "stata", "parquet", "workbook", "entra"],
  ["checks", "record"],
  ["db", "library", "lake", "catalog", "sample", "profile", "github", "teams"],
  ["auth", "versions", "stacking", "metadata", "publication", "takeover"],
  ["commands", "views"],
];
const rowReaders = ["stata", "parquet", "lake", "profile"];

const inLib = (folders) => folders.flatMap((folder) => [`@/lib/${folder}`, `@/lib/${folder}/*`]);
const restrict = (files, patterns) => ({
  files,
  rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns }] },
});

const upwards = { group: ["../*"], message: "Import other folders as @/…, so that the layers can be checked." };
// Only jobs construct the lake and pass it down, so nothing that a page can import leads to respondents' rows.
const rows = { group: inLib(rowReaders), allowTypeImports: true, message: "The web process never reads rows." };

const layerRules = layers.flatMap((folders, level) =>
  folders.map((folder) =>
    restrict(
      [`lib/${folder}/**`],
      [
        upwards,
        { group: ["@/app/*", "@/jobs/*"], message: "lib imports neither app nor jobs." },
        {
          group: inLib(
            layers
              .slice(level)
              .flat()
              .filter((other) => other !== folder),
          ),
          message: `lib/${folder} may import only from lower layers.`,
        },
        ...(rowReaders.includes(folder) ? [] : [rows]),
      ],
    ),
  ),
);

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
  restrict(["app/**"], [upwards, rows, { group: ["@/jobs/*"], message: "Pages reach jobs only through the queue." }]),
];

export default config;
