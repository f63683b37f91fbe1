import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { storedReadmes } from "@/lib/core/db/stored";
import { combineReadings, readClassification } from "@/lib/features/discovery/evidence/classification";
import { readReadme } from "@/lib/features/discovery/evidence/readme";

// The expected values in this file are model-labelled.
const OFFICIAL = "Official Use";
const CONFIDENTIAL = "Confidential";
const form = (value, code, notes = "") =>
  `Classification: ${value}\r\nClassification_code: ${code}\r\n\r\nData access: other\r\n\r\nAdditional Information:\r\n${notes}`;
const marked = (text) => readClassification(text).marks.map(({ start, end, role }) => [role, text.slice(start, end)]);

describe("a form", () => {
  test.each([
    ["Classification:\tofficial use.", OFFICIAL, "field"],
    ["- **Classification:** Official Use Only (OUO)", OFFICIAL, "field"],
    ["Classification：“OFFICIAL_USE”", OFFICIAL, "field"],
    ["Classification – [ OFFICIAL USE ]", OFFICIAL, "field"],
    ["Classification: OFFICIAL_USE\nFor questions, write to us.", OFFICIAL, "field"],
    ["Classification: OFFICIAL_USE\rClassification code: OUO\r", OFFICIAL, "field"],
    ["Classification: OFFICIAL_USE\rClassification code: CONF\r", null, "conflict"],
    ["Classification: OFFICIAL_USE\nClassification: CONFIDENTIAL| OFFICIAL_USE", null, "conflict"],
    ["Classification: CONFIDENTIAL (see the agreement)", CONFIDENTIAL, "field"],
    [form("CONFIDENTIAL| OFFICIAL_USE", "CONF"), CONFIDENTIAL, "field"],
    ["Classification: OFFICIAL_USE or CONFIDENTIAL", null, "unfilled"],
    ["Classification_code: OUO", null, "unfilled"],
    [form("OFFICIAL_USE", "CONFF"), null, "unrecognised"],
    ["Classification: OFFICIAL_USE?", null, "unrecognised"],
    ["Classification: OFFICIAL_USE (CONF)", null, "unrecognised"],
    ["Classification: NOT OFFICIAL_USE", null, "unrecognised"],
    ["Classification: UNOFFICIAL USE", null, "unrecognised"],
    ["Classification: [ ] OFFICIAL_USE", null, "unrecognised"],
    ["Classification: ~~OFFICIAL_USE~~", null, "unrecognised"],
    ["Classification: OFFICIAL_USE 否", null, "unrecognised"],
    ["Classification: OFFICIAL_USE\n  once the ministry agrees", null, "unrecognised"],
    ["Classification: OFFICIAL_USE\n(to be confirmed)", null, "unrecognised"],
    ["Proposed\nclassification: OFFICIAL_USE", null, "unrecognised"],
    ["> Classification: OFFICIAL_USE", null, "unrecognised"],
  ])("%j is %s (%s)", (text, classification, basis) => {
    expect(readClassification(text)).toMatchObject({ classification, basis });
  });

  test.each([
    "Do not share outside the World Bank.",
    "Access is restricted to World Bank staff.",
    "The microdata are not publicly available.",
    "Confidential identifiers were removed.",
    "The files contain no confidential information.",
    "Previous classification: CONFIDENTIAL, lifted in 2024.",
    "No approval is needed.",
    "Permission is not required.",
    "The sample is restricted to three provinces.",
  ])("Official Use stands beside the note %j", (notes) => {
    expect(readClassification(form("OFFICIAL_USE", "OUO", notes))).toMatchObject({ classification: OFFICIAL });
  });

  test.each([
    "Update: the data are now confidential.",
    "New classification: CONFIDENTIAL",
    "Reclassified as STRICTLY_CONFIDENTIAL.",
    "The ministry withdrew its permission in May.",
    "Pending written approval from the producer.",
    "Do not share outside the Bank's poverty team.",
    "Use was restricted by the ministry in May.",
    "For the jobs team only.",
  ])("Official Use conflicts with the note %j", (notes) => {
    expect(readClassification(form("OFFICIAL_USE", "OUO", notes))).toMatchObject({
      classification: null,
      basis: "conflict",
    });
  });
});

