import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Row } from "./warehouse";

/** The table property in which a statement that sets properties carries its id. It marks the table as ours. */
export const COMMIT_PROPERTY = "gld.commit";

export const commitIdOf = (name: string): string => `gld-commit-${name}`;
export const newCommitId = (): string => commitIdOf(randomUUID());

/** JSON within a text. */
export const jsonText = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z
    .string()
    .transform((text, context): unknown => {
      try {
        return JSON.parse(text);
      } catch {
        context.addIssue("is not JSON");
        return z.NEVER;
      }
    })
    .pipe(schema as z.ZodType<z.output<Schema>>);

const map = jsonText(z.record(z.string(), z.string().nullable())).nullable();

const historyRow = z.object({
  version: z.coerce.number().int(),
  operation: z.string().nullable(),
  operationParameters: map,
  operationMetrics: map,
});

export type Commit = {
  version: number;
  operation: string;
  parameters: Readonly<Record<string, string | null>>;
  rowsWritten: number;
};

export function commitOf(row: Row): Commit {
  const { version, operation, operationParameters, operationMetrics } = historyRow.parse(row);
  const rowsWritten = Number(operationMetrics?.numOutputRows ?? 0);
  return { version, operation: operation ?? "", parameters: operationParameters ?? {}, rowsWritten };
}

/** A warehouse cannot set a commit's `userMetadata`, so the id travels in its properties or in its predicate. */
export const carries = ({ parameters }: Commit, id: string): boolean =>
  Object.values(parameters).some((value) => value?.includes(id));

/** False for maintenance, which Databricks commits unasked, and for changes of comments and properties. */
export const changesRows = ({ operation }: Commit): boolean =>
  /^(WRITE|DELETE|UPDATE|MERGE|TRUNCATE|RESTORE|COPY INTO|CLONE|STREAMING|FSCK|CREATE|REPLACE|CONVERT|$)/.test(
    operation,
  );
