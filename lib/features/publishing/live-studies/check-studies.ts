import { explain, hasErrorCode } from "@/lib/base/errors";
import { counted, formatNumber } from "@/lib/base/format";
import { leasedState } from "@/lib/core/db/adapter-state";
import { DEPOSIT_FOLDER } from "@/lib/core/settings/destination";
import type { Job, Outcome } from "@/lib/features/job";
import { checkStudy, checkWithdrawn } from "./check-study";
import { WATCHED } from "./save-check";
import { withdrawnStudies } from "./withdrawn-studies";

const MAX_UNREAD = 10;
/** The daily job checks, so each deposit is hashed once a week. */
const CHECKS_A_ROUND = 7;
const LAST_HASHED = "last hashed";

type Look = { idno: string; kind: "published" | "withdrawn"; isWrong(): Promise<boolean> };

const watchedStudies = ({ db, catalog }: Job, subject?: string): Promise<{ id: number; idno: string }[]> =>
  db.publication.findMany({
    where: { ...WATCHED, subject, destination: catalog.destination.id },
    select: { id: true, idno: true },
    orderBy: { id: "asc" },
  });

async function takeLooks(job: Job, looks: Look[]): Promise<Outcome> {
  const advance = job.step("Read the studies back", looks.length);
  const wrong = { published: 0, withdrawn: 0 };
  let unread = 0;
  for (const { idno, kind, isWrong } of looks) {
    try {
      if (await isWrong()) wrong[kind]++;
    } catch (error) {
      // One study must not hide the rest, but a catalog that is down is not asked for each of them.
      if (hasErrorCode(error, "LEASE_LOST") || ++unread > MAX_UNREAD || looks.length === 1) throw error;
      job.log("error", idno, explain(error));
    }
    advance();
  }
  const found = [
    wrong.published > 0 && `${formatNumber(wrong.published)} not as published`,
    wrong.withdrawn > 0 && `${formatNumber(wrong.withdrawn)} back in the catalog after being withdrawn`,
    unread > 0 && `${formatNumber(unread)} could not be read`,
  ];
  const withdrawn = looks.filter(({ kind }) => kind === "withdrawn").length;
  const studies = counted(looks.length - withdrawn, "study", "studies");
  const [also, allWell] =
    withdrawn > 0
      ? [` and ${formatNumber(withdrawn)} withdrawn`, "each is as published, or is gone"]
      : ["", "each is as published"];
  return {
    text: `${studies}${also}: ${found.filter(Boolean).join(", ") || allWell}.`,
    failures: unread + wrong.published + wrong.withdrawn,
  };
}

const lookAt = (job: Job, { id, idno }: { id: number; idno: string }, isFull: boolean): Look => ({
  idno,
  kind: "published",
  isWrong: () => checkStudy(job, id, isFull ? "full" : "quick"),
});

/** Compares one subject's study, in full, with what we published. */
export async function checkStudies(job: Job, subject: string): Promise<Outcome> {
  const looks = (await watchedStudies(job, subject)).map((study) => lookAt(job, study, true));
  return takeLooks(job, looks);
}

/** The share of `ids` whose turn comes after `last`. */
const nextInTurn = (ids: number[], last: number): number[] =>
  [...ids.filter((id) => id > last), ...ids.filter((id) => id <= last)].slice(
    0,
    Math.ceil(ids.length / CHECKS_A_ROUND),
  );

/** Reads back every live study, and looks for every withdrawn one. */
export async function checkEveryStudy(job: Job): Promise<Outcome> {
  const { db, catalog } = job;
  const state = leasedState(db, "check");
  const watched = await watchedStudies(job);
  // NADA lets nobody download the data, and counts each download of a document.
  const hashable = catalog.destination === DEPOSIT_FOLDER ? watched.map(({ id }) => id) : [];
  const due = nextInTurn(hashable, Number(await state.read(LAST_HASHED)));
  const outcome = await takeLooks(job, [
    ...watched.map((study) => lookAt(job, study, due.includes(study.id))),
    ...(await withdrawnStudies(db, catalog.destination.id)).map((study): Look => ({
      idno: study.idno,
      kind: "withdrawn",
      isWrong: () => checkWithdrawn(job, study),
    })),
  ]);
  if (due.length > 0) await state.write(LAST_HASHED, due.at(-1));
  return outcome;
}
