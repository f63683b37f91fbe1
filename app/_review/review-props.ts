import type { VersionReview } from "@/lib/application/version-review";
import type { Tx } from "@/lib/core/db/client";
import type { Actor } from "@/lib/core/roles";

/** What each part of a version's page is given. */
export type ReviewProps = { db: Tx; review: VersionReview; actor: Actor };
