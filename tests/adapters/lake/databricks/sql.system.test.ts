import fc from "fast-check";
import { expect, test } from "vitest";
import { identifier, literal } from "@/lib/adapters/lake/databricks/sql";
import { describeWithSpark } from "@/tests/adapters/lake/contract-lakes";
import { startDatabricks } from "@/tests/stand-ins/databricks/workspace";
import { texts } from "./awkward-texts";

describeWithSpark("Quoting", () => {
  test("Spark reads back each text and each name as it was", async () => {
    const { sql } = await startDatabricks();
    const sample = fc.sample(texts, { seed: 2, numRuns: 300 });
    const named = sample.map((text, i) => [`${i}${text.replaceAll("${", "$")}`, text]);
    const [row] = await sql(`SELECT ${named.map(([name, text]) => `${literal(text)} AS ${identifier(name)}`)}`);
    expect(row).toEqual(Object.fromEntries(named));
  });
});
