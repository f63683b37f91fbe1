import { expect, test } from "vitest";
import { commands } from "@/lib/application/registry";
import { COMMAND_ROLES } from "./expected-roles";

test("every command is in the table of roles, and asks for the role that the table gives", () => {
  expect(Object.fromEntries(Object.entries(commands).map(([name, { role }]) => [name, role]))).toEqual(COMMAND_ROLES);
});
