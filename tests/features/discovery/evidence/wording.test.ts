import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { sha256 } from "@/lib/base/digest";
import { readReadme } from "@/lib/features/discovery/evidence/readme";
import { describeWordingChange } from "@/lib/features/discovery/evidence/wording";

const saved = (bytes, path = "ReadMe.txt") => ({
  path,
  sha256: sha256(bytes),
  ...readReadme(path, Buffer.from(bytes)),
});
const word = fc.constantFrom("Classification:", "données", "not", "public", "año", "2024", "agreement.", "ended");
const words = fc.array(word, { minLength: 1, maxLength: 20 });
const gaps = fc.infiniteStream(fc.constantFrom(" ", "  ", "\t", "\r\n", "\n\n", "\u00A0"));
const encoding = fc.constantFrom("utf-8", "utf-16le", "utf-16be");
const form = fc.constantFrom("NFC", "NFD");

test("the same words are the same wording, however they are spaced and saved", () => {
  fc.assert(
    fc.property(words, gaps, encoding, form, (list, gap, name, normal) => {
      const text = list.map((one) => one + gap.next().value).join("");
      const again = saved(iconv.encode(text.normalize(normal), name, { addBOM: true }));
      expect(describeWordingChange([saved(`\uFEFF${list.join(" ")}`)], [again])).toBeNull();
    }),
    { seed: 14 },
  );
});

test("any word that is added or taken away is a change, and is named", () => {
  fc.assert(
    fc.property(words, fc.nat(), (list, at) => {
      const [shorter, longer] = [list, list.toSpliced(at % (list.length + 1), 0, "terminated")];
      const [before, after] = [shorter, longer].map((one) => [saved(`\uFEFF${one.join(" ")}`)]);
      expect(describeWordingChange(before, after)).toBe('Someone added "terminated".');
      expect(describeWordingChange(after, before)).toBe('Someone removed "terminated".');
    }),
    { seed: 14 },
  );
});

test("a README that is not text counts by its bytes", () => {
  const pdf = (content) => [saved(`%PDF-1.4 ${content}`, "Doc/ReadMe.pdf")];
  expect(describeWordingChange(pdf("a b"), pdf("a b"))).toBeNull();
  expect(describeWordingChange(pdf("a b"), pdf("a  b"))).toContain("added");
  expect(describeWordingChange([], pdf("a b"))).toContain("ReadMe.pdf, which has no text that can be shown");
});
