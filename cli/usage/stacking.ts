import type { Command } from "commander";
import { A_VERSION, as, declare, filled, using } from "./declare";

const stacking = () => import("@/cli/stacking");

export function declareStacking(program: Command): void {
  const slots = declare(program, "stacking", {
    summary: "list, approve or override what is stacked",
    about:
      'List the slots. A slot is a country, year and quarter. Once "approve" has confirmed a version in it, a rule proposes the best version, and nothing is stacked until a person approves that or overrides it.',
    examples: ["", "approve --all --as Ana"],
    failsIf: "the data folder cannot be opened",
  })
    .option("--json", "in the list, one object per slot, with a reason for every candidate")
    .action(({ json = false }: { json?: boolean }) =>
      using(program, stacking, ({ listSlots }, session) => listSlots(session, json)),
    );

  declare(slots, "approve", {
    summary: "approve the rule's proposals",
    about:
      'Approve the proposals that "stacking" lists, and wait until both stacks hold them. Naming an overridden slot removes its override.',
    examples: ["--all --as Ana", "THA-2021-Q2 KEN-2016 --as Ana"],
    failsIf: "a named slot is unknown or has no proposal, or a stack cannot be written",
  })
    .argument("[slot...]", 'names from "stacking"')
    .option("--all", "instead of names: every pending slot, except those with two surveys or an override")
    .addOption(as())
    .action((names: string[], options: { all?: true; as: string }, command: Command) => {
      if (Boolean(options.all) === names.length > 0) command.error("error: name slots, or give --all");
      return using(program, stacking, ({ approveAllSlots, approveNamedSlots }, session) =>
        options.all ? approveAllSlots(session, options.as) : approveNamedSlots(session, names, options.as),
      );
    });

  declare(slots, "set", {
    summary: "override a slot",
    about:
      'Stack other versions than the rule proposes, or none. The override stays until "stacking approve" names the slot.',
    examples: [
      `THA-2021-Q2 ${A_VERSION} \\\n    --reason "The newer weights are doubtful" --as Ana`,
      'KEN-2016 --reason "Not comparable" --as Ana',
    ],
    failsIf: "a version is not approved or not of this slot, or a stack cannot be written",
  })
    .argument("<slot>", 'a name from "stacking"')
    .argument("[version...]", "approved versions, one per survey; with none, the slot is left empty")
    .requiredOption("--reason <text>", "why the rule is not followed; required", filled)
    .addOption(as())
    .action((slot: string, names: string[], options: { reason: string; as: string }) =>
      using(program, stacking, ({ setSlot }, session) => setSlot(session, slot, names, options)),
    );
}
