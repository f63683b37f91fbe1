import { expect, test } from "vitest";
import { decodeText } from "@/lib/base/decode-text";

test.each([1, 2])("a UTF-8 file that was read to a limit, %i bytes short of a whole letter, stays UTF-8", (short) => {
  const bytes = Buffer.from("* Date: 2025-03-01 - แก้ไขน้ำหนัก").subarray(0, -short);
  expect(decodeText(bytes)).toContain("แก้ไขน้ำหนั");
});
