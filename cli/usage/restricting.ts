import { Option, type Command } from "commander";
import type { Reasoned } from "@/cli/restricting";
import { scopes, type Scope } from "@/lib/features/restriction/rules";
import { A_VERSION, as, declare, reason, using } from "./declare";

const restricting = () => import("@/cli/restricting");

export function declareRestricting(program: Command): void {
  declare(program, "restrict", {
    summary: "make a survey, a series or a country Confidential",
    about:
      'Make every version of a survey count as Confidential, and purge its rows from the Official Use stack and its history. A series or a country also covers later surveys. It lists what must then be withdrawn. "approve" with a reason makes a version Official Use again.',
    examples: [`${A_VERSION} --scope country \\\n    --reason "The agreement has ended" --as Ana`],
    failsIf: "the version is unknown, or the purge is not verified",
  })
    .argument("<version>", 'a name from "versions"')
    .addOption(new Option("--scope <scope>", "what to restrict").choices(scopes).default("survey"))
    .option("--stop", "end that restriction for future versions; existing versions stay restricted")
    .addOption(reason())
    .addOption(as())
    .action((name: string, options: Reasoned & { scope: Scope; stop?: true }) =>
      using(program, restricting, ({ restrictSurvey, stopRestricting }, session) =>
        (options.stop ? stopRestricting : restrictSurvey)(session, name, options.scope, options),
      ),
    );

  declare(program, "withhold", {
    summary: "keep a survey out of both stacks and the catalog",
    about:
      "Take every version of a survey out of both stacks, purge it from the Official Use stack's history, and prevent new drafts of it. It lists what must then be withdrawn.",
    examples: [`${A_VERSION} --reason "Wrong weights" --as Ana`],
    failsIf: "the version is unknown, the survey is already in that state, or the purge is not verified",
  })
    .argument("<version>", 'a name from "versions"')
    .option("--stop", "stop withholding it")
    .addOption(reason())
    .addOption(as())
    .action((name: string, options: Reasoned & { stop?: true }) =>
      using(program, restricting, ({ withholdSurvey }, session) =>
        withholdSurvey(session, name, options.stop ?? false, options),
      ),
    );

  declare(program, "withdraw", {
    summary: "take a study out of the catalog",
    about: 'Delete a study that "publish" has sent, with its files and variables, and then check that it is gone.',
    examples: ['GLD_HARMONIZED_OUO_V3 --reason "Restricted" --as Ben'],
    failsIf: "it was not sent, or it may still be in the catalog",
  })
    .argument("<target>", 'a name from "versions", or a release such as GLD_HARMONIZED_OUO_V3')
    .addOption(reason())
    .addOption(as())
    .action((target: string, options: Reasoned) =>
      using(program, restricting, ({ withdrawStudy }, session) => withdrawStudy(session, target, options)),
    );
}
