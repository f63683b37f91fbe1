import { z } from "zod";
import { CuratorError } from "@/lib/base/errors";

export type Environment = Record<string, string | undefined>;

/** Reads variables that belong together. An empty one is unset, and the error names each that is missing or wrong. */
export function readGroup<Schema extends z.ZodType>(env: Environment, schema: Schema): z.output<Schema> {
  const set = Object.fromEntries(Object.entries(env).filter(([, value]) => value));
  const parsed = schema.safeParse(set, { error: ({ input }) => (input === undefined ? "is not set" : undefined) });
  if (parsed.success) return parsed.data;
  throw new CuratorError("BAD_SETTINGS", {
    message: parsed.error.issues.map((issue) => `${issue.path.join(".")} ${issue.message}.`.trim()).join(" "),
    nextStep: "Correct the setting and start again.",
  });
}

/** Null when none of the schema's variables is set. A half-set group is an error. */
export const readOptionalGroup = <Schema extends z.ZodObject>(
  env: Environment,
  schema: Schema,
): z.output<Schema> | null => (Object.keys(schema.shape).some((name) => env[name]) ? readGroup(env, schema) : null);

/** A key or a token is sent there, so plain HTTP is allowed only on this machine. */
export const secureAddress = z
  .string()
  .refine(
    (text) => URL.canParse(text) && /^(https:|http:\/\/(127\.0\.0\.1|localhost|\[::1\])(:\d+)?(\/|$))/i.test(text),
    "must be a web address that starts with https://",
  );

export const secureOrigin = secureAddress
  .pipe(z.string().regex(/^https?:\/\/[^/?#@]+\/?$/i, "must have no path, as in https://host.example.org"))
  .transform((text) => new URL(text).origin);
