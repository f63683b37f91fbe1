import { basename } from "node:path";
import type { StackFit } from "@/lib/adapters/lake/lake";
import { surveySchema } from "@/lib/adapters/lake/survey/survey-schema";
import type { Warning } from "@/lib/base/errors";
import { dictionary } from "@/lib/core/dictionary/dictionary";
import { StataFile } from "@/lib/formats/stata/stata-file";
import { Caster } from "./caster";

/** What ingesting a Stata file would find, with no row written anywhere. */
export const measureFile = (
  path: string,
  keys: { country: string; year: number },
): Promise<{ fit: StackFit; warnings: Warning[] }> =>
  StataFile.read(path, basename(path), (source) => {
    const { definition, warnings } = surveySchema(source);
    const caster = new Caster(definition.fields, keys, dictionary);
    for (const group of source.rowGroups())
      caster.cast(new Map(group.map((column, i) => [definition.fields[i]!.name, { column }])));
    return { fit: caster.findings().fit, warnings: [...source.warnings(), ...warnings] };
  });
