// Works a small installation with today's code, and packs its library, data folder and backup for the tests.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { importMetadata } from "@/cli/metadata";
import { preview, publishSigned, signDraft } from "@/cli/publishing";
import { approveAllClean, approveNamed } from "@/cli/review";
import { inSession } from "@/cli/session";
import { approveAllSlots, setSlot } from "@/cli/stacking";
import { sync } from "@/cli/upkeep";
import { commands } from "@/lib/application/registry";
import { saveBackup } from "@/lib/features/backup/save-backup";
import { libraryAt, named } from "@/tests/support/library";
import { pack } from "./archive";
import { decisionsIn, filesIn } from "./contents";

const root = mkdtempSync(join(tmpdir(), "gld-fixture-"));
const place = { data: join(root, "data"), library: join(root, "library") };
const library = libraryAt(place.library);
mkdirSync(place.library);

const older = library.add(named("KEN_2016_LFS"));
const replaced = library.add(named("KEN_2016_LFS", 2));
const confidential = library.add(named("THA_2021_LFS-Q2"), { readme: "confidential" });
const prose = library.add(named("GHA_2017_GLSS"), { readme: "prose" });
const restricted = library.add(named("UGA_2019_UNHS"));
library.add(named("ZAF_2020_QLFS"));
const signed = library.add(named("RWA_2018_LFS"));
writeFileSync(join(root, "metadata.csv"), "country,survey,survey_extended\nKEN,LFS,Labour Force Survey\n");

await inSession(place, async (session) => {
  const as = "Ana";
  async function deposit(target) {
    await preview(session, target, as);
    await signDraft(session, target, { as: "Ben" });
    await publishSigned(session, target, { as });
  }
  await sync(session, undefined, []);
  await approveAllClean(session, { as });
  await approveNamed(session, [prose], { classification: "Official Use", reason: "The office's site says so", as });
  await approveAllSlots(session, as);
  await setSlot(session, "KEN-2016", [older], { reason: "The new weights are in doubt", as });
  await importMetadata(session, join(root, "metadata.csv"), as);
  await session.act(as, commands.withhold, { surveyId: "zaf_2020_qlfs", reason: "Under embargo" });
  for (const target of [older, confidential, restricted, "ouo"]) await deposit(target);

  await session.act(as, commands.restrict, { surveyId: "uga_2019_unhs", scope: "series", reason: "The office asked" });
  const { id } = await session.db.publication.findFirstOrThrow({ where: { name: restricted, status: "PUBLISHED" } });
  await session.act(as, commands.withdraw, { id, reason: "Restricted" });
  library.writeData(replaced, { mark: "replaced", rows: 4 });
  await sync(session, undefined, []);
  await preview(session, signed, as);
  await signDraft(session, signed, { as: "Ben" });

  await saveBackup(session.host.settings.databaseUrl, join(root, "curator.backup"), () => {});
  const expected = { decisions: await decisionsIn(session.db), files: await filesIn(place.data), signed };
  writeFileSync(join(root, "expected.json"), JSON.stringify(expected));
});

if (!process.exitCode) pack(root, process.argv[2]);
rmSync(root, { recursive: true });
