import { CommanderError } from "commander";
import { CuratorError, explain, hasErrorCode } from "@/lib/base/errors";
import { routeFetchThroughProxies } from "@/lib/base/proxy";
import { redact } from "@/lib/base/redact";
import { tell } from "./terminal";
import { createProgram } from "./usage/program";

// As in `gld-curator versions | head`.
process.stdout.on("error", (error) => {
  if (!hasErrorCode(error, "EPIPE")) throw error;
});

try {
  await routeFetchThroughProxies(process.env);
  await createProgram(process.argv.slice(2)).parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    tell(error instanceof CuratorError ? explain(error) : redact(explain(error)));
    process.exitCode = hasErrorCode(error, "WRONG_CALL") ? 2 : 1;
  }
}
