import type { Column } from "./column";

const DIGITS = /^\d{1,4}$/;
const SECTION = /^[A-Z]$/i;

/** How detailed a variable's ISCO or ISIC codes are. Anything that is not a code is ignored, which also bounds it. */
export class CodeDepth {
  private readonly codes = new Map<string, number>();
  private sections = 0;
  private isText = true;

  get hasSections(): boolean {
    return this.sections > 0;
  }

  add(column: Column): void {
    this.isText = column.stored.type === "string";
    const rowsByEntry = column.rowsByEntry();
    for (const [entry, text] of column.texts.entries()) {
      const [code, rows] = [text.trim(), rowsByEntry[entry]!];
      if (DIGITS.test(code)) this.codes.set(code, (this.codes.get(code) ?? 0) + rows);
      else if (SECTION.test(code)) this.sections += rows;
    }
  }

  /** Shorter codes are padded to four digits with zeros, so it is the zeros that tell, not the length. */
  depth(): number | null {
    // A number has lost its leading zeros, which the longest code shows.
    const width = this.isText ? 0 : Math.max(0, ...[...this.codes.keys()].map(({ length }) => length));
    const padded = [...this.codes].map(([code, rows]) => ({ code: code.padStart(width, "0").padEnd(4, "0"), rows }));
    const endingIn = (zeros: string): number =>
      padded.reduce((sum, { code, rows }) => (code.endsWith(zeros) ? sum + rows : sum), 0);

    const total = endingIn("");
    if (this.sections >= total) return this.hasSections ? 1 : null;
    if (endingIn("000") / total >= 0.8) return 1;
    if (endingIn("00") / total >= 0.8) return 2;
    return endingIn("0") / total >= 0.75 ? 3 : 4;
  }
}
