// The package in-process, beside cc-safety-net's: a warm call, the import with the first call, a plain loop, and a
// million calls.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { createMachine, top } from "../support/machine.js";
import { median, report, sampleCommands } from "./measure.js";

const machine = createMachine();
const commands = sampleCommands(machine, 600);
const cwd = machine.app;

const entries = {
  bashguard: pathToFileURL(join(top, "node-pkg/index.js")),
  "cc-safety-net": pathToFileURL(join(process.env.BASHGUARD_PEERS, "node_modules/cc-safety-net/dist/api.js")),
};
for (const name of Object.keys(process.env)) delete process.env[name];
Object.assign(process.env, machine.env);

const call = (api, command, cwd) => (api.check ? api.check(command, { cwd }) : api.checkCommand({ command, cwd }));

const cold = { bashguard: [], "cc-safety-net": [] };
for (const command of commands.filter((_, index) => index % 20 === 0)) {
  for (const [name, entry] of Object.entries(entries)) {
    const source = `const start = performance.now();
      (${call})(await import(${JSON.stringify(entry)}), ${JSON.stringify(command)}, process.cwd());
      console.log(performance.now() - start);`;
    const { status, stdout, stderr } = machine.run(["--input-type=module", "-e", source], { program: process.execPath });
    assert.equal(status, 0, stderr);
    cold[name].push(Number(stdout));
  }
}

// A new process judges each command once, so that nothing is warmed up beforehand.
const listed = machine.write("commands.json", JSON.stringify(sampleCommands(machine, 1800)));
const looped = { bashguard: [], "cc-safety-net": [] };
for (const [name, entry] of Array(3).fill(Object.entries(entries)).flat()) {
  const source = `import { readFileSync } from "node:fs";
    const [api, commands] = [await import(${JSON.stringify(entry)}), JSON.parse(readFileSync(${JSON.stringify(listed)}))];
    const start = performance.now();
    for (const command of commands) (${call})(api, command, process.cwd());
    console.log(performance.now() - start);`;
  const { status, stdout, stderr } = machine.run(["--input-type=module", "-e", source], { program: process.execPath });
  assert.equal(status, 0, stderr);
  looped[name].push(Number(stdout));
}

// They take turns by the round. The first rounds only warm them up.
const warm = {};
for (let round = 0; round < 6; round += 1) {
  for (const [name, entry] of Object.entries(entries)) {
    const api = await import(entry);
    if (round <= 3) warm[name] = [];
    for (const command of commands) {
      const start = performance.now();
      call(api, command, cwd);
      warm[name].push((performance.now() - start) * 1000);
    }
  }
}

const row = (name) => ({ "warm µs": Math.round(median(warm[name])), "import and first call, ms": Math.round(median(cold[name])) });
console.table(Object.fromEntries(Object.keys(entries).map((name) => [name, row(name)])));
const share = (times) => median(times.bashguard) / median(times["cc-safety-net"]);
report("warm call, in percent of cc-safety-net's", 100 * share(warm));
report("a plain loop, in percent of cc-safety-net's", 100 * share(looped));
report("import and first call, as a share of cc-safety-net's", share(cold));

const { check } = await import(entries.bashguard);
function megabytesAfter(calls) {
  for (let index = 0; index < calls; index += 1) check(commands[index % commands.length], { cwd });
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
}
const before = megabytesAfter(10_000);
report("growth over a million calls, in MB", megabytesAfter(1_000_000) - before);
