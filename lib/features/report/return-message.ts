import { renderReport, type Report } from "./report";

const BOUNDARY = "=_part";

/** In base64, so that nothing that a person typed can pass for a header or a boundary. */
const part = (headers: string[], text: string): string[] => [
  `--${BOUNDARY}`,
  ...headers,
  "Content-Transfer-Encoding: base64",
  "",
  ...(Buffer.from(text)
    .toString("base64")
    .match(/.{1,76}/g) ?? []),
];

/** An unsent e-mail to a version's authors, with its report attached. A program names no author, so it has no address. */
export function returnMessage(report: Report, { by, reason }: { by: string; reason: string }): string {
  const name = report.name.replace(/[^\w.-]/g, "_");
  const paragraphs = [
    "Hello,",
    `I have returned ${report.name} for a correction:`,
    reason,
    ...(report.problems.length > 0 ? [["The checks found:", ...report.problems].join("\n- ")] : []),
    'The attached report has the whole review. "gld-curator check FILE.dta" makes the same one for your corrected file.',
    `Thank you,\n${by}\n`,
  ];
  return [
    // Outlook opens a message with this header as a draft.
    "X-Unsent: 1",
    `Subject: Correction needed in ${name}`,
    "MIME-Version: 1.0",
    `Content-Type: multipart/mixed; boundary="${BOUNDARY}"`,
    "",
    ...part(["Content-Type: text/plain; charset=utf-8"], paragraphs.join("\n\n").replace(/\r?\n/g, "\r\n")),
    ...part(
      ["Content-Type: text/html; charset=utf-8", `Content-Disposition: attachment; filename="${name}.html"`],
      renderReport(report),
    ),
    `--${BOUNDARY}--`,
    "",
  ].join("\r\n");
}
