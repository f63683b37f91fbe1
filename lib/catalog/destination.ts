/** Where publications go. State is kept for each destination, so a rehearsal never counts for production. */
export type Destination = {
  id: string;
  name: string;
  /** What pages call a study that has been confirmed there. */
  doneWord: string;
};

export const DEPOSIT_FOLDER: Destination = { id: "deposit", name: "Deposit folder", doneWord: "Deposited" };
