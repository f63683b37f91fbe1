// One Spark behind the Databricks stand-in, for the tests.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { root, run } from "./run.js";

const environment = resolve(root, process.env.GLD_SPARK_DIR ?? ".spark");
const [python, javac, java] = ["python", "javac", "java"].map((name) => join(environment, "bin", name));

export const hasSpark = () => [python, javac].every(existsSync);

export const installSpark = () =>
  run("micromamba", ["create", "--yes", "--quiet", "--prefix", environment, "--file", "tests/spark.yml"]);

/** `env` leads the tests to it. It also ends with this process, however that ends, because its input closes. */
export async function startSpark() {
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

  return {
    env: { GLD_TEST_SPARK: address, GLD_TEST_SPARK_TABLES: join(dir, "tables") },
    stop: () => spark.stdin.end(),
  };
}
