import { createHash } from "node:crypto";

export const sha256 = (content: string | Uint8Array): string => createHash("sha256").update(content).digest("hex");

/** The SHA-256 of a value's JSON. Key order counts, so digest values that the code built, not ones read from jsonb. */
export const digestOf = (value: unknown): string => sha256(JSON.stringify(value));
