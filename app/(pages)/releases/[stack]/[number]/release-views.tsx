import type { ReactNode } from "react";
import { ColumnChanges, SlotChanges, summaryOf } from "@/app/(pages)/releases/manifest-changes";
import type { Visit } from "@/app/_server/visit";
import { Dialog } from "@/app/_ui/dialog";
import { SelectFilter } from "@/app/_ui/filters";
import { Note, Section } from "@/app/_ui/layout";
import { DownloadLink, VersionLink } from "@/app/_ui/link";
import { PlainTable } from "@/app/_ui/plain-table";
import { capitalized, counted, formatNumber } from "@/lib/base/format";
import { parseReleaseName, releaseName } from "@/lib/core/names/release-name";
import { hasRole } from "@/lib/core/roles";
import { compareReleases, listComparable, type ReleaseDetail } from "@/lib/features/publishing/releases/list-releases";
import { rowsOf } from "@/lib/features/publishing/releases/manifest";
import { NoteForm } from "./note-form";

const UNPINNED = <Note>The manifest appears here once the draft is prepared.</Note>;

type ChangesProps = { release: ReleaseDetail; against: string; visit: Visit };

export async function ChangesView({ release, against, visit: { db, actor } }: ChangesProps): Promise<ReactNode> {
  const { id, statement, note, previous, publication } = release;
  if (statement === null) return UNPINNED;
  const others = await listComparable(db, release);
  const chosen = others.includes(against) ? parseReleaseName(against) : null;
  const difference = await compareReleases(db, release, chosen ?? previous);
  const digest = publication.stage === "draft" && hasRole(actor, "analyst") && publication.digest;
  const byDefault = previous ? releaseName(previous) : "an empty stack";

  return (
    <>
      {!publication.isAdopted && (
        <Section
          title="Version statement"
          aside={
            digest && (
              <Dialog
                opener={{ label: note ? "Edit the note" : "Add a note", small: true }}
                title={`The note of ${publication.name}`}
              >
                <NoteForm id={id} digest={digest} note={note ?? ""} />
              </Dialog>
            )
          }
        >
          <p className="wrap-anywhere">{statement}</p>
          {note && <p className="whitespace-pre-line wrap-anywhere">{note}</p>}
        </Section>
      )}
      <Section
        title="What differs"
        aside={
          others.length > 0 && (
            <SelectFilter
              name="against"
              label="Compare with"
              any={`Compared with ${byDefault}`}
              options={others.filter((name) => name !== byDefault).map((name) => [name, `Compared with ${name}`])}
              wide
            />
          )
        }
      >
        {difference && (
          <>
            <Note>{capitalized(summaryOf(difference))}.</Note>
            <SlotChanges slots={difference.slots} />
            <ColumnChanges columns={difference.columns} />
          </>
        )}
      </Section>
    </>
  );
}

export function ManifestView({ release }: { release: ReleaseDetail }): ReactNode {
  const { id, entries, statement, dictionaryDigest, publication } = release;
  if (statement === null) return UNPINNED;
  return (
    <>
      <div className="flex items-center justify-between gap-4">
        <Note>
          {publication.isAdopted
            ? "Unverified. It was added by a takeover or a restore, so its files and its approvers are not known."
            : `${counted(rowsOf(entries), "row")}, under dictionary ${dictionaryDigest?.slice(0, 12)}.`}
        </Note>
        <DownloadLink href={`/publications/${id}/manifest`}>Download CSV</DownloadLink>
      </div>
      <PlainTable
        label="Manifest"
        columns={[
          "Slot",
          { title: "Version and SHA-256", className: "w-1/2" },
          { title: "Approver", className: "wrap-anywhere" },
          { title: "Rows", number: true },
        ]}
        rows={entries.map(({ slot, version, sha256, approver, rows, surveyId }) => [
          <span key="slot" className="font-mono whitespace-nowrap">
            {slot}
          </span>,
          <>
            {surveyId ? <VersionLink name={version} /> : version}
            <span className="block font-mono text-xs text-muted">{sha256?.slice(0, 12)}</span>
          </>,
          approver,
          rows !== null && formatNumber(rows),
        ])}
      />
    </>
  );
}
