// The binary and the package run the same module, and give the same answers on every case, under Node and under Bun.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { claudePayload, createMachine, jsonLines, readCases, top } from "./support/machine.js";

const RUNTIMES = { Node: process.execPath, Bun: join(top, "node_modules/.bin/bun") };
const STORE = ".local/state/bashguard";
const untimed = (verdict) => ({ ...verdict, latency_ms: 0 });
// As text, so that the order of the keys counts. /proc/self leads to each host's own process.
const text = (answer) => JSON.stringify(answer).replaceAll(/\/proc\/\d+/g, "/proc/self");
const same = (actual, wanted, subject) => assert.equal(text(actual), text(wanted), subject);

test("both hold the same module", () => {
  const module = readFileSync(join(top, "node-pkg/wasm/bashguard_bg.wasm"));
  const { module_sha256, version } = JSON.parse(createMachine().run(["version", "--json"]).stdout);
  assert.equal(module_sha256, createHash("sha256").update(module).digest("hex"));
  assert.equal(version, JSON.parse(readFileSync(join(top, "node-pkg/package.json"))).version);
});

/** The outermost folder on the way to a path that is not there yet. */
function firstMissing(home, path) {
  return existsSync(join(home, dirname(path))) ? join(home, path) : firstMissing(home, dirname(path));
}

/** The cases of each machine that they need, moved onto it. */
function groups() {
  const byMachine = new Map();
  for (const { state, files, setup, policy, env, ...row } of readCases({ home: "/home/dev", app: "/home/dev/app" })) {
    const key = JSON.stringify({ dirty: state === "dirty", files, setup, policy, env });
    if (!byMachine.has(key)) byMachine.set(key, []);
    byMachine.get(key).push(row);
  }
  return [...byMachine].map(([key, group]) => {
    const machine = createMachine(JSON.parse(key));
    const cases = JSON.parse(JSON.stringify(group).replaceAll("/home/dev", machine.home));
    const commands = cases.filter((row) => "command" in row).map(({ command, cwd, shell }) => ({ command, cwd, shell }));
    return { machine, commands, payloads: cases.map(claudePayload), madeByHooks: firstMissing(machine.home, STORE) };
  });
}

function answersOfBinary({ machine, commands, payloads }) {
  const batch = (verb) => {
    const { status, stdout, stderr } = machine.run([verb, "--batch"], { input: commands.map((row) => JSON.stringify(row)).join("\n") });
    assert.deepEqual([status, stderr], [0, ""]);
    return jsonLines(stdout);
  };
  return {
    verdicts: batch("check").map(untimed),
    analyses: batch("analyze"),
    replies: payloads.map((input) => machine.run(["check", "--claude-hook"], { input }).stdout),
  };
}

test("both agree on every case", async (t) => {
  const all = groups();
  const expected = all.map(answersOfBinary);
  const decisions = new Set(expected.flatMap(({ verdicts }) => verdicts.map((verdict) => verdict.decision)));
  assert(decisions.has("allow") && decisions.has("deny"));
  const input = JSON.stringify(all.map(({ machine, commands, payloads }) => ({ env: machine.env, commands, payloads })));

  for (const [name, program] of Object.entries(RUNTIMES)) {
    await t.test(`under ${name}`, () => {
      // Hooks record their stops and copies, and each host must start from the same disk.
      for (const { madeByHooks } of all) rmSync(madeByHooks, { recursive: true, force: true });
      const { stdout, stderr } = createMachine().run([join(top, "tests/support/answer.js")], { program, input });
      assert.equal(stderr, "");
      const answers = JSON.parse(stdout);
      all.forEach(({ commands, payloads }, group) => {
        const [found, wanted] = [answers[group], expected[group]];
        commands.forEach(({ command }, row) => same(untimed(found.verdicts[row]), wanted.verdicts[row], command));
        commands.forEach(({ command }, row) => same(found.analyses[row], wanted.analyses[row], command));
        payloads.forEach((payload, row) => same(found.replies[row], wanted.replies[row], payload));
      });
    });
  }
});
