// A repository of 100,000 files: verdicts that need its state, in both hosts, and one that does not.

import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { claudePayload, createMachine, top } from "../support/machine.js";
import { HOOK, median, report, timeProcesses } from "./measure.js";

const FILES = 100_000;
const RUNS = 7;
const machine = createMachine();
const [large, heavy, empty] = ["large", "heavy", "empty"].map((name) => `${machine.home}/${name}`);
const videos = Array.from({ length: 20 }, (_, n) => `heavy/video${n}.bin`);

/** @param {string} line */
function git(line) {
  const args = `-c user.name=dev -c user.email=dev@example.com -c gc.auto=0 -c core.compression=1 ${line}`.split(" ");
  assert.equal(machine.run(args, { program: "git", cwd: machine.home, timeout: undefined }).status, 0, line);
}

for (let n = 0; n < FILES; n++) machine.write(`large/pkg/part${n % 50}/module${n % 5000}/file${n}.js`, `${n % 1000}\n`);
for (let n = 0; n < 1200; n++) machine.write(`large/node_modules/package${n}/index.js`, "");
for (let n = 0; n < 20_000; n++) machine.write(`large/build/${[...String(n % 5000).padStart(6, "0")].reverse().join("/")}/${n}.o`, "");
machine.write("large/.gitignore", "node_modules\nbuild\n");
videos.forEach((video, n) => machine.write(video, Buffer.alloc(50_000_000, n)));
// Git distrusts, and reads again, any file that is as young as the index.
await setTimeout(1100);
git("init -q empty");
for (const name of ["large", "heavy"]) {
  for (const line of [`init -q ${name}`, `-C ${name} add -A`, `-C ${name} commit -qm start`]) git(line);
}
git("-C large gc -q");
for (const video of videos) utimesSync(join(machine.home, video), 1e9, 1e9);

for (const name of Object.keys(process.env)) delete process.env[name];
Object.assign(process.env, machine.env);
const { check } = await import(pathToFileURL(join(top, "node-pkg/index.js")).href);

/**
 * Times one verdict in both hosts beside `git status`, which is kept from refreshing the index.
 * @param {string} what
 * @param {{ command: string, cwd: string, decision: string, runs?: number }} shape
 */
async function compare(what, { command, cwd, decision, runs = RUNS }) {
  const payload = claudePayload({ command, cwd });
  const { stdout } = machine.run(HOOK.slice(1), { input: payload });
  assert.equal(stdout.includes('"deny"') ? "deny" : "allow", decision, stdout);
  const programs = { status: ["git", "--no-optional-locks", "-C", cwd, "status"], hook: HOOK };
  const timed = timeProcesses(machine, programs, Array(runs).fill(payload));
  const inProcess = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    assert.equal((await check(command, { cwd })).decision, decision);
    inProcess.push(performance.now() - start);
  }
  const [status, hook, node] = [timed.status.ms, timed.hook.ms, inProcess].map(median);
  console.log(`\n\`${command}\` ${what}: git status ${status.toFixed(0)} ms, hook ${hook.toFixed(0)}, package ${node.toFixed(0)}`);
  report("  the hook, as a multiple of `git status`", hook / status);
  report("  the package, likewise", node / status);
}

await compare("on a clean tree", { command: "git reset --hard", cwd: large, decision: "allow" });
await compare("with 1,200 entries", { command: "rm -rf node_modules/*", cwd: large, decision: "allow" });
await compare("over a deep ignored tree", { command: "rm -rf build", cwd: large, decision: "allow" });
await compare("with no secret to find", { command: "grep -rn KEY .", cwd: large, decision: "allow" });
machine.write("large/pkg/part7/module7/file7.js", "8\n");
await compare("over an edit", { command: "rm -rf pkg/*/*", cwd: large, decision: "deny" });
await compare("before code that cannot be read", { command: "shop-admin tidy", cwd: large, decision: "allow" });
await compare("with twenty touched 50 MB files", { command: "git reset --hard", cwd: heavy, decision: "allow", runs: 3 });

const listings = Array.from({ length: 400 }, (_, run) => claudePayload({ command: "ls", cwd: run % 2 ? empty : large }));
const { ms } = timeProcesses(machine, { hook: HOOK }, listings).hook;
const [inLarge, inEmpty] = [0, 1].map((side) => median(ms.filter((_, run) => run % 2 === side)));
report("\njudging `ls`, as a multiple of the same in an empty repository", inLarge / inEmpty);
