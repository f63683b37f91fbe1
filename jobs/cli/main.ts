#!/usr/bin/env node
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { CuratorError, explain, hasErrorCode } from "@/lib/errors/curator-error";
import { redact } from "@/lib/log/redact";
import { redoStages, type RedoStage } from "@/lib/rules/redo-stages";
import { roles, type Role } from "@/lib/rules/roles";
import type { Classification } from "@/lib/text/classification";
import { DEFAULT_PORT } from "./address";
import type { Place, Session } from "./session";
import { tell } from "./terminal";

// Each command loads its own code, so that `convert` and `--help` never pay for the database's.
const review = () => import("./review");
const stacking = () => import("./stacking");
const metadata = () => import("./metadata");
const publishing = () => import("./publishing");
const takeover = () => import("./takeover");
const upkeep = () => import("./upkeep");

async function using<Module>(
  load: () => Promise<Module>,
  work: (module: Module, session: Session) => Promise<void>,
): Promise<void> {
  const [module, { inSession }] = await Promise.all([load(), import("./session")]);
  await inSession(program.opts<Place>(), (session) => work(module, session));
}

function port(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError("Give a number up to 65535.");
}

function filled(text: string): string {
  if (text.trim()) return text;
  throw new InvalidArgumentError("It cannot be empty.");
}

function classification(text: string): Classification {
  if (/^official[-_ ]use$/i.test(text)) return "Official Use";
  if (/^confidential$/i.test(text)) return "Confidential";
  throw new InvalidArgumentError("Give official-use or confidential.");
}

const as = (): Option =>
  new Option("--as <name>", "who is acting, for the audit trail").argParser(filled).makeOptionMandatory();
const TARGET = ["<target>", "a version folder's name, or all or ouo for a release of that stack"] as const;

const program = new Command("gld-curator")
  .description("Review, stack and publish the labour surveys of the Global Labor Database.")
  .option("--data <dir>", "where the database, the lake and the deposits are kept (GLD_DATA_DIR)", filled)
  .option(
    "--library <dir>",
    "the folder of surveys, or its SharePoint address; without one, a synthetic sample is used (GLD_LIBRARY)",
    filled,
  )
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Add --help to see how the command is called.")
  .exitOverride();

program
  .command("serve")
  .description("run the pages, the worker and the daily schedule, and print a sign-in link")
  .option("--port <n>", "the port, on 127.0.0.1 or GLD_LISTEN; 0 takes any free one", port, DEFAULT_PORT)
  .action(async (options: { port: number }) => (await import("./serve")).serve(program.opts<Place>(), options.port));

program
  .command("worker")
  .description("work a server's queue from a data folder of its own; needs PostgreSQL, Databricks and the Editor")
  .action(async () => (await import("./work")).work(program.opts<Place>()));

program
  .command("doctor")
  .description("try each connection, and say which permission or setting is missing; exits 1 if any fails")
  .option("--post-to-teams", "try the webhook too, by posting a test message to its channel")
  .action(async ({ postToTeams = false }: { postToTeams?: boolean }) =>
    (await import("./doctor")).doctor(program.opts<Place>(), postToTeams),
  );

program
  .command("login")
  .description("print a single-use sign-in link")
  .argument("<name>", "the person's name, as the audit trail will show it", filled)
  .addOption(new Option("--role <role>", "each role includes the ones before it").choices(roles).makeOptionMandatory())
  .option("--port <n>", "the server's port, if it is not running yet", port)
  .action((name: string, options: { role: Role; port?: number }) =>
    using(upkeep, ({ login }, session) => login(session, name, options.role, options.port)),
  );

program
  .command("sync")
  .description("run the daily job now, and finish any interrupted job; exits 1 if a file fails")
  .addOption(new Option("--redo <stage>", "do a stage again although the files have not changed").choices(redoStages))
  .argument("[version...]", "with --redo, only these versions")
  .action((names: string[], { redo }: { redo?: RedoStage }, command: Command) => {
    if (names.length > 0 && !redo) command.error("error: versions can be named only with --redo");
    return using(upkeep, ({ sync }, session) => sync(session, redo, names));
  });

program
  .command("convert")
  .description("write one Stata file as a Delta table, with no database")
  .argument("<file.dta>", "a Stata file of release 104 or later")
  .argument("<dir>", "the table's folder: new, empty, or made by convert")
  .action(async (file: string, dir: string) => (await import("./convert")).convert(file, dir));

program
  .command("versions")
  .description("list every version and where it stands")
  .option("--json", "one object a version")
  .action(({ json = false }: { json?: boolean }) =>
    using(review, ({ listVersions }, session) => listVersions(session, json)),
  );

program
  .command("profile")
  .description("print a version's headline rates, variables and quality checks")
  .argument("<version>", "a version folder's name")
  .option("--json", "one object, with rows, variables, checks and indicators")
  .action((name: string, { json = false }: { json?: boolean }) =>
    using(
      () => import("./profile"),
      ({ printProfile }, session) => printProfile(session, name, json),
    ),
  );

program
  .command("approve")
  .description("confirm or change the classification of versions")
  .argument("[version...]", "version folder names; all are approved, or none")
  .option("--clean", "every clean version, superseded ones too")
  .option(
    "--classification <value>",
    "official-use or confidential; with --clean, only versions that read so",
    classification,
  )
  .option("--reason <text>", "needed unless the version is clean and you confirm what its README reads")
  .addOption(as())
  .action(
    (
      names: string[],
      options: { clean?: true; classification?: Classification; reason?: string; as: string },
      command: Command,
    ) => {
      if (Boolean(options.clean) === names.length > 0) command.error("error: name versions, or give --clean");
      return using(review, ({ approveAllClean, approveNamed }, session) =>
        options.clean ? approveAllClean(session, options) : approveNamed(session, names, options),
      );
    },
  );

