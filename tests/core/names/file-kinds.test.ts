import { expect, test } from "vitest";
import { isClutter, isReadme } from "@/lib/core/names/file-kinds";

test.each([
  ["Doc/Where is this data from - ReadMe.txt", true],
  ["Doc/Where is this data from – ReadMe (1).txt.txt", true],
  ["Doc/Where is this data from.docx", true],
  ["Doc/where_is_this_data_from.txt", true],
  ["Doc/Where%20is%20this%20data%20from.txt", true],
  ["Doc/WhereIsTheDataFrom.pdf", true],
  ["README", true],
  ["Doc/READ_ME_FIRST.md", true],
  ["Doc/LFSreadme2019.TXT", true],
  ["Doc/readmefirst.txt", true],
  ...[
    "LÉEME.txt",
    "Leeme_ENOE.txt",
    "LEAME.pdf",
    "Leer.txt",
    "De dónde vienen estos datos.txt",
    "LISEZ-MOI.txt",
    "lisezmoi.md",
    "À lire.docx",
    "D'où viennent ces données.txt",
    "LEIA-ME.txt",
    "LeiaMe.txt",
    "De onde vêm os dados.txt",
    "BENİOKU.txt",
    "Baca saya.txt",
    "ПРОЧТИ_МЕНЯ.txt",
    "Прочитай.txt",
    "اقرأني.txt",
    "อ่านก่อน.txt",
    "自述文件.txt",
  ].map((name) => [`Doc/${name}`, true]),
  ["Doc/Cómo leer el cuestionario.pdf", false],
  ["Doc/Problème de salaire.pdf", false],
  ["Doc/~$ere is this data from - ReadMe.docx", false],
  ["Doc/.~lock.ReadMe.odt#", false],
  ["Doc/._ReadMe.txt", false],
  ["Doc/ReadMe.txt:Zone.Identifier", false],
  ["Doc/Spread measures.pdf", false],
  ["ReadMe/report.pdf", false],
])("%s is a README: %s", (path, expected) => {
  expect(isReadme(path)).toBe(expected);
});

test("Word's working copy of a document is never published", () => {
  expect(["Doc/~WRL0001.tmp", "Doc/persons.tmp"].map(isClutter)).toEqual([true, false]);
});
