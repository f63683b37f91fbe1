import { readFile } from "node:fs/promises";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as wasm from "@prisma/schema-engine-wasm/schema_engine_bg";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const side = (content) =>
  content ? { tag: "schemaDatamodel", files: [{ path: "schema.prisma", content }] } : { tag: "empty" };

/**
 * The SQL that turns one Prisma schema (or none) into another, from Prisma's WebAssembly engine.
 * The engine needs a database to start, but does not touch it.
 */
export async function schemaSql(before, after, connectionString) {
  const folder = dirname(createRequire(import.meta.url).resolve("@prisma/schema-engine-wasm/schema_engine_bg"));
  const bytes = await readFile(join(folder, "schema_engine_bg.wasm"));
  const { instance } = await WebAssembly.instantiate(bytes, { "./schema_engine_bg.js": wasm });
  wasm.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();

  const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPg({ connectionString }));
  const engine = await wasm.SchemaEngine.new({ datamodels: [["schema.prisma", after]] }, () => {}, adapter);
  const filters = { externalTables: [], externalEnums: [] };
  const { stdout } = await engine.diff({ from: side(before), to: side(after), script: true, exitCode: null, filters });
  return stdout;
}