const slots = program
  .command("stacking")
  .description("list the slots, each with its decision and the rule's proposal")
  .option("--json", "one object a slot, with a reason for every candidate")
  .action(({ json = false }: { json?: boolean }) =>
    using(stacking, ({ listSlots }, session) => listSlots(session, json)),
  );

slots
  .command("approve")
  .description("approve proposals; naming an overridden slot lifts its override")
  .argument("[slot...]", "such as THA-2021-Q2 or KEN-2016")
  .option("--all", "every pending slot that is not contested")
  .addOption(as())
  .action((names: string[], options: { all?: true; as: string }, command: Command) => {
    if (Boolean(options.all) === names.length > 0) command.error("error: name slots, or give --all");
    return using(stacking, ({ approveAllSlots, approveNamedSlots }, session) =>
      options.all ? approveAllSlots(session, options.as) : approveNamedSlots(session, names, options.as),
    );
  });

slots
  .command("set")
  .description("override a slot until someone lifts the override")
  .argument("<slot>", "such as TZA-2014")
  .argument("[version...]", "approved versions, one a survey; none empties the slot")
  .requiredOption("--reason <text>", "why the rule is not followed", filled)
  .addOption(as())
  .action((slot: string, names: string[], options: { reason: string; as: string }) =>
    using(stacking, ({ setSlot }, session) => setSlot(session, slot, names, options)),
  );

const sheet = program.command("metadata").description("import or export the survey metadata workbook");

sheet
  .command("import")
  .description("save a workbook's rows at once; an empty cell clears, and rows and columns that it lacks stay")
  .argument("<file>", "an .xlsx or .csv file with country and survey columns")
  .addOption(as())
  .action((file: string, options: { as: string }) =>
    using(metadata, ({ importMetadata }, session) => importMetadata(session, file, options.as)),
  );

sheet
  .command("export")
  .description("write the survey metadata as a workbook, or print it")
  .argument("[file]", "the .xlsx file to write")
  .option("--json", "one object a row, by country and survey")
  .action((file: string | undefined, { json }: { json?: true }, command: Command) => {
    if (Boolean(json) === Boolean(file)) command.error("error: name a file, or give --json");
    if (file && !/\.xlsx$/i.test(file)) command.error("error: the file's name must end in .xlsx");
    return using(metadata, ({ exportMetadata }, session) => exportMetadata(session, file));
  });

program
  .command("preview")
  .description("prepare the draft and print its catalog record, exactly as it will be sent")
  .argument(...TARGET)
  .action((target: string) => using(publishing, ({ preview }, session) => preview(session, target)));

program
  .command("sign-off")
  .description("sign the draft last prepared: its record, files, access policy and destination")
  .argument(...TARGET)
  .option("--monthly", "have the monthly job send it")
  .addOption(as())
  .action((target: string, options: { as: string; monthly?: true }) =>
    using(publishing, ({ signDraft }, session) => signDraft(session, target, options)),
  );

program
  .command("publish")
  .description("send what is signed, and read it back from the catalog")
  .argument(...TARGET)
  .option("--overwrite <reason>", "after a refusal: replace the study of that idno that someone else made", filled)
  .addOption(as())
  .action((target: string, options: { as: string; overwrite?: string }) =>
    using(publishing, ({ publishSigned }, session) => publishSigned(session, target, options)),
  );

program
  .command("export")
  .description("rebuild a past release from its manifest, leaving out whatever has been restricted since")
  .argument("<release>", "such as GLD_HARMONIZED_OUO_V3, or ouo-v3")
  .argument("<dir>", "a new or empty folder")
  .action((name: string, dir: string) =>
    using(
      () => import("./export"),
      ({ exportTo }, session) => exportTo(session, name, dir),
    ),
  );

program
  .command("takeover")
  .description("adopt what the predecessor published, and list the classifications that read differently here")
  .argument("<file>", "a CSV export of its _ingestion_metadata")
  .addOption(as())
  .action((file: string, options: { as: string }) =>
    using(takeover, ({ takeOver }, session) => takeOver(session, file, options.as)),
  );

program
  .command("adopt-tables")
  .description("allow writing to tables in the lake that GLD Curator did not create")
  .argument("[table...]", "their names")
  .option("--all", "every such table")
  .addOption(as())
  .action((tables: string[], options: { all?: true; as: string }, command: Command) => {
    if (Boolean(options.all) === tables.length > 0) command.error("error: name tables, or give --all");
    return using(takeover, ({ adoptTables }, session) =>
      adoptTables(session, options.all ? "all" : tables, options.as),
    );
  });

program
  .command("verify")
  .description("check from the lake's own files that nothing has leaked and that every table matches the decisions")
  .action(() => using(upkeep, ({ verify }, session) => verify(session)));

// As in `gld-curator versions | head`.
process.stdout.on("error", (error) => {
  if (!hasErrorCode(error, "EPIPE")) throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    tell(error instanceof CuratorError ? explain(error) : redact(explain(error)));
    process.exitCode = hasErrorCode(error, "WRONG_CALL") ? 2 : 1;
  }
}
