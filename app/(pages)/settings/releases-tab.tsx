import type { ReactNode } from "react";
import type { Visit } from "@/app/_server/visit";
import { IfRole } from "@/app/_ui/if-role";
import { Actions, Facts, Note } from "@/app/_ui/layout";
import { formatBytes, listed } from "@/lib/base/format";
import { readSetting } from "@/lib/core/db/settings";
import { formatNames } from "@/lib/core/release-formats";
import { ChangePartSize } from "./change-part-size";

export async function ReleasesTab({ db, actor }: Visit): Promise<ReactNode> {
  const { maxBytes } = await readSetting(db, "release-parts");
  return (
    <>
      <Note>
        A release is a zipped {listed(formatNames)} file for each country, or several where one would be too large. The
        catalog takes each file in one request, so keep the limit under the upload limit of its server.
      </Note>
      <Facts facts={[["Largest part", formatBytes(maxBytes)]]} />
      <Actions>
        <IfRole actor={actor} role="admin">
          <ChangePartSize megabytes={maxBytes / 1_000_000} />
        </IfRole>
      </Actions>
    </>
  );
}
