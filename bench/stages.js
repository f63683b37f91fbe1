// An installation's life after its first sync, as the pages' dialogs would lead it. Each stage gives how much it did.

/** Of the stacked versions, so many are drafted. A third of those stay drafts, a third signed, and a third are sent. */
const DRAFT_ONE_IN = 5;

const everything = { ids: [] };

async function approveVersions({ admin }) {
  const listed = await admin.call("listVersionsToApprove", everything);
  const { approved } = await admin.confirm("approveClean", { versions: listed.map(({ shown }) => shown) });
  return approved.length;
}

async function stack({ admin }) {
  const slots = await admin.call("listSlotsToApprove", everything);
  return (await admin.confirm("approveRoutineSlots", { slots })).approved.length;
}

async function publish({ admin, query, idle }) {
  const stacked = await query(`SELECT "versionId" FROM "Revision" WHERE decided ORDER BY id`);
  const step = Math.min(DRAFT_ONE_IN, Math.floor(stacked.length / 3));
  const versionIds = stacked.filter((_, index) => index % step === 0).map(({ versionId }) => versionId);
  await admin.act("prepareDrafts", { versionIds });
  await idle();

  const drafts = await query(`SELECT id, digest FROM "Publication" ORDER BY id`);
  await admin.confirm("signOffMany", { publications: drafts.filter((_, index) => index % 3 > 0) });
  await admin.confirm("publishMany", { publications: drafts.filter((_, index) => index % 3 > 1) });
  return drafts.length;
}

async function release({ admin, query, idle }) {
  for (const stack of ["all", "ouo"]) await admin.act("prepareRelease", { stack });
  await idle();

  for (const draft of await query(`SELECT id, digest FROM "Publication" WHERE "versionId" IS NULL`)) {
    await admin.act("signOff", draft);
    await admin.act("publish", draft);
  }
  return (await query(`SELECT FROM "ReleaseEntry"`)).length;
}

export const STAGES = {
  "Bulk approval": { unit: "version", run: approveVersions },
  Stacking: { unit: "slot", run: stack },
  Publishing: { unit: "draft", run: publish },
  "Both releases": { unit: "entry", run: release },
};
