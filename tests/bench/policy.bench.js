// What 100 regex rules add to a hook call that matches none of them.

import assert from "node:assert/strict";

import { claudePayload, createMachine } from "../support/machine.js";
import { HOOK, median, report, sampleCommands, timeProcesses } from "./measure.js";

// They name everyday programs, so that a rule's first literal often does occur.
const PROGRAMS = ["git", "npm", "docker", "kubectl", "psql", "curl", "rm", "cat", "make", "python"];
const SHAPES = [
  (program, name) => String.raw`(?i)\b${program}\b.*\b${name}`,
  (program, name) => String.raw`^${program}\s+(?:drop|purge|wipe)-${name}\b`,
  (program, name) => String.raw`${program} .*--(context|profile)[= ]${name}-[a-z0-9]{2,8}`,
  (program, name) => String.raw`\b(${program}|ssh)\s.*${name}\.example\.com(:\d+)?`,
];
const rule = (_, index) => `
[[rule]]
id = "rule-${index}"
action = "deny"
match = '${SHAPES[index % 4](PROGRAMS[index % 10], `tenant${index}`)}'
reason = "The systems of tenant ${index} are off limits."
`;

const machine = createMachine();
const policy = machine.write("rules.toml", `version = 1\n${Array.from({ length: 100 }, rule).join("")}`);
const setups = { without: {}, with: { BASHGUARD_POLICY_USER: policy } };
const denial = machine.run(["check", "--command", "git fetch tenant0", "--json"], { env: setups.with });
assert.equal(JSON.parse(denial.stdout).rule, "rule-0");

const payloads = sampleCommands(machine, 600).map((command) => claudePayload({ command, cwd: machine.app }));
const times = { without: [], with: [] };
// The two take turns, so that their ratio holds on a noisy machine.
for (let start = 0; start < payloads.length; start += 20) {
  for (const [name, env] of Object.entries(setups)) {
    times[name].push(...timeProcesses(machine, { HOOK }, payloads.slice(start, start + 20), { env }).HOOK.ms);
  }
}
const [without, ruled] = [median(times.without), median(times.with)];
console.log(`${payloads.length} commands: ${without.toFixed(2)} ms with no policy, ${ruled.toFixed(2)} ms with 100 regex rules`);
report("with 100 regex rules, as a multiple of none", ruled / without);
