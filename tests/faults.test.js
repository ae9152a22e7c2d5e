// Whatever goes wrong around the module, or inside it, the outcome is a verdict or a clear error.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { binary, claudePayload, createMachine, jsonLines, top } from "./support/machine.js";
import { onLinux } from "./support/skipping.js";

const { app, env, home, run, write } = createMachine();
const harmful = claudePayload({ command: "rm -rf /", cwd: app });
const entry = join(top, "node-pkg/index.js");

/** Runs a line of our own, in which `$0` is the binary. Commands under test stay in its arguments and input. */
const shell = (line, args = [], options = {}) => run(["-c", line, binary, ...args], { program: "bash", ...options });

/** Runs JavaScript with the package's exports in scope. */
function node(source, { flags = [], ...options } = {}) {
  const script = `import { check, decide } from ${JSON.stringify(entry)}; ${source}`;
  return run([...flags, "--input-type=module", "-e", script], { program: process.execPath, ...options });
}

const deep = `${"echo $(".repeat(95)}ls${")".repeat(95)}`;
// This leaves the module 48 KiB, which is enough for `ls`.
const onSmallStack = (args, options) => shell('ulimit -s 560 && exec "$0" "$@"', args, options);

test("the deepest nesting allowed fits the stack", () => {
  assert.equal(JSON.parse(run(["check", "--json", "--command", deep]).stdout).decision, "allow");
  assert.equal(node(`console.log(check(${JSON.stringify(deep)}).decision)`).stdout, "allow\n");
});

test("a trap denies, and a batch recovers", () => {
  const input = [deep, "ls", deep, "rm -rf /"].map((command) => JSON.stringify({ command })).join("\n");
  const { stdout, stderr } = onSmallStack(["check", "--batch"], { input });
  const outcomes = jsonLines(stdout).map(({ decision, source }) => `${decision} ${source}`);
  assert.deepEqual(outcomes, ["deny fallback", "allow allowlist", "deny fallback", "deny denylist"]);
  assert.match(stderr, /call stack exhausted/);
});

test("a trap allows only where the fail mode is open", () => {
  const { status, stdout } = onSmallStack(["check", "--command", deep], { env: { BASHGUARD_FAIL_MODE: "open" } });
  assert.deepEqual([status, stdout.split(":")[0]], [0, "allow (fallback)"]);
});

test("a trap in a hook denies in the agent's own shape", () => {
  const claude = onSmallStack(["hook", "claude"], { input: claudePayload({ command: deep, cwd: app }) });
  assert.equal(JSON.parse(claude.stdout).hookSpecificOutput.permissionDecision, "deny");
  const call = { hook_event_name: "BeforeTool", cwd: app, tool_name: "run_shell_command", tool_input: { command: deep } };
  assert.equal(JSON.parse(onSmallStack(["hook", "gemini"], { input: JSON.stringify(call) }).stdout).decision, "deny");
});

test("a trap in an analysis is an error", () => {
  const { status, stdout } = onSmallStack(["analyze", "--json", "--command", deep]);
  assert.deepEqual([status, stdout], [2, ""]);
});

test("a trap under Node denies, and the guard recovers", () => {
  // Each call is made with a little more stack than the last, from none at all, so that it runs out at many points.
  const { stdout } = node(`
    check("ls");
    console.error = () => {};
    const seen = new Set();
    function descend(depth) {
      try { descend(depth + 1); } catch {}
      if (depth % 16 || seen.has("allow allowlist")) return;
      const { decision, source } = check(${JSON.stringify(deep)});
      seen.add(decision + " " + source);
    }
    descend(0);
    console.log([...seen, check("rm -rf /").source].join());
  `);
  assert.equal(stdout, "deny fallback,allow allowlist,denylist\n");
});

test("a closed standard output leaves the exit code", () => {
  assert.equal(shell('"$0" check --command "$1" >&-', ["rm -rf /"]).status, 1);
  const gone = 'exec 3> >(exit); wait $!; "$0" "$@" >&3';
  const { status, stderr } = shell(gone, ["check", "--command", "rm -rf /"]);
  assert.deepEqual([status, stderr], [1, ""]);
  assert.equal(shell(gone, ["check", "--batch"], { input: '{"command":"ls"}\n' }).status, 0);
  // A denial that cannot be delivered must still block.
  assert.equal(shell(gone, ["hook", "claude"], { input: harmful }).status, 2);
});

test("a deleted working directory still gives verdicts", () => {
  const inDeleted = (args, options) => shell('mkdir gone && cd gone && rmdir ../gone && exec env -u PWD "$0" "$@"', args, options);
  assert.equal(inDeleted(["check", "--command", "ls"]).status, 0);
  assert.equal(inDeleted(["check", "--command", `rm -rf ${home}/other/..`]).status, 1);
  assert.match(inDeleted([], { input: harmful }).stdout, /"deny"/);
  const source = `import fs from "node:fs"; fs.mkdirSync("gone"); process.chdir("gone"); fs.rmdirSync("../gone");`;
  assert.equal(node(`${source} console.log(check("ls").decision, check("rm -rf /").decision)`).stdout, "allow deny\n");
});

