import { InvalidArgumentError, Option, type Command } from "commander";
import { DEFAULT_PORT } from "@/jobs/runner/address";
import { roles, type Role } from "@/lib/core/roles";
import { declare, filled, placeOf, using } from "./declare";

const upkeep = () => import("@/cli/upkeep");

function port(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError("Give a number up to 65535.");
}

export function declareServing(program: Command): void {
  declare(program, "serve", {
    summary: "run the pages, the worker and the schedules",
    about:
      "Run the pages, the worker and the schedules until Ctrl-C. It starts the daily job, and prints an admin's sign-in link. The first start makes the data folder.",
    examples: ["", "--library /mnt/gld --port 8080"],
    failsIf: "a setting is wrong, the port is in use, or another server is using the data folder",
  })
    .option("--port <n>", "the port, on 127.0.0.1 or GLD_LISTEN; 0 takes any free one", port, DEFAULT_PORT)
    .option("--log-to-file", "write the JSON log to serve.log in the data folder, as is always done on a terminal")
    .action(async ({ port, logToFile = process.stderr.isTTY }: { port: number; logToFile?: boolean }) =>
      (await import("@/cli/serve")).serve(placeOf(program), port, logToFile),
    );

  declare(program, "login", {
    summary: "print a sign-in link for someone",
    about:
      'Print a sign-in link that works once, while "serve" is running. A viewer reads; an analyst approves, stacks, drafts and publishes; an approver signs off and withdraws; an admin changes settings.',
    examples: ['"Ana Silva" --role analyst'],
    failsIf: "people sign in with Entra ID",
  })
    .argument("<name>", "the person's name, as the audit trail will show it", filled)
    .addOption(
      new Option("--role <role>", "required; each includes the ones before it").choices(roles).makeOptionMandatory(),
    )
    .option("--port <n>", `the port in the link (default: the running server's, or ${DEFAULT_PORT})`, port)
    .action((name: string, options: { role: Role; port?: number }) =>
      using(program, upkeep, ({ login }, session) => login(session, name, options.role, options.port)),
    );

  declare(program, "worker", {
    summary: "run an additional worker for a server",
    about:
      "Take jobs from a server's queue until Ctrl-C. It needs that server's library and settings, which must include DATABASE_URL, DATABRICKS_HOST and GLD_EDITOR_URL, and a data folder of its own.",
    examples: ["--data /var/lib/gld-worker"],
    failsIf: "the settings are not the server's, or the data folder is in use",
  }).action(async () => (await import("@/cli/work")).work(placeOf(program)));

  declare(program, "doctor", {
    summary: "try each connection, and say what is missing",
    about:
      "Try the database, the library, the lake, the catalog, sign-in, Teams and GitHub, and name each setting or permission that is missing. Run it with the server's environment.",
    examples: ["", "--post-to-teams"],
    failsIf: "any check fails",
  })
    .option("--post-to-teams", "try the webhook too, by posting a test message to its channel")
    .action(async ({ postToTeams = false }: { postToTeams?: boolean }) =>
      (await import("@/cli/doctor")).doctor(placeOf(program), postToTeams),
    );
}
