import { expect, test } from "vitest";
import { createProgram } from "@/cli/usage/program";

const withChildren = (command) => [command, ...command.commands.flatMap(withChildren)];

/** The calls that a command's help shows, as a shell would split them. */
function examplesOf(command) {
  let help = "";
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  const lines = help.replaceAll("\\\n", "").match(/(?<=^ {2}gld-curator )[^>\n]+/gm) ?? [];
  return lines.map((line) => line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', "")));
}

test.for(withChildren(createProgram([])).map((command) => [command.name(), command]))(
  "the help of %s has examples, and each is a call that is accepted",
  async ([, command]) => {
    const examples = examplesOf(command);
    expect(examples).not.toEqual([]);
    for (const args of examples) {
      const program = createProgram(args).hook("preAction", () => Promise.reject(new Error("Accepted")));
      await expect(program.parseAsync(args, { from: "user" }), args.join(" ")).rejects.toThrow("Accepted");
    }
  },
);