describe("prose", () => {
  const open = [
    "Taken from the statistics office's site, where it is publicly available.",
    "The data were downloaded from the INEGI website in March 2021 and are freely available.",
    "Source: Ghana Statistical Service\r\nPublicly available at https://example.org/lfs.",
    "Received from the Ministry of Labour on 2020-05-04. It can be shared with all Bank staff.",
    "THE MICRODATA ARE IN THE PUBLIC DOMAIN",
    "For official use only.",
    "Anyone may download the data. Please cite the source.",
  ];

  test.each(open)("%j is Official Use", (text) => {
    expect(readClassification(text)).toMatchObject({ classification: OFFICIAL, basis: "prose" });
  });

  const takenBack = {
    negated: [
      "The data are hardly publicly available.",
      "It is false that the files are in the public domain.",
      "None of the data are freely available.",
      "Non-publicly available data.",
      "Publicly available: no",
      "Publicly available?",
      "[ ] Publicly available",
    ],
    conditioned: [
      "The data can be shared freely if the director agrees.",
      "Publicly available after registration and a fee.",
      "I think the data are publicly available.",
      "The data should be publicly available.",
      "The data may be publicly available.",
    ],
    dated: [
      "The data were publicly available.",
      "The data will be publicly available in 2031.",
      "Source: INE Previously Publicly Available",
      "Publicly available from March.",
      "Publicly available on 2031-01-01.",
      "The data are free to use through December.",
    ],
    narrowed: [
      "The data can be shared freely within our group.",
      "The data are freely available to Thai nationals.",
      "A 10% sample is publicly available.",
      "The anonymized data are publicly available.",
      "Some files are publicly available.",
      "For internal use only.",
    ],
    "about something else": [
      "The report is publicly available.",
      "See the questionnaire. It is publicly available.",
      "The 2015 round is in the public domain.",
      "Downloaded from the website, which is publicly available.",
      "Source: Questionnaire, publicly available.",
      "Publicly available at https://example.org/summary.pdf",
      "Other surveys can be shared freely.",
    ],
  };

  test.each(Object.entries(takenBack).flatMap(([how, texts]) => texts.map((text) => [how, text])))(
    "a permission that is %s is not Official Use: %j",
    (_, text) => {
      expect(readClassification(text).classification).toBeNull();
    },
  );

  test.each([
    "STRICTLY CONFIDENTIAL",
    "Please don’t forward these files.",
    "Not for\r\nredistribution.",
    "Shared under an NDA.",
    "Use requires the prior written permission of the director.",
    "Only the poverty team may open these files.",
    "Downloaded from the Restricted Portal. Publicly available.",
  ])("%j is Confidential", (text) => {
    expect(readClassification(text)).toMatchObject({ classification: CONFIDENTIAL, basis: "prose" });
  });

  test("one unknown word anywhere is enough to withhold Official Use", () => {
    const word = fc.constantFrom("seldom", "allegedly", "nicht", "jamais", "不", "ex", "tomorrow", "partly", "(?)");
    fc.assert(
      fc.property(fc.constantFrom(...open), word, fc.nat(), (text, extra, at) => {
        const words = text.split(" ");
        const changed = words.toSpliced(at % (words.length + 1), 0, extra).join(" ");
        expect(readClassification(changed).classification).not.toBe(OFFICIAL);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe("marks", () => {
  test("show the phrase that decided and the phrase against it", () => {
    expect(marked("📄 The report is freely\r\navailable; the data are confidential.")).toEqual([
      ["contrary", "freely\r\navailable"],
      ["deciding", "confidential"],
    ]);
    expect(marked(form("OFFICIAL_USE", "CONF| OUO", "Obtained under licence."))).toEqual([
      ["deciding", "Classification: OFFICIAL_USE"],
      ["contrary", "licence"],
    ]);
  });

  test("are sorted, apart and inside any text", () => {
    const piece = fc.constantFrom(
      ...["Classification:", "Classification_code:", "OFFICIAL_USE", "CONF", "|", "\n", "\r\n", ". ", "İ", "😀"],
      ...["not", "confidential", "publicly available", "can be shared freely", "needs approval", "for official use"],
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 20, size: "max" }), (pieces) => {
        const text = pieces.join(" ");
        const edges = [0, ...readClassification(text).marks.flatMap(({ start, end }) => [start, end]), text.length];
        expect(edges).toEqual(edges.toSorted((a, b) => a - b));
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe("several READMEs", () => {
  const readings = {
    official: readClassification(form("OFFICIAL_USE", "OUO")),
    confidential: readClassification(form("CONFIDENTIAL", "CONF")),
    blank: readClassification(form("CONFIDENTIAL| OFFICIAL_USE", "CONF| OUO")),
    "blank with a warning": readClassification(form("", "", "Do not circulate.")),
    misspelt: readClassification(form("CONFIDENTAL", "")),
    conflicting: readClassification(form("OFFICIAL_USE", "CONF")),
    "open prose": readClassification("The data are publicly available."),
    "narrowed prose": readClassification("The data are freely available to our group."),
    "restrictive prose": readClassification("Each user needs approval."),
    "doubtful prose": readClassification("The data are not public."),
    "unknown prose": readClassification("Keep these between the two of us."),
    silent: readClassification("Unzip the files before running the program."),
    Word: readReadme("ReadMe.docx", Buffer.from("PK")).reading,
  };

  test.each([
    [[], null, "missing"],
    [["official", "official"], OFFICIAL, "field"],
    [["official", "open prose"], OFFICIAL, "field"],
    [["official", "silent", "blank"], OFFICIAL, "field"],
    [["open prose", "silent"], OFFICIAL, "prose"],
    [["official", "confidential"], null, "conflict"],
    [["official", "restrictive prose"], null, "conflict"],
    [["official", "doubtful prose"], null, "conflict"],
    [["official", "narrowed prose"], null, "conflict"],
    [["official", "unknown prose"], null, "conflict"],
    [["official", "misspelt"], null, "conflict"],
    [["official", "blank with a warning"], null, "conflict"],
    [["official", "conflicting"], null, "conflict"],
    [["official", "Word"], null, "unrecognised"],
    [["confidential", "open prose"], null, "conflict"],
    [["confidential", "Word", "doubtful prose"], CONFIDENTIAL, "field"],
    [["restrictive prose", "blank"], CONFIDENTIAL, "prose"],
    [["blank", "silent"], null, "unfilled"],
  ])("%j come to %s (%s), in either order", (names, classification, basis) => {
    const some = names.map((name) => readings[name]);
    expect(combineReadings(some)).toEqual({ classification, basis, rule: expect.any(String) });
    expect(combineReadings(some.toReversed())).toEqual(combineReadings(some));
  });

  test("a stored README counts the same whatever its rule says, with or without the field that marks it unread", () => {
    const beside = (text, reading) => {
      const [stored] = storedReadmes.parse([
        { path: "ReadMe", sha256: "", text, reading: { ...reading, rule: "Other words." } },
      ]);
      return combineReadings([readings.official, stored.reading]);
    };
    for (const field of [{}, { isUnread: undefined }]) {
      expect(beside("Unzip the files.", { ...readings.silent, ...field })).toMatchObject({ classification: OFFICIAL });
      expect(beside("", { ...readings.Word, ...field })).toMatchObject({ classification: null, basis: "unrecognised" });
    }
    // The texts of a version's READMEs past the fiftieth are not stored.
    expect(beside("", readings.silent)).toMatchObject({ classification: OFFICIAL });
  });

  test.each(Object.entries(readings))("one that is %s speaks for itself", (_, one) => {
    expect({ ...combineReadings([one]), marks: one.marks, isUnread: one.isUnread }).toEqual(one);
  });
});
