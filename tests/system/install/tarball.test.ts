import { execFile } from "node:child_process";
import { chmodSync, chownSync, mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { request } from "@playwright/test";
import { expect, onTestFinished, test } from "vitest";
import { version } from "@/package.json";
import { startCli, startServer } from "@/tests/support/cli";
import { readTable } from "@/tests/support/delta";
import { scratch } from "@/tests/support/scratch";

const run = promisify(execFile);
const CHECKOUT = resolve(import.meta.dirname, "../../..");
const NOBODY = 65_534;
const VERSION = "THA_2021_LFS-Q2_V01_M_V02_A_GLD";
const RELEASE = "GLD_HARMONIZED_OUO_V1";

/** Packs the checkout and installs that globally, under a path with a space. Gives the command. */
async function install(root) {
  const prefix = join(root, "shared programs");
  await run("npm", ["pack", "--pack-destination", root], { cwd: CHECKOUT });
  const quick = ["--prefer-offline", "--no-audit", "--no-fund"];
  await run("npm", ["install", "--global", "--prefix", prefix, ...quick, `./gld-curator-${version}.tgz`], {
    cwd: root,
  });
  return join(prefix, "bin/gld-curator");
}

/** Someone with an empty home. When the tests run as root it is `nobody`, who cannot write to the package. */
function newUser(root) {
  const home = join(root, "home");
  mkdirSync(home);
  if (process.getuid() !== 0) return { cwd: home };
  chmodSync(root, 0o755);
  chownSync(home, NOBODY, NOBODY);
  return { cwd: home, uid: NOBODY, gid: NOBODY };
}

async function signIn({ origin, link }) {
  const browser = await request.newContext({ baseURL: origin });
  onTestFinished(() => browser.dispose());
  const token = new URL(link).searchParams.get("token");
  const form = { ...(await (await browser.get("/api/auth/csrf")).json()), token, json: true };
  await browser.post("/api/auth/callback/link", { form });
  return async (path, status = 200) => {
    const response = await browser.get(path, { maxRedirects: 0 });
    expect(response.status(), path).toBe(status);
    return response.text();
  };
}

test(
  "installed from its tarball, it takes an ordinary user from the sample to deposits",
  { timeout: 900_000 },
  async () => {
    const root = scratch();
    const [cli, user] = [await install(root), newUser(root)];
    const env = { HOME: user.cwd };
    const data = join(user.cwd, ".gld-curator/sample");
    const call = (...args) => startCli(args, env, { ...user, cli }).ended;
    async function succeed(...args) {
      const { code, stdout, stderr } = await call(...args);
      expect(code, stderr).toBe(0);
      return stdout;
    }
    expect((await run(cli, ["--version"], user)).stdout).toBe(`${version}\n`);

    const server = await startServer(data, env, { ...user, cli });
    onTestFinished(server.stop);
    // The sample has a copied folder, and a file that is cut short.
    expect(await call("sync")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^Skipped MEX.* - Copy: .*\n41 versions: /),
      stderr: expect.stringContaining("Failed: PAK_2020_LFS_V01_M_V02_A_GLD"),
    });
    await succeed("approve", "--clean", "--as", "Ana");
    await succeed("stacking", "approve", "--all", "--as", "Ana");
    const countriesIn = async (stack) =>
      new Set((await readTable(join(data, `lake/gld_harmonized_${stack}`))).map((row) => row.countrycode));
    expect(await countriesIn("ouo")).toEqual(new Set(["COL", "GEO", "GHA", "KEN", "MEX", "NPL", "PAK", "THA", "TZA"]));

    const { idno } = JSON.parse(await succeed("preview", "ouo"));
    await succeed("sign-off", "ouo", "--as", "Ben");
    expect(await succeed("publish", "ouo", "--as", "Ana")).toMatch(`Deposited DDI_${RELEASE}_WB`);
    await succeed("export", RELEASE, "again");
    for (const name of ["gld_harmonized_ouo_KEN.zip", `${RELEASE}_manifest.csv`])
      expect(readFileSync(join(user.cwd, "again", name), "base64")).toEqual(
        readFileSync(join(data, "catalog", idno, name), "base64"),
      );
    expect(await succeed("verify")).toContain("match the decisions");

    const get = await signIn(server);
    const page = await get(`/surveys/${VERSION}`);
    expect(page).toContain("Unpaid family workers now count as employed");
    const assets = new Set(page.match(/(?<=(src|href)=")\/(_next\/static\/|icon)[^"]+/g));
    expect([...assets].join()).toMatch(/\.css.*\.js/);
    for (const path of [...assets, "/metadata/workbook"]) await get(path);
    // Next.js would make a cache for this inside the package.
    await get("/_next/image?url=%2Ficon.svg&w=64&q=75", 404);

    const record = await succeed("preview", VERSION);
    await succeed("sign-off", VERSION, "--as", "Ben");
    expect(await server.stop()).toMatchObject({ code: 0, stderr: expect.not.stringMatching(/EACCES|⚠|⨯/) });

    // With the server gone, the command does its own jobs.
    await succeed("publish", VERSION, "--as", "Ana");
    expect(readFileSync(join(data, `catalog/DDI_${VERSION}_WB/DDI_${VERSION}_WB.json`), "utf8")).toBe(record);
  },
);
