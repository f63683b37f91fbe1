// Runs the tests that need Spark, with one Spark behind the Databricks stand-in. Arguments choose others:
// they go to Playwright if the first is a .spec.ts, and else to Vitest.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { node, root, run } from "./run.js";

const environment = resolve(root, process.env.GLD_SPARK_DIR ?? ".spark");
const [python, javac, java] = ["python", "javac", "java"].map((name) => join(environment, "bin", name));
if (![python, javac].every(existsSync))
  run("micromamba", ["create", "--yes", "--quiet", "--prefix", environment, "--file", "tests/spark.yml"]);
const findHome = "import importlib.util as u; print(u.find_spec('pyspark').submodule_search_locations[0])";
const jars = join(execFileSync(python, ["-c", findHome], { encoding: "utf8" }).trim(), "jars", "*");

const dir = mkdtempSync(join(tmpdir(), "gld-spark-"));
process.on("exit", () => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
const sources = join(root, "tests/stand-ins/databricks/spark");
const classes = join(dir, "classes");
run(javac, ["-proc:none", "-cp", jars, "-d", classes, ...readdirSync(sources).map((name) => join(sources, name))]);

const opened = ["java.lang", "java.lang.invoke", "java.net", "java.nio", "java.util", "sun.nio.ch"];
const options = [
  ...["-Xmx1g", "-Xss8m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Dsun.net.httpserver.nodelay=true"],
  ...opened.map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
];
const spark = spawn(java, [...options, "-cp", classes + delimiter + jars, "Server", dir], {
  cwd: dir,
  env: { ...process.env, SPARK_LOCAL_IP: "127.0.0.1", SPARK_LOCAL_HOSTNAME: "localhost" },
});
let said = "";
spark.stderr.on("data", (text) => (said += text));
const [address] = await Promise.race([
  once(createInterface(spark.stdout), "line"),
  once(spark, "close").then(() => []),
]);
if (!address) throw new Error(`Spark did not start:\n${said}`);

// `describeWithSpark` ends each title with these words. The other tests in those files have run in `npm test`.
const ON_SPARK = ", on Spark";
const files = readdirSync(join(root, "tests"), { recursive: true })
  .map((path) => join("tests", path))
  .filter((path) => path.endsWith(".test.ts") && readFileSync(join(root, path), "utf8").includes("describeWithSpark("));
const report = join(dir, "report.json");
const everyTest = [...files, "-t", ON_SPARK, "--reporter=default", "--reporter=json", `--outputFile.json=${report}`];
const chosen = process.argv.slice(2);

const env = { GLD_TEST_SPARK: address, GLD_TEST_SPARK_TABLES: join(dir, "tables") };
const vitest = (args) => node("node_modules/vitest/vitest.mjs", ["run", "--testTimeout=600000", ...args], { env });
const playwright = (args) => node("node_modules/@playwright/test/cli.js", ["test", ...args], { env });

// Spark ends with this process, however that ends, because its input closes.
if (chosen.length > 0) (chosen[0].endsWith(".spec.ts") ? playwright : vitest)(chosen);
else {
  vitest(everyTest);
  node("scripts/build.js");
  playwright(["tests/system/browser/connected.spec.ts"]);
}
spark.stdin.end();

// Vitest also succeeds when it has skipped everything.
if (chosen.length === 0) {
  for (const { name, assertionResults } of JSON.parse(readFileSync(report, "utf8")).testResults) {
    const onSpark = assertionResults.filter(({ fullName }) => fullName.includes(ON_SPARK));
    if (onSpark.length === 0 || onSpark.some(({ status }) => status !== "passed"))
      throw new Error(`${name} has tests that need Spark and did not run.`);
  }
}
