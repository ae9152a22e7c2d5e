// What keeping a copy costs a hook call, beside doover, which also keeps copies.

import assert from "node:assert/strict";
import { join } from "node:path";

import { claudePayload, createMachine } from "../support/machine.js";
import { HOOK, median, report, timeProcesses, TRUE } from "./measure.js";

const [WRITES, DELETES, FILES] = [200, 9, 1000];
const programs = { "/bin/true": TRUE, bashguard: HOOK, doover: [join(process.env.BASHGUARD_PEERS, "bin/doover"), "hook", "pre"] };
const machine = createMachine();
const payload = (call, n) => JSON.stringify({ ...JSON.parse(claudePayload({ ...call, cwd: machine.app })), tool_use_id: `${n}` });
const entries = () => JSON.parse(machine.run(["history", "--json"]).stdout);

// No two files hold the same, so that each call has something new to keep.
const text = (name) => `${name}\n`.repeat(100);
for (let n = 0; n < WRITES; n++) machine.write(`app/src/file${n}.py`, "before\n");
machine.run("-c user.name=dev -c user.email=dev@example.com add -A".split(" "), { program: "git" });
machine.run("-c user.name=dev -c user.email=dev@example.com commit -qm more".split(" "), { program: "git" });
const writes = Array.from({ length: WRITES }, (_, n) => {
  return payload({ tool: "Write", input: { file_path: machine.write(`app/src/file${n}.py`, text(n)), content: "" } }, n);
});
const written = timeProcesses(machine, { "/bin/true": TRUE, bashguard: HOOK }, writes);
assert.ok(entries().length >= WRITES);

const deletes = Array.from({ length: DELETES }, (_, round) => {
  for (let n = 0; n < FILES; n++) machine.write(`app/drafts${round}/part${n % 20}/file${n}.md`, text(`${round} ${n}`));
  return payload({ command: `rm -rf drafts${round}` }, round);
});
const deleted = timeProcesses(machine, programs, deletes);
assert.equal(entries()[0].copy.count, FILES);

const [ours, theirs] = [deleted.bashguard, deleted.doover].map(({ ms }) => median(ms));
console.log(`Deleting ${FILES} untracked files: ${ours.toFixed(0)} ms, and doover ${theirs.toFixed(0)} ms`);
report("a Write over one edited file, as a multiple of /bin/true", median(written.bashguard.ms) / median(written["/bin/true"].ms));
report(`deleting ${FILES} untracked files, as a share of doover's time`, ours / theirs);
