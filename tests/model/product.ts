import type { Trouble } from "./histories";
import type { Scope, Study } from "./model";
import type { Classification, Shelf, Survey } from "./shelf";

/** A version's name, or a stack for its release. */
export type Target = string;
export const RELEASES = ["ouo", "all"];

export type Interruption = Omit<Trouble, "event"> & { event: "failure" | (() => Promise<void>) };

/** Revisions are written `<version>@<bytes>`, once for each time that a table has their rows. */
export type Sight = {
  all: string[];
  officialUse: string[];
  /** In any file of the Official Use stack: its head, its history and its exports. */
  underOfficialUse: string[];
  isPurgeInInbox: boolean;
  studies: (Study & { isInInbox: boolean })[];
};

/** What a history is played against. An act leaves its jobs waiting, and throws if it is refused. */
export interface Product {
  /** Called at the moment that a study goes live. */
  onSent: (study: Study) => void;

  shelve(shelf: Shelf): void;
  /** Reads and ingests the library. If that is cut off, it does so again. */
  sync(failure?: Interruption): Promise<void>;

  approve(version: string, as: Classification): Promise<void>;
  /** Asks for every version, and gives the names of those that were approved. */
  approveClean(): Promise<string[]>;
  restrict(scope: Scope, of: Survey): Promise<void>;
  endRestriction(scope: Scope, of: Survey): Promise<void>;
  withhold(survey: Survey): Promise<void>;
  stopWithholding(survey: Survey): Promise<void>;
  stack(survey: Survey, how: "as proposed" | "by picking it"): Promise<void>;
  override(slot: string, versions: string[]): Promise<void>;

  // These may be refused: the model judges only what goes out.
  draft(target: Target): Promise<void>;
  signOff(target: Target): Promise<void>;
  /** What has been signed, by the product's own account. */
  signed(): Promise<Target[]>;
  publish(target: Target): Promise<void>;
  withdraw(idno: string): Promise<void>;

  backUp(): Promise<void>;
  restore(database: "readable" | "lost", lake: "kept" | "rolled back"): Promise<void>;
  confirmRestore(): Promise<void>;

  /** Runs waiting jobs until the interruption has come, and says whether it did. */
  interruptJobs(interruption: Interruption): Promise<boolean>;
  /** Runs every job, and again those that were cut off. */
  finishJobs(): Promise<void>;

  look(): Promise<Sight>;
  /** Whatever else it can check of itself, at the end. */
  audit?(): Promise<void>;
}
