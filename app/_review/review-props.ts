import type { Tx } from "@/lib/core/db/client";
import type { Actor } from "@/lib/core/roles";
import type { VersionReview } from "@/lib/features/review/version-review";

/** What each part of a version's page is given. */
export type ReviewProps = { db: Tx; review: VersionReview; actor: Actor };
