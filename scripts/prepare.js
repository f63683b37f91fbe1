// npm runs this before it packs, after it installs in a clone, and in the temporary clone of an install from git.
const { _PACOTE_NO_PREPARE_: gitUrl, npm_config_global: isGlobal } = process.env;

// npm would link the command to that temporary clone, delete the clone, and report success.
if (gitUrl && isGlobal === "true") {
  console.error("npm cannot build a package while it installs it globally from git. Take two steps:");
  console.error(`  npm pack ${gitUrl}`);
  console.error("  npm install --global ./gld-curator-*.tgz");
  process.exit(1);
}
await import("./build.js");
