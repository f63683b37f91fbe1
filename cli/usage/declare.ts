import { Help, InvalidArgumentError, Option, type Command } from "commander";
import type { Place, Session } from "@/cli/session";

const HELP_WIDTH = 80;

export const A_VERSION = "THA_2021_LFS-Q2_V01_M_V02_A_GLD";

type Guide = {
  /** Its line in the list of commands. */
  summary: string;
  /** What it does, and what must come before it. */
  about: string;
  /** Each follows the command's name. */
  examples: string[];
  /** Completes "Exits 1 if". */
  failsIf: string;
};

/** Adds a command whose help is enough to use it. */
export function declare(parent: Command, name: string, { summary, about, examples, failsIf }: Guide): Command {
  const command = parent.command(name).summary(summary).description(about);
  const calls = examples.map((example) => `  ${callOf(command)} ${example}`.trimEnd());
  const exits = new Help().boxWrap(
    `Exits 1 if ${failsIf}. Exits 2 if the arguments are wrong, and otherwise 0.`,
    HELP_WIDTH,
  );
  return command.addHelpText("after", ["", "Examples:", ...calls, "", exits].join("\n"));
}

const callOf = (command: Command): string =>
  command.parent ? `${callOf(command.parent)} ${command.name()}` : command.name();

export const placeOf = (command: Command): Place => command.optsWithGlobals<Place>();

/** Loads a command's code only now, so that `convert` and `--help` never pay for the database's. */
export async function using<Module>(
  command: Command,
  load: () => Promise<Module>,
  work: (module: Module, session: Session) => Promise<void>,
): Promise<void> {
  const [module, { inSession }] = await Promise.all([load(), import("@/cli/session")]);
  await inSession(placeOf(command), (session) => work(module, session));
}

export function filled(text: string): string {
  if (text.trim()) return text;
  throw new InvalidArgumentError("It cannot be empty.");
}

export const reason = (): Option =>
  new Option("--reason <text>", "why, for the audit trail; required").argParser(filled).makeOptionMandatory();

export const as = (): Option =>
  new Option("--as <name>", "who is acting, for the audit trail; required, and refused with Entra ID")
    .argParser(filled)
    .makeOptionMandatory();
