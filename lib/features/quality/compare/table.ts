import { setImmediate } from "node:timers/promises";
import type { SurveyFiles, SurveyVariable } from "@/lib/adapters/lake/lake";
import { readRowGroups } from "@/lib/formats/parquet/read-parquet";
import type { StataColumn } from "@/lib/formats/stata/column";
import type { StataFile } from "@/lib/formats/stata/stata-file";

/** The rows of one file, which can be read again and again, always in the same order. */
export type Table = {
  rows: number;
  variables: readonly SurveyVariable[];
  /** Gives these variables a row group at a time. A group is valid only until the next is asked for. */
  read(variables: readonly SurveyVariable[]): AsyncIterable<StataColumn[]> | Iterable<StataColumn[]>;
};

export function stataTable(file: StataFile): Table {
  const variables = file.variables.map(({ name, type, valueLabels }) => ({
    name,
    column: name,
    type,
    valueLabels: valueLabels ?? {},
  }));
  const places = new Map<SurveyVariable, number>(variables.map((variable, place) => [variable, place]));
  return { rows: file.rows, variables, read: (chosen) => file.rowGroups(chosen.map((one) => places.get(one)!)) };
}

export const lakeTable = ({ rows, variables, paths }: SurveyFiles): Table => ({
  rows,
  variables,
  async *read(chosen) {
    for (const path of paths) {
      for await (const { readCoded } of readRowGroups(path)) {
        yield await Promise.all(chosen.map(({ column, type }) => readCoded(column, type)));
        // Snappy's native buffers are freed only when the event loop turns.
        await setImmediate();
      }
    }
  },
});
