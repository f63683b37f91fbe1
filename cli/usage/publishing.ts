import type { Command } from "commander";
import { A_VERSION, as, declare, filled, using } from "./declare";

const exporting = () => import("@/cli/export");
const publishing = () => import("@/cli/publishing");

const TARGET = [
  "<target>",
  'a name from "versions"; or ouo or all, for a release of the Official Use stack or of the All stack',
] as const;

export function declarePublishing(program: Command): void {
  declare(program, "preview", {
    summary: "prepare a draft, and print its catalog record",
    about:
      'Prepare the draft of a version after "approve", or of a release after "stacking approve", and print its catalog record exactly as it will be sent. Standard error lists each file and who can get it, and any variables outside the dictionary. Nothing is sent. "sign-off" comes next.',
    examples: [A_VERSION, "ouo --as Ana > record.json"],
    failsIf: "the version is not approved, the stack has nothing new to release, or a check blocks the draft",
  })
    .argument(...TARGET)
    .option(
      "--as <name>",
      "who is drafting; with GLD_SECOND_PERSON on, they cannot sign the release off, and without a name a release is only read",
      filled,
    )
    .action((target: string, options: { as?: string }) =>
      using(program, publishing, ({ preview }, session) => preview(session, target, options.as)),
    );

  declare(program, "sign-off", {
    summary: "sign the draft last prepared",
    about:
      'Sign the draft that "preview" last prepared: its record, files, access policy and destination. It lists each file and who can get it, and any variables outside the dictionary. If any of those changes, the sign-off is no longer valid. With GLD_SECOND_PERSON on, whoever approved the version or drafted the release cannot sign. "publish" comes next.',
    examples: [`${A_VERSION} --as Ben`, "ouo --monthly --as Ben"],
    failsIf: "there is no finished draft, or this person may not sign it",
  })
    .argument(...TARGET)
    .option("--monthly", "let the monthly job publish it")
    .addOption(as())
    .action((target: string, options: { as: string; monthly?: true }) =>
      using(program, publishing, ({ signDraft }, session) => signDraft(session, target, options)),
    );

  declare(program, "publish", {
    summary: "send what is signed to the catalog",
    about:
      'Send what "sign-off" has signed, and check that the catalog shows it. It goes to the Microdata Library if GLD_EDITOR_URL is set, and otherwise to "catalog" in the data folder. It is safe to run again.',
    examples: [`${A_VERSION} --as Ana`, "ouo --as Ana"],
    failsIf: "it is not signed off, or the catalog does not show it as it was signed",
  })
    .argument(...TARGET)
    .option("--overwrite <reason>", "after a refusal: replace the study of that idno that someone else made", filled)
    .addOption(as())
    .action((target: string, options: { as: string; overwrite?: string }) =>
      using(program, publishing, ({ publishSigned }, session) => publishSigned(session, target, options)),
    );

  declare(program, "accept-deposit-folder", {
    summary: "accept that some deposits are permanently lost",
    about:
      "Nothing is deposited or withdrawn while the deposit folder is missing, or has been replaced by a folder that lacks some of its studies. If those studies no longer exist anywhere, this accepts the folder as it is now, or makes a new one. The lost studies then appear in the inbox, to be drafted again or withdrawn.",
    examples: ['--reason "The disk was destroyed" --as Ana'],
    failsIf:
      "GLD_EDITOR_URL is set, or the check that follows the acceptance finds that a deposit is missing or changed",
  })
    .requiredOption("--reason <text>", "what happened to the deposits; required", filled)
    .addOption(as())
    .action((options: { as: string; reason: string }) =>
      using(program, publishing, ({ acceptFolder }, session) => acceptFolder(session, options)),
    );

  declare(program, "export", {
    summary: "rebuild a past release into a folder",
    about:
      'Rebuild the files of a release that "publish" has sent, from its manifest. Whatever has been restricted since is left out, and listed.',
    examples: ["GLD_HARMONIZED_OUO_V3 release-3", "all-v1 release-1"],
    failsIf: "no such release was sent from here, or the folder is not empty",
  })
    .argument("<release>", "such as GLD_HARMONIZED_OUO_V3, or ouo-v3")
    .argument("<dir>", "a new or empty folder")
    .action((name: string, dir: string) =>
      using(program, exporting, ({ exportTo }, session) => exportTo(session, name, dir)),
    );
}
