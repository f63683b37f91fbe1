import { prepareDrafts, publish, signOff } from "@/lib/commands/publications";
import { refusal } from "@/lib/errors/curator-error";
import type { Publication } from "@/lib/generated/prisma/client";
import { requireVersion } from "@/lib/versions/find-version";
import type { Session } from "./session";
import { print, tell } from "./terminal";

async function versionOf({ db }: Session, target: string): Promise<{ id: string; name: string }> {
  if (/^(all|ouo)$/i.test(target)) {
    throw refusal("NO_RELEASES", "GLD Curator does not make releases of the stacks.", "Name a version instead.");
  }
  return (await requireVersion(db, target)).version;
}

/** The open publication, or else the one that the catalog shows. */
async function latest(session: Session, target: string): Promise<Publication> {
  const { id, name } = await versionOf(session, target);
  const publication = await session.db.publication.findFirst({
    where: { versionId: id, destination: session.destination.id, OR: [{ open: true }, { status: "PUBLISHED" }] },
    orderBy: { id: "desc" },
  });
  if (publication) return publication;
  throw refusal("NO_DRAFT", `${name} has no draft.`, `Run "gld-curator preview ${name}", and have it signed off.`);
}

export async function preview(session: Session, target: string): Promise<void> {
  const { id, name } = await versionOf(session, target);
  await session.act("Command line", prepareDrafts, { versionIds: [id] });
  const { record, digest, problem, status, classification } = await latest(session, target);
  if (record === null || digest === null)
    throw refusal("BLOCKED", `The draft of ${name} is blocked.`, problem ?? "Try again.");

  process.stdout.write(record);
  tell(
    `${status === "PUBLISHED" ? session.destination.doneWord : "Draft"}, ${classification}, digest ${digest.slice(0, 12)}.`,
  );
}

export async function signDraft(session: Session, target: string, as: string): Promise<void> {
  const { id, digest, idno, classification } = await latest(session, target);
  const { result } = await session.act(as, signOff, { id, digest: digest ?? "" });
  print(`${idno} is signed off by ${result.signedBy} as ${classification}, digest ${digest?.slice(0, 12)}.`);
}

export async function publishSigned(session: Session, target: string, as: string): Promise<void> {
  const { id, digest } = await latest(session, target);
  await session.act(as, publish, { id, digest: digest ?? "" });

  const { status, idno, location, problem, lapse } = await session.db.publication.findUniqueOrThrow({ where: { id } });
  if (status !== "PUBLISHED")
    throw refusal("NOT_CONFIRMED", `${idno} is not confirmed in the catalog.`, problem ?? lapse ?? "");
  print(`${session.destination.doneWord} ${idno} at ${location}`);
}
