import type { ReactNode } from "react";
import { CommandDialog } from "@/app/_ui/command-form";
import { IfRole } from "@/app/_ui/if-role";
import { Note, Section } from "@/app/_ui/layout";
import { formatTime } from "@/lib/base/format";
import { listComments } from "@/lib/features/operations/audit-trail";
import type { ReviewProps } from "./review-props";

export async function Comments({ db, review: { version }, actor }: ReviewProps): Promise<ReactNode> {
  const comments = await listComments(db, version.name);
  return (
    <Section title="Comments">
      {comments.map(({ id, actor: author, at, type, reason }) => (
        <div key={id} className="text-sm">
          <span className="font-semibold">{author}</span>{" "}
          <span className="text-muted">
            {type === "version.returned" && "returned it, "}
            {formatTime(at)}
          </span>
          <p className="whitespace-pre-wrap wrap-anywhere">{reason}</p>
        </div>
      ))}
      <div className="flex items-center gap-3">
        <IfRole actor={actor} role="analyst">
          <CommandDialog
            opener={{ label: "Add a comment", shortcut: "c" }}
            title={`Comment on ${version.name}`}
            command="comment"
            input={{ versionId: version.id }}
            reason="required"
            reasonLabel="Comment"
            confirm="Add the comment"
            done="The comment is added."
          />
        </IfRole>
        {comments.length === 0 && <Note>None yet.</Note>}
      </div>
    </Section>
  );
}
