import { explain } from "./errors";

/** The result of trying one thing on a connection. A failed one names the permission or setting that is missing. */
export type Finding = { check: string; ok: boolean | "not checked"; detail: string };

/** `work` says what it found, and throws what is wrong. */
export const findingOf = (check: string, work: () => Promise<string>): Promise<Finding> =>
  work().then(
    (detail) => ({ check, ok: true, detail }),
    (error: unknown) => ({ check, ok: false, detail: explain(error) }),
  );
