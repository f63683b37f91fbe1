import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readChangeNote } from "@/lib/evidence/change-note";
import { readReadme } from "@/lib/evidence/readme";
import { parseFolderName } from "@/lib/names/folder-name";
import { decodeText } from "@/lib/text/decode-text";
import { describeWith, shared } from "../support/outside";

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
