// A repository of 100,000 files: a verdict that needs its state, and one that does not.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

import { claudePayload, createMachine } from "../support/machine.js";
import { HOOK, median, report, timeProcesses } from "./measure.js";

const FILES = 100_000;
const machine = createMachine();
const git = (line) => {
  const args = `-c user.name=dev -c user.email=dev@example.com -c gc.auto=0 ${line}`.split(" ");
  assert.equal(machine.run(args, { program: "git", cwd: machine.home, timeout: undefined }).status, 0, line);
};
const [large, empty] = ["large", "empty"].map((name) => `${machine.home}/${name}`);

for (let n = 0; n < FILES; n++) machine.write(`large/part${n % 50}/module${n % 5000}/file${n}.js`, `${n % 1000}\n`);
// Git distrusts, and reads again, any file that is as young as the index.
await setTimeout(1100);
for (const line of ["init -q empty", "init -q large", "-C large add -A", "-C large commit -qm start", "-C large gc -q"]) git(line);

const payload = (command, cwd) => claudePayload({ command, cwd });
const reset = payload("git reset --hard", large);
const verdict = () => machine.run(HOOK.slice(1), { input: reset }).stdout;
assert.equal(verdict(), "");
machine.write("large/part7/module7/file7.js", "8\n");
assert.match(verdict(), /file7\.js/);

const programs = { status: ["git", "-C", large, "status"], hook: HOOK };
const { status, hook } = timeProcesses(machine, programs, Array(11).fill(reset));
const listings = Array.from({ length: 400 }, (_, run) => payload("ls", run % 2 ? empty : large));
const { ms } = timeProcesses(machine, { hook: HOOK }, listings).hook;
const [inLarge, inEmpty] = [0, 1].map((side) => median(ms.filter((_, run) => run % 2 === side)));

console.log(`git status: ${median(status.ms).toFixed(0)} ms; judging git reset --hard: ${median(hook.ms).toFixed(0)} ms`);
report("judging `git reset --hard`, as a multiple of `git status`", median(hook.ms) / median(status.ms), 2);
report("judging `ls`, as a multiple of the same in an empty repository", inLarge / inEmpty, 1.1);
