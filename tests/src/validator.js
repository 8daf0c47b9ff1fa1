// Reads a JSON list of GLB files from standard input, and prints a list of the errors of each.

const fs = require("fs");

const NOT_INSTALLED = 3;
const SHOWN_FOR_EACH_FILE = 5;

try {
  require.resolve("gltf-validator");
} catch {
  process.exit(NOT_INSTALLED);
}
const validator = require("gltf-validator");

async function errors(file) {
  const bytes = new Uint8Array(fs.readFileSync(file));
  const { issues, info } = await validator.validateBytes(bytes, { format: "glb", maxIssues: 0 });
  const found = issues.messages
    .filter((issue) => issue.severity === 0)
    .map((issue) => `${issue.code} at ${issue.pointer ?? issue.offset}: ${issue.message}`);
  const required = (info?.extensionsRequired ?? []).map((name) => `it requires ${name}`);
  return [...required, ...found].slice(0, SHOWN_FOR_EACH_FILE);
}

async function main() {
  const results = [];
  for (const file of JSON.parse(fs.readFileSync(0, "utf8"))) {
    results.push(await errors(file));
  }
  console.log(JSON.stringify(results));
}

main();
