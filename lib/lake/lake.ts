import type { Warning } from "@/lib/errors/warning";

export type StackName = "all" | "ouo";

/** A slot's partition keys. */
export type SlotKeys = { country: string; year: number; quarter: string | null };

/** One data file at one hash, with the identity that its folder gives it. */
export type RevisionIdentity = SlotKeys & {
  /** `<version>@<sha256>`: the value of `gld_revision` in the stacks, and the id of the revision's commit. */
  label: string;
  table: string;
  /** Upper case. */
  survey: string;
};

/** A revision together with the Delta version of its survey table that holds it. */
export type PinnedRevision = RevisionIdentity & { tableVersion: number };

export type Variable = { name: string; type: string; label: string | null };

/** Values of one column that the stack cannot hold exactly, and so would hold as NULL. */
export type CastLoss = { column: string; stackType: string; values: number };

/** How a revision fits the stack's dictionary. Counts and names only. */
export type StackFit = {
  dictionaryDigest: string;
  losses: CastLoss[];
  unknownColumns: string[];
  /** Rows whose own `countrycode` or `year` is filled and differs from the folder's. */
  rowsOfOtherCountry: number;
  rowsOfOtherYear: number;
};

export type LoadedRevision = {
  tableVersion: number;
  rows: number;
  variables: Variable[];
  /** Null when the file has no such variable or leaves it empty. */
  harmonization: "GLD" | "GLD-Light" | null;
  /** Whether any `hhid` is filled. */
  householdLevel: boolean;
  fit: StackFit;
  /** About the file itself: lettered missing codes, renamed variables, text that was not UTF-8. */
  warnings: Warning[];
};

export type StackedRevision = SlotKeys & {
  label: string;
  rows: number;
  dictionaryDigest: string;
  /** The version of the stack that brought these rows in. */
  tableVersion: number;
};

/**
 * Where survey tables and stacks live. Every method can be killed at any point and called again.
 * The caller holds the lease on the table that it writes.
 */
export interface Lake {
  /**
   * Makes the file the next version of its survey table, in one commit, or adopts the commit that already holds it.
   * `beforeCommit` runs once the file is fully read; if it throws, the table is untouched.
   */
  loadRevision(
    revision: RevisionIdentity,
    source: { localPath: string; displayName: string; beforeCommit(): Promise<void> },
  ): Promise<LoadedRevision>;

  /** Commits the pinned revision back to the head of its table, unless it is there already. */
  restoreHead(revision: PinnedRevision): Promise<void>;

  /** Reads the pinned revision from its table and measures it against today's dictionary. */
  measureFit(revision: PinnedRevision): Promise<StackFit>;

  /** What the stack's own log says that it holds now. Creates the empty table on first use. */
  stackContents(stack: StackName): Promise<StackedRevision[]>;

  /**
   * One commit leaves the slot holding exactly these revisions; with nothing to change there is no commit.
   * Taking rows out never waits for a conversion. `beforeCommit` is as above.
   */
  replaceSlot(
    stack: StackName,
    slot: SlotKeys,
    revisions: readonly PinnedRevision[],
    beforeCommit?: () => Promise<void>,
  ): Promise<StackedRevision[]>;

  /**
   * Unlinks every file under the stack, of any table version or of none, that is not of an allowed revision, then
   * looks again and throws if one is left. Refuses while the head still holds such a revision. Returns the count.
   */
  purge(stack: StackName, allowedLabels: ReadonlySet<string>): Promise<number>;

  close(): Promise<void>;
}
