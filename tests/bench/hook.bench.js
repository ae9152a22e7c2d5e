// A hook call as an agent meets it: one new process for each command.

import { join } from "node:path";

import { claudePayload, createMachine } from "../support/machine.js";
import { HOOK, median, quantile, report, sampleCommands, timeProcesses, TRUE } from "./measure.js";

const peers = process.env.BASHGUARD_PEERS;
const machine = createMachine();
const payloads = sampleCommands(machine, 600).map((command) => claudePayload({ command, cwd: machine.app }));
const options = { env: { CLAUDE_PROJECT_DIR: machine.app } };

const native = { "/bin/true": TRUE, bashguard: HOOK, rippy: [join(peers, "bin/rippy"), "--mode", "claude"] };
// An interpreter empties the CPU's caches for whatever runs next, so these get a round of their own.
const interpreted = {
  "cc-safety-net": [join(peers, "node_modules/.bin/cc-safety-net"), "hook", "--coding-cli"],
  bashboy: [join(peers, "python/bin/bashboy"), "check", "--claude-hook"],
};
const runs = {
  ...timeProcesses(machine, native, payloads, options),
  ...timeProcesses(machine, interpreted, payloads.filter((_, index) => index % 6 === 0), options),
};

const baseline = median(runs["/bin/true"].ms);
const rounded = (value) => Number(value.toFixed(2));
const row = ({ ms, kilobytes }) => ({
  "median ms": rounded(median(ms)),
  "× /bin/true": rounded(median(ms) / baseline),
  "p95 × /bin/true": rounded(quantile(ms, 0.95) / baseline),
  "peak MB": rounded((Math.max(...kilobytes) * 1024) / 1e6),
});
const rows = Object.fromEntries(Object.entries(runs).map(([name, run]) => [name, row(run)]));
console.log(`${payloads.length} commands`);
console.table(rows);
report("median, as a multiple of /bin/true", rows.bashguard["× /bin/true"]);
report("median, as a share of rippy's", median(runs.bashguard.ms) / median(runs.rippy.ms));
report("95th percentile, as a multiple of /bin/true", rows.bashguard["p95 × /bin/true"]);
if (process.platform === "linux") report("peak memory in MB", rows.bashguard["peak MB"]);
