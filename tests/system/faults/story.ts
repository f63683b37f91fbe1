import { truncateSync } from "node:fs";
import { findRelease } from "@/lib/features/publishing/releases/releases";
import { versionsToApprove } from "@/lib/features/review/bulk-approval";
import { named } from "@/tests/support/library";

/** The runs that make up each phase, as "job subject". */
export const PHASES = {
  ingestion: "^sync",
  stacking: "^stack",
  export: "^release",
  publication: "^(publish|withdraw)",
  purging: "^stack ouo",
};

/** In the library from the start and never approved, so that people can go on deciding about it during any job. */
export const BYSTANDER = named("ALB_2010_LFS");

const [KEN_1, KEN_2] = [1, 2].map((adaptation) => named("KEN_2016_LFS", adaptation));
const [GHA_1, GHA_2] = [1, 2].map((adaptation) => named("GHA_2017_GLSS", adaptation));
const [THA, TRUNCATED] = [named("THA_2021_LFS"), named("UGA_2019_LFS")];
const DAILY_JOB = [["runDailyJob", {}]];

async function approveAndStack({ db }) {
  const versions = (await versionsToApprove(db, { ids: [] })).map(({ shown }) => shown);
  return [["approveClean", { versions, stack: true }]];
}

async function signAndPublish(site, ...names) {
  const publications = await site.db.publication.findMany({
    where: { name: { in: names }, open: true },
    select: { id: true, digest: true },
    orderBy: { name: "asc" },
  });
  await site.decide(["signOffMany", { publications }]);
  return [["publishMany", { publications }]];
}

const firstRelease = ({ db }) => findRelease(db, { stack: "ouo", number: 1 });
const BOTH_RELEASES = ["all", "ouo"].map((stack) => ["prepareRelease", { stack }]);

/** Each act sets its scene, and gives the decisions that start its phase. Every phase comes twice. */
export const ACTS = [
  {
    phase: "ingestion",
    begin({ library }) {
      for (const name of [KEN_1, KEN_2, GHA_2]) library.add(name, { rows: 500 });
      library.add(THA, { readme: "confidential" });
      truncateSync(library.dataFileOf(library.add(TRUNCATED)), 900);
      return DAILY_JOB;
    },
  },
  { phase: "stacking", begin: approveAndStack },
  { phase: "export", begin: () => BOTH_RELEASES },
  {
    phase: "publication",
    async begin(site) {
      const { id } = await site.db.version.findUnique({ where: { name: KEN_2 } });
      await site.decide(["prepareDrafts", { versionIds: [id] }]);
      await site.untilIdle();
      return signAndPublish(site, KEN_2, "GLD_HARMONIZED_OUO_V1");
    },
  },
  { phase: "purging", begin: () => [["restrict", { surveyId: "ken_2016_lfs", scope: "survey", reason: "Asked" }]] },
  {
    // A lower version that comes late, a file replaced in place, and one that is mended.
    phase: "ingestion",
    begin({ library }) {
      library.add(GHA_1);
      library.writeData(THA, { rows: 4 });
      library.writeData(TRUNCATED);
      return DAILY_JOB;
    },
  },
  { phase: "stacking", begin: approveAndStack },
  {
    // One study is overwritten, and another withdrawn.
    phase: "publication",
    begin: async (site) => [
      ...(await signAndPublish(site, KEN_2)),
      ["withdraw", { id: (await firstRelease(site)).id, reason: "Restricted" }],
    ],
  },
  {
    phase: "export",
    begin: async (site) => [["rebuildRelease", { id: (await firstRelease(site)).id }], ...BOTH_RELEASES],
  },
  {
    phase: "purging",
    begin({ library }) {
      library.writeReadme(GHA_2, "confidential");
      return DAILY_JOB;
    },
  },
];
