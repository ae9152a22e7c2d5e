// The binary under `ulimit -v`.

import assert from "node:assert/strict";
import { test } from "node:test";

import { binary, claudePayload, createMachine, jsonLines } from "./support/machine.js";
import { onLinux } from "./support/skipping.js";

const machine = createMachine();

/** @type {(megabytes: number, args: string[], input: string) => string} */
const limited = (megabytes, args, input) =>
  machine.run(["-c", `ulimit -v ${megabytes * 1000} && exec "$@"`, "-", binary, ...args], { program: "bash", input }).stdout;

/** @type {(megabytes: number, commands: string[]) => string[]} */
function sources(megabytes, commands) {
  const input = commands.map((command) => JSON.stringify({ command })).join("\n");
  return jsonLines(limited(megabytes, ["check", "--batch"], input)).map(({ source }) => source);
}

const LARGE = `${"echo a b c d;".repeat(70_000)} rm -rf ../other`;

for (const megabytes of [1000, 8000, 20_000]) {
  test(`the hook answers within ${megabytes} MB`, onLinux(), () => {
    const answer = (/** @type {string} */ command) => limited(megabytes, ["check", "--claude-hook"], claudePayload({ command, cwd: machine.app }));
    assert.equal(answer("git status"), "");
    assert.match(answer("rm -rf ../other"), /outside the workspace/);
  });
}

test("the module's memory grows within 1,000 MB", onLinux(), () => {
  assert.deepEqual(sources(1000, [LARGE, "ls"]), ["denylist", "allowlist"]);
});

test("a call that runs out of memory is denied, and the next is judged", onLinux(), () => {
  assert.deepEqual(sources(64, ["ls", LARGE, "ls"]), ["allowlist", "fallback", "allowlist"]);
});
