/** The result of trying one thing on a connection. A failed one names the permission or setting that is missing. */
export type Finding = { check: string; ok: boolean; detail: string };
