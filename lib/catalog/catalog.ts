import type { Destination } from "./destination";

export type StudyFile = { fileName: string; title: string; type: string; author: string; size: number; sha256: string };

export type Study = {
  idno: string;
  /** The exact text of the catalog record. */
  record: string;
  classification: string;
  accessPolicy: string;
  /** What the signer signed. */
  digest: string;
  files: StudyFile[];
};

/** A study as the catalog itself shows it, with hashes taken from what it holds. */
export type LiveStudy = {
  location: string;
  record: string;
  accessPolicy: string;
  files: { fileName: string; sha256: string }[];
};

/** Every method can be killed at any point and called again. */
export interface Catalog {
  destination: Destination;
  /** Hands over a study, whose files are in `filesDir`, and makes it live if `beforeLive` does not throw. */
  publish(study: Study, filesDir: string, beforeLive: () => Promise<void>): Promise<void>;
  /** Cheap enough to ask of every study each day. */
  holds(idno: string): Promise<boolean>;
  readBack(idno: string): Promise<LiveStudy | null>;
  /** Removes the study with all its files. */
  withdraw(idno: string): Promise<void>;
}