test("an empty environment still gives verdicts", () => {
  for (const [command, status] of [["ls ~", 0], ["rm -rf ~", 1]]) {
    assert.equal(shell('exec env -i "$0" check --command "$1"', [command]).status, status);
  }
});

test("arguments, variables and names that are not UTF-8 still give verdicts", onLinux(), () => {
  mkdirSync(join(app, "latin"));
  writeFileSync(Buffer.from(`${app}/latin/caf\xe9`, "latin1"), "");
  assert.equal(shell(String.raw`X=$'\xff' "$0" check --command $'ls latin/* $X \xff' --cwd $'latin/\xff/..'`).status, 0);
  assert.equal(shell(String.raw`"$0" check --command $'ls \xff; rm -rf /'`).status, 1);
  assert.equal(shell(String.raw`"$0" check --path $'../other/\xff'`).status, 1);
  assert.match(run([], { input: Buffer.from(harmful.replace("rm", "ls \xff; rm"), "latin1") }).stdout, /"deny"/);
  assert.equal(node(String.raw`console.log(check("ls latin/* \ud800; rm -rf /").source)`).stdout, "denylist\n");
});

test("a FIFO, a device or a symlink loop holds up neither host", () => {
  shell("mkfifo pipe.sh");
  symlinkSync("loop", join(app, "loop"));
  const command = "bash pipe.sh; source /dev/zero; cat loop/x; ls ${X=\0}; rm -rf /";
  assert.equal(JSON.parse(run(["check", "--batch"], { input: JSON.stringify({ command }) }).stdout).source, "denylist");
  assert.equal(node(`console.log(check(${JSON.stringify(command)}).source)`).stdout, "denylist\n");
  for (const policy of [join(app, "pipe.sh"), "/dev/zero", join(app, "loop")]) {
    const env = { BASHGUARD_POLICY: policy };
    assert.match(run(["check", "--command", "ls"], { env }).stdout, /^deny \(fallback\)/);
    assert.equal(node(`console.log(check("ls").source)`, { env }).stdout, "fallback\n");
  }
});

test("64 hooks at once each get their own verdict", async () => {
  const calls = Array.from({ length: 64 }, async (_, index) => {
    const call = promisify(execFile)(binary, ["hook", "claude"], { cwd: app, env });
    call.child.stdin.end(claudePayload({ command: index % 2 ? `rm ../other/file-${index}.` : "ls", cwd: app }));
    assert.match((await call).stdout, index % 2 ? new RegExp(`"deny".*file-${index}\\.`) : /^$/);
  });
  await Promise.all(calls);
});

test("a payload is refused only past 64 MiB", () => {
  const writing = (size) => claudePayload({ tool: "Write", input: { file_path: `${app}/big`, content: "x".repeat(size) }, cwd: app });
  assert.equal(run([], { input: writing(63 << 20) }).stdout, "");
  assert.match(run([], { input: writing(64 << 20) }).stdout, /"deny".*64 MiB/);
  assert.match(shell('"$0" </dev/zero').stdout, /"deny".*64 MiB/);
  assert.match(node(`console.log(decide(" ".repeat(65 << 20)).stdout)`).stdout, /"deny".*64 MiB/);
});

test("a command over 1 MiB is refused", () => {
  const input = JSON.stringify({ command: `echo ${"x".repeat(1 << 20)}` });
  assert.match(run(["check", "--batch"], { input }).stdout, /"deny".*1 MiB/);
});

test("many checks do not grow the module's memory or Node's", () => {
  const { stdout } = node(
    `const commands = ["git status", "rm -rf build", "cat .env", "npm run clean", "echo $(date) >> log"];
    const usedAfter = (calls) => {
      for (let call = 0; call < calls; call += 1) check(commands[call % commands.length] + " " + call);
      gc();
      gc();
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external;
    };
    const before = usedAfter(10_000);
    console.log(usedAfter(50_000) - before);`,
    { flags: ["--expose-gc"] },
  );
  // A leak of one smallest allocation for each call would be 800,000 bytes.
  assert(JSON.parse(stdout) < 500_000, stdout);
});

test("an edited policy takes effect at the next call", () => {
  const rule = (word) => `version = 1\n[[rule]]\nid = "r"\naction = "deny"\ncontains = "${word}"\nreason = "No"\n`;
  const file = write("edited.toml", rule("make"));
  const { stdout } = node(
    `import { writeFileSync } from "node:fs";
    for (const policy of ${JSON.stringify([rule("make"), rule("cake"), rule("make")])}) {
      writeFileSync(${JSON.stringify(file)}, policy);
      console.log(check("make").decision);
    }`,
    { env: { BASHGUARD_POLICY: file } },
  );
  assert.equal(stdout, "deny\nallow\ndeny\n");
});
