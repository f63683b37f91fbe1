import type { Tx } from "@/lib/db/client";
import type { Actor } from "@/lib/rules/roles";
import type { VersionReview } from "@/lib/views/version-review";

/** What each part of a version's page is given. */
export type ReviewProps = { db: Tx; review: VersionReview; actor: Actor };
