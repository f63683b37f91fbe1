// A peer of the export: export-duckdb.js FILE.parquet COLUMN,COLUMN,... OUT.csv.gz
import { DuckDBInstance } from "@duckdb/node-api";

const [parquet, columns, out] = process.argv.slice(2);
const duckdb = await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false", threads: "1" });
const connection = await duckdb.connect();
const source = "read_parquet($1, hive_partitioning = false)";
const held = (await connection.run(`SELECT * FROM ${source} LIMIT 0`, [parquet])).columnNames();
const list = columns.split(",").map((name) => (held.includes(name) ? `"${name}"` : `NULL AS "${name}"`));
await connection.run(`COPY (SELECT ${list} FROM ${source}) TO $2 (FORMAT csv, COMPRESSION gzip)`, [parquet, out]);
