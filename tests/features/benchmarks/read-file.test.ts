import fc from "fast-check";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { readBenchmarkFile } from "@/lib/features/benchmarks/read-file";

const read = (content) => readBenchmarkFile("file.csv", Buffer.from(content));
const HEADER = "country,year,indicator,value";
const LONG = `${HEADER}\nKEN,2019,SP.POP.TOTL,51202827\nKEN,2019,SL.UEM.TOTL.ZS,5.014\n`;
const WIDE = [
  '\uFEFF"Data Source","World Development Indicators",\r\n\r\n"Last Updated Date","2025-10-07",\r\n',
  '"Country Name","Country Code","Indicator Name","Indicator Code","2018","2019",',
  '"Africa Eastern and Southern","AFE","Population, total","SP.POP.TOTL","1","2",',
  '"Kenya","KEN","Population, total","SP.POP.TOTL","","51202827",',
  '"Kenya","KEN","Unemployment, total","SL.UEM.TOTL.ZS","","5.014",',
].join("\r\n");
const zipOf = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));

test.for(
  Object.entries({
    plain: LONG,
    "the World Bank's CSV": WIDE,
    "the World Bank's zip": zipOf({ "Metadata_Country_API.csv": "a,b", "API.csv": WIDE, "__MACOSX/._API.csv": "\0" }),
    "Excel in Spanish":
      "Country;Year;Indicator;Value\r\nKEN;2019;SP.POP.TOTL;51.202.827\r\nKEN;2019;SL.UEM.TOTL.ZS;5,014\r\n;;;",
    "Excel's Unicode text": Buffer.from(`\uFEFF${LONG.replaceAll(",", "\t")}`, "utf16le"),
    "thousands and percent signs": LONG.replace("51202827", '"51,202,827"').replace("5.014", "5.014%"),
    pandas:
      ",value,indicator,year,country\n0,51202827.0,SP.POP.TOTL,2019.0,ken\n1,5.014,SL.UEM.TOTL.ZS,2019.0,KEN\n2,NaN,SP.POP.TOTL,2018.0,KEN",
    DataBank:
      "Country Name,Country Code,Series Name,Series Code,2018 [YR2018],2019 [YR2019]\nKenya,KEN,P,SP.POP.TOTL,..,51202827\nKenya,KEN,U,SL.UEM.TOTL.ZS,..,5.014\n,,,,,\nLast Updated: 10/07/2025,,,,,",
    "two files joined": LONG + LONG,
  }),
)("%s gives the same figures", async ([, content]) => {
  expect((await read(content)).values).toEqual([
    { country: "KEN", year: 2019, series: "SP.POP.TOTL", value: 51202827 },
    { country: "KEN", year: 2019, series: "SL.UEM.TOTL.ZS", value: 5.014 },
  ]);
});

test("any values come back, with either decimal sign", async () => {
  const shares = fc.array(fc.integer({ min: 0, max: 100_000 }), { minLength: 1, maxLength: 20 });
  const property = fc.asyncProperty(
    shares,
    fc.constantFrom(",.", ";,", "\t,"),
    async (thousandths, [between, point]) => {
      const values = thousandths.map((value) => value / 1000);
      const rows = values.map((value, index) => ["KEN", 1990 + index, "industry", String(value).replace(".", point)]);
      const text = [HEADER.split(","), ...rows].map((row) => row.join(between)).join("\n");
      expect((await read(text)).values.map(({ value }) => value)).toEqual(values);
    },
  );
  await fc.assert(property, { seed: 17, numRuns: 25 });
});

test("prices are kept, and unknown indicators are named", async () => {
  const { values, skipped } = await read(`${HEADER}\nKOS,2019,FP.CPI.TOTL,189.9\nKEN,2019,NY.GDP.PCAP.CN,1`);
  expect([values, skipped]).toEqual([
    [{ country: "XKX", year: 2019, series: "FP.CPI.TOTL", value: 189.9 }],
    ["NY.GDP.PCAP.CN"],
  ]);
});

test.for([
  ["", /no row of headings/],
  [HEADER, /no figure/],
  [`${LONG}Kenya,2019,SP.POP.TOTL,5`, /row 4: "Kenya" is not a country's code/],
  [`${LONG}KEN,2019Q1,SP.POP.TOTL,5`, /row 4: "2019Q1" is not a year/],
  [`${LONG}KEN,2018,SP.POP.TOTL,many`, /row 4: "many" cannot be/],
  [`${LONG}KEN,2018,SL.UEM.TOTL.ZS,501`, /row 4: "501" cannot be/],
  [`${LONG}KEN,2018,participation,0.65`, /row 4: "0.65" cannot be/],
  [`${LONG}KEN,2018,SL.UEM.TOTL.ZS,5,014`, /row 4 has more cells/],
  [`${LONG}KEN,2019,SP.POP.TOTL,5`, /row 4: an earlier row gives another value/],
  [WIDE.slice(0, -4), /quotation mark/],
  [zipOf({ "xl/workbook.xml": "" }), /is a workbook/],
  [zipOf({ "API.csv": WIDE }).subarray(0, 90), /damaged/],
  [Buffer.alloc(8_000_001), /larger than 8.0 MB/],
])("a file that cannot be trusted is refused with its cause: %#", async ([content, cause]) => {
  await expect(read(content)).rejects.toThrow(cause);
});
