import "./build.js";

// npm runs scripts in the project's folder, but a path on the command line is meant from where the person stands.
process.chdir(process.env.INIT_CWD ?? ".");
process.argv.splice(2, 0, "serve", "--log-to-file");
await import("../dist/cli.js");
