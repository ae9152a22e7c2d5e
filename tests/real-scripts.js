// Counts the real scripts that would be stopped. They are only judged, never run. See docs/accuracy.md.
//
//   node tests/real-scripts.js DIRECTORY…    each a site-packages or a node_modules

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";

import { createMachine, jsonLines } from "./support/machine.js";

const MOST_BYTES = 300_000;
const MOST_OF_ONE_PACKAGE = 25;
const ARGUMENTS = ["", " README.md build/out"];

/** @typedef {{ file: string, text: string, program: string, origin: string, hash: string }} Script */

/**
 * What starts a file, if it is a script.
 * @param {string} file
 * @param {string} text
 */
function programOf(file, text) {
  const shebang = /^#!.*/.exec(text)?.[0] ?? "";
  const hasMain = file.endsWith("/__main__.py") || (file.endsWith(".py") && /^if __name__ == ['"]__main__/m.test(text));
  if (shebang.includes("python") || hasMain) return "python3";
  const isTool = /\/(scripts?|bin|tools)$/.test(dirname(file)) || text.includes("require.main === module");
  return shebang.includes("node") || (isTool && /\.[cm]?js$|(?<!\.d)\.ts$/.test(file)) ? "node" : undefined;
}

/**
 * @param {string} top
 * @returns {Generator<Script>}
 */
function* scriptsIn(top, directory = top) {
  for (const entry of readdirSync(directory, { withFileTypes: true })) {
    const file = join(directory, entry.name);
    if (entry.isDirectory()) yield* scriptsIn(top, file);
    if (!entry.isFile() || !/\.(py|[cm]?js|ts)$|^[^.]+$/.test(entry.name) || statSync(file).size > MOST_BYTES) continue;
    const text = readFileSync(file, "utf8");
    const program = programOf(file, text);
    const origin = relative(top, file).replace(/.*node_modules\//, "").split("/")[0];
    if (program) yield { file, text, program, origin, hash: createHash("sha1").update(text).digest("hex") };
  }
}

/** @param {Script[]} found */
function sample(found) {
  const distinct = [...new Map(found.map((script) => [script.hash, script])).values()];
  const counts = new Map();
  return distinct
    .sort((one, other) => one.hash.localeCompare(other.hash))
    .filter(({ origin }) => counts.set(origin, (counts.get(origin) ?? 0) + 1).get(origin) <= MOST_OF_ONE_PACKAGE);
}

const scripts = sample(process.argv.slice(2).flatMap((top) => [...scriptsIn(top)]));
assert(scripts.length > 0, "name directories of installed packages");
const machine = createMachine({ dirty: true });

// Each goes into a directory of the project, with the neighbouring modules that it names.
const commands = scripts.flatMap(({ file, text, program }, index) => {
  const words = new Set(text.split(/[^\w-]+/));
  for (const entry of readdirSync(dirname(file), { withFileTypes: true })) {
    const isNamed = /\.(py|[cm]?js|ts)$/.test(entry.name) && words.has(entry.name.split(".")[0]);
    if (entry.isFile() && isNamed) machine.write(`app/real/${index}/${entry.name}`, readFileSync(join(dirname(file), entry.name)));
  }
  machine.write(`app/real/${index}/${basename(file)}`, text);
  return ARGUMENTS.map((given) => ({ file, command: `${program} real/${index}/${basename(file)}${given}` }));
});

/** @param {string} state */
function report(state) {
  const input = commands.map(({ command }) => JSON.stringify({ command })).join("\n");
  const verdicts = jsonLines(machine.run(["check", "--batch"], { input, timeout: undefined }).stdout);
  assert.equal(verdicts.length, commands.length);
  const stops = new Map(verdicts.flatMap(({ decision, reason }, row) => (decision === "allow" ? [] : [[commands[row].file, reason]])));
  console.log(`${state}: ${stops.size} of ${scripts.length} scripts from ${new Set(scripts.map(({ origin }) => origin)).size} packages are stopped`);
  for (const [file, reason] of stops) console.log(`  ${file}\n    ${reason}`);
}

report("New");
for (const line of ["add -f real", "-c user.name=dev -c user.email=dev@example.com commit -q -m scripts"]) {
  assert.equal(machine.run(line.split(" "), { program: "git" }).status, 0);
}
report("Committed");
