import { describe, expect, test } from "vitest";
import { decodeText } from "@/lib/base/decode-text";
import { parseFolderName } from "@/lib/core/names/folder-name";
import { readChangeNote } from "@/lib/features/discovery/evidence/change-note";
import { readReadme } from "@/lib/features/discovery/evidence/readme";
import { cases as readmes } from "@/tests/features/discovery/cases/classification.json";
import { cases as programs } from "@/tests/features/discovery/cases/version-notes.json";

const bytesOf = ({ text, bytesBase64 }) => (bytesBase64 ? Buffer.from(bytesBase64, "base64") : Buffer.from(text));

describe("model-labelled cases", () => {
  test.each(readmes)("README $id", ({ input, expected }) => {
    const { text, reading } = readReadme("Doc/ReadMe.txt", bytesOf(input));
    expect(text).toBe(input.text);
    expect(reading).toMatchObject(expected);
  });

  test.each(programs)("program $id", ({ input, expected }) => {
    const { warnings, ...entry } = readChangeNote(
      decodeText(bytesOf(input)),
      parseFolderName(input.versionFolder).identity,
    );
    expect({ ...entry, warnings: warnings.map(({ code }) => code) }).toEqual(expected);
  });
});
