import { refusal, type CuratorError } from "@/lib/base/errors";

export const STUDY_NOT_OURS = "STUDY_NOT_OURS";

export const notOurs = (...studies: { idno: string; location: string }[]): CuratorError =>
  refusal(
    STUDY_NOT_OURS,
    studies
      .map(
        ({ idno, location }) =>
          `The catalog already has a study ${idno} that GLD Curator did not send, at ${location}. It was left as it is.`,
      )
      .join(" "),
    "If the predecessor made it, an admin can take it over. Otherwise an approver can allow it to be overwritten.",
  );
