"use client";

import { useState, type ReactNode } from "react";
import { CommandForm } from "@/app/_ui/command-form";
import { Note } from "@/app/_ui/layout";

type Props = {
  input: { versionId: string; revisionId: string };
  /** Null for a version with no profile, which has no report. */
  messageHref: string | null;
};

export function ReturnForm(props: Props): ReactNode {
  const [{ input, messageHref }] = useState(props);
  // Not by navigating, which would cancel the page's own refresh.
  const saveMessage = (): void => {
    if (messageHref) Object.assign(document.createElement("a"), { href: messageHref, download: "" }).click();
  };
  return (
    <CommandForm
      command="returnVersion"
      input={input}
      reason="required"
      reasonLabel="What should its authors fix?"
      confirm="Return it"
      done={messageHref ? "Returned. Open the downloaded message, add its authors and send it." : "Returned."}
      onDone={saveMessage}
    >
      <Note>
        It leaves the inbox. When its data file or its README changes, or a new version arrives, that comes back marked
        with what you asked. GLD Curator sends no e-mail.{" "}
        {messageHref ? "You get one to send, with your text and the report." : "Tell its authors yourself."}
      </Note>
    </CommandForm>
  );
}
