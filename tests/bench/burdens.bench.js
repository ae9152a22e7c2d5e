// The longest that a hook is kept by a command which leads to much work.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";

import { addBurdens, burdens, heavyPolicies, heavyProjects } from "../support/burdens.js";
import { claudePayload, createMachine } from "../support/machine.js";
import { sized } from "../support/shapes.js";
import { HOOK, report, timeProcesses } from "./measure.js";

/** Prints what each of the commands costs, and gives their milliseconds. */
function time(name, machine, commands) {
  const payloads = commands.map((command) => claudePayload({ command, cwd: machine.app }));
  const { ms, kilobytes } = timeProcesses(machine, { hook: HOOK }, payloads).hook;
  console.log(`${name}: ${ms.map(Math.round).join(" and ")} ms, at most ${(Math.max(...kilobytes) / 1024).toFixed(0)} MB`);
  return ms;
}

/** The shape, repeated to fill 100 kB and then 1 MB. */
const filled = (shape) => [1e5, 1e6].map((bytes) => sized(shape, bytes));
const slowest = (times) => Math.max(...times) / 1000;

const burdened = createMachine();
addBurdens(burdened);
const ofFiles = Object.entries(burdens).flatMap(([name, shape]) => time(name, burdened, filled(shape)));
report("the slowest that leads to files, in seconds", slowest(ofFiles));

const ofState = heavyProjects.flatMap(({ name, setup, shape }) => time(name, createMachine({ setup }), filled(shape)));
report("the slowest in a project with much state, in seconds", slowest(ofState));

const ofRules = heavyPolicies.flatMap(({ name, policy, shape }) => time(name, createMachine({ policy }), filled(shape)));
report("the slowest under 100 rules, in seconds", slowest(ofRules));

// Each is just under what one call may copy by default. The second call finds its content in the store already.
const ofCopies = [[20, 26_000_000], [19_000, 25_000]].flatMap(([files, bytes]) => {
  const machine = createMachine();
  for (let n = 0; n < files; n++) {
    const content = randomBytes(bytes);
    for (const folder of ["first", "second"]) machine.write(`app/${folder}/part${n % 50}/file${n}`, content);
  }
  const ms = time(`a copy of ${files} files of ${bytes} bytes`, machine, ["rm -rf first", "rm -rf second"]);
  assert.deepEqual(JSON.parse(machine.run(["history", "--json"]).stdout).map((entry) => entry.copy.count), [files, files]);
  return ms;
});
report("the slowest copy, in seconds", slowest(ofCopies));
