import { sha256OfFile } from "../lib/base/disk";

/** Hashes a file and loads it as a version of that year's survey. The result is a pinned revision, and its slot. */
export async function load(lake, localPath, { country = "ZZA", year = 2020, version = 1 } = {}) {
  const name = `${country}_${year}_LFS`;
  const label = `${name}_V${version}@${await sha256OfFile(localPath)}`;
  const revision = { label, table: name.toLowerCase(), country, year, survey: "LFS", quarter: null };
  const { tableVersion } = await lake.loadRevision(revision, {
    localPath,
    displayName: name,
    beforeCommit: async () => {},
  });
  return { ...revision, tableVersion };
}
