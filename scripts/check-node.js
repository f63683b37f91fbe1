// Imported before anything that an older Node would stumble over.
const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`GLD Curator needs Node 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}
