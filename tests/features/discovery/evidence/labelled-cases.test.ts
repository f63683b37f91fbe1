import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { decodeText } from "@/lib/base/decode-text";
import { parseFolderName } from "@/lib/core/names/folder-name";
import { readChangeNote } from "@/lib/features/discovery/evidence/change-note";
import { readReadme } from "@/lib/features/discovery/evidence/readme";
import { describeWith, shared } from "@/tests/support/outside";

const casesOf = (file) => JSON.parse(readFileSync(shared("gld/cases", file), "utf8")).cases;
const bytesOf = ({ text, bytesBase64 }) => (bytesBase64 ? Buffer.from(bytesBase64, "base64") : Buffer.from(text));

describeWith(["shared"], "model-labelled cases", () => {
  test.each(casesOf("classification.json"))("README $id", ({ input, expected }) => {
    const { text, reading } = readReadme("Doc/ReadMe.txt", bytesOf(input));
    expect(text).toBe(input.text);
    expect(reading).toMatchObject(expected);
  });

  test.each(casesOf("version-notes.json"))("program $id", ({ input, expected }) => {
    const { warnings, ...entry } = readChangeNote(
      decodeText(bytesOf(input)),
      parseFolderName(input.versionFolder).identity,
    );
    expect({ ...entry, warnings: warnings.map(({ code }) => code) }).toEqual(expected);
  });
});
