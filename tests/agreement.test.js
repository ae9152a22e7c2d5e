// The binary and the package run the same module, and give the same answers on every case, under Node and under Bun.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { claudePayload, createMachine, jsonLines, readCases, top } from "./support/machine.js";

const RUNTIMES = { Node: process.execPath, Bun: join(top, "node_modules/.bin/bun") };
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

for (const state of ["clean", "dirty"]) {
  test(`both agree on the ${state} machine`, async (t) => {
    const machine = createMachine({ dirty: state === "dirty" });
    const cases = readCases(machine).filter((row) => row.state === state);
    const commands = cases.filter((row) => "command" in row);
    const payloads = cases.map(claudePayload);
    const batch = (verb) => {
      const { status, stdout, stderr } = machine.run([verb, "--batch"], { input: commands.map((row) => JSON.stringify(row)).join("\n") });
      assert.deepEqual([status, stderr], [0, ""]);
      return jsonLines(stdout);
    };
    const expected = {
      verdicts: batch("check").map(untimed),
      analyses: batch("analyze"),
      replies: payloads.map((input) => machine.run(["check", "--claude-hook"], { input }).stdout),
    };
    for (const decision of ["allow", "deny"]) assert(expected.verdicts.some((verdict) => verdict.decision === decision));

    for (const [name, program] of Object.entries(RUNTIMES)) {
      await t.test(`under ${name}`, () => {
        // Bun would load the project's .env into its own environment.
        const args = [...(name === "Bun" ? ["--no-env-file"] : []), join(top, "tests/support/answer.js")];
        // Its cache would also be one more directory in the home that commands are judged in.
        const env = { BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0" };
        const { stdout, stderr } = machine.run(args, { program, env, input: JSON.stringify({ commands, payloads }) });
        assert.equal(stderr, "");
        const { verdicts, analyses, replies } = JSON.parse(stdout);
        commands.forEach(({ command }, row) => same(untimed(verdicts[row]), expected.verdicts[row], command));
        commands.forEach(({ command }, row) => same(analyses[row], expected.analyses[row], command));
        payloads.forEach((payload, row) => same(replies[row], expected.replies[row], payload));
      });
    }
  });
}
