// Writes the migration from the last migrated schema to prisma/schema.prisma: npm run migration NAME
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { build } from "esbuild";
import { generatePrismaClient, root } from "./run.js";
import { schemaSql } from "./schema-sql.js";

const name = process.argv[2];
if (!/^[a-z0-9_]+$/.test(name ?? "")) {
  console.error("Name the migration in lower case: npm run migration add_comments");
  process.exit(2);
}

const outfile = join(root, "node_modules/.cache/bridge.js");
await build({
  entryPoints: [join(root, "lib/core/db/embedded/bridge.ts")],
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  outfile,
});
const { sessionOf, startBridge } = await import(outfile);
const { url } = await startBridge(sessionOf(await PGlite.create()));

const snapshot = join(root, "prisma/migrations/migrated.prisma.txt");
const schema = readFileSync(join(root, "prisma/schema.prisma"), "utf8");
const sql = await schemaSql(existsSync(snapshot) ? readFileSync(snapshot, "utf8") : null, schema, url);

const folder = join(root, "prisma/migrations", `${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}_${name}`);
mkdirSync(folder);
writeFileSync(join(folder, "migration.sql"), sql);
writeFileSync(snapshot, schema);
generatePrismaClient();
console.log(`Wrote ${folder}`);
process.exit();
