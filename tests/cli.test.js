// The binary's contract: what it prints, and what it exits with.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";

import { binary, claudePayload, createMachine, jsonLines } from "./support/machine.js";

const { app, env, home, run, write } = createMachine();
const asks = write("asks.toml", 'version = 1\n[[rule]]\nid = "deploys"\naction = "ask"\ncontains = "deploy"\nreason = "Deploys"\n');

for (const [args, status, output] of [
  [["check", "--command", "rm -rf /"], 1, /^deny \(denylist\): /],
  [["check", "--command", "git status"], 0, /^allow \(allowlist\): /],
  [["check", "--command", 'git commit -m "fix .env handling"'], 0, /^allow \(local-only\): /],
  [["check", "--command", "--help"], 0, /^allow /],
  [["check", "--command", ""], 0, /^allow /],
  [["check", "--command", "make deploy"], 3, /^ask \(policy\): Deploys/],
  [["check", "--command", "rm x", "--cwd", "../other", "--root", "."], 1, /other\/x/],
  [["check", "--command", "rm x", "--cwd", "../other"], 0, /^allow /],
  [["check", "--shell", "PowerShell", "--command", "Remove-Item -Recurse ~"], 1, /^deny /],
  [["check", "--path", "../other/report.pdf"], 1, /^deny /],
  [["check", "--path", "../other/report.pdf", "--read"], 0, /^allow /],
  [["check", "--path", ".env", "--read"], 1, /^deny /],
  [["analyze", "--command", "rm -rf /", "--json"], 0, /"hard_deny":"/],
  [["analyze", "--command", "rm -rf build"], 0, /build/],
  [["explain", "--command", "git status"], 0, /^allow \(allowlist\): .*\n\nCommands\n {2}git status {2}\[safe-read\]/],
  [["rules"], 0, /stops: {2}rm -rf/],
  [["rules", "--category", "nothing"], 2, /^$/],
  [["version"], 0, /^bashguard \d/],
  [["check"], 2, /^$/],
  [["check", "--command", "ls", "--path", "x"], 2, /^$/],
  [["check", "--command", "ls", "--read"], 2, /^$/],
  [["check", "--command", "ls", "--shell", "fish"], 2, /^$/],
  [["hook", "nobody"], 2, /^$/],
]) {
  test(`${args.join(" ")} exits ${status}`, () => {
    const result = run(args, { env: { BASHGUARD_POLICY: asks } });
    assert.match(result.stdout, output);
    assert.equal(result.status, status);
    assert.equal(result.stderr !== "", status === 2);
  });
}

test("a verdict's keys keep their order", () => {
  const verdict = JSON.parse(run(["check", "--json", "--command", "rm -rf /"]).stdout);
  assert.deepEqual(Object.keys(verdict), ["decision", "source", "reason", "risk", "latency_ms", "rule", "hint"]);
});

test("explain points at the word that decided, and colours only a terminal", () => {
  const args = ["explain", "--command", 'echo 日本é; t=../other; nice rm -rf "$t"'];
  const lines = run(args).stdout.split("\n");
  const source = lines.findIndex((line) => line.includes("日本é"));
  // Each of the two ideographs is two columns wide.
  assert.equal(lines[source + 1].indexOf("^^^^ rule "), lines[source].indexOf('"$t"') + 2);
  for (const line of ["  t = ../other", "  rm -rf ../other  [destructive] through nice"]) assert(lines.includes(line), line);
  assert(run(args, { env: { CLICOLOR_FORCE: "1" } }).stdout.includes("\x1b[31m"));
});

test("rules lists one category or all", () => {
  const listed = (...args) => JSON.parse(run(["rules", "--json", ...args]).stdout).rules;
  assert.deepEqual(Object.keys(listed()[0]).slice(0, 4), ["id", "category", "reason", "example"]);
  for (const name of ["destructive", "env"]) {
    assert.deepEqual(listed("--category", name), listed().filter(({ category }) => category === name));
  }
});

test("a malformed config is a configuration error, and a hook's denial", () => {
  const env = { BASHGUARD_CONFIG: write("broken.toml", "[provider\n") };
  const { status, stderr } = run(["check", "--command", "ls"], { env });
  assert.equal(status, 2);
  assert.match(stderr, /broken\.toml:1/);
  assert.match(run([], { env, input: claudePayload({ command: "ls", cwd: app }) }).stdout, /"deny".*bashguard doctor/);
});

test("every way of calling the hook gives the same reply", () => {
  const input = claudePayload({ command: "rm -rf ~", cwd: app });
  const ways = [[], ["hook", "claude"], ["check", "--claude-hook"], ["check", "--json", "--claude-hook"]];
  // Each stop takes the next number.
  const unnumbered = ({ status, stdout }) => ({ status, stdout: stdout.replace(/(stop|allow) \d+/g, "$1 N") });
  const [first, ...rest] = ways.map((args) => run(args, { input })).map(unnumbered);
  assert.equal(JSON.parse(first.stdout).hookSpecificOutput.permissionDecision, "deny");
  for (const reply of rest) assert.deepEqual(reply, { status: 0, stdout: first.stdout });
});

for (const input of ["", "{", "[1]", '{"tool_name":"WebFetch"}', claudePayload({ command: "ls", cwd: app })]) {
  test(`the hook is silent on ${input.slice(0, 30) || "no input"}`, () => {
    const { status, stdout, stderr } = run(["check", "--claude-hook"], { input });
    assert.deepEqual([status, stdout, stderr], [0, "", ""]);
  });
}

test("a batch answers each line in its place, whatever the others hold", () => {
  const other = JSON.stringify({ command: "rm -rf ../app", cwd: `${home}/other` });
  const { status, stdout, stderr } = run(["check", "--batch"], { input: `\uFEFF{"command":"ls"}\r\n\r\n{"cmd":1}\n${other}` });
  const [first, second, third, ...rest] = jsonLines(stdout);
  assert.deepEqual([first.decision, second.decision, third.decision, rest], ["allow", undefined, "deny", []]);
  assert.match(second.error, /^line 3: missing field `command` at column \d+$/);
  assert.match(stderr, /line 3/);
  assert.equal(status, 2);
});

test("a batch answers a line before the next is sent", async () => {
  const child = spawn(binary, ["check", "--batch"], { cwd: app, env, timeout: 60_000 });
  for (const [command, decision] of [["ls", "allow"], ["rm -rf /", "deny"]]) {
    child.stdin.write(`${JSON.stringify({ command })}\n`);
    assert.equal(JSON.parse(await once(child.stdout, "data")).decision, decision);
  }
  child.stdin.end();
  assert.deepEqual(await once(child, "exit"), [0, null]);
});

for (const args of [["check"], ["check", "--json"], ["analyze"], ["analyze", "--json"], ["explain"], ["explain", "--json"]]) {
  test(`${args.join(" ")} lets no control character through`, () => {
    const { stdout } = run([...args, "--command", "rm -rf '../other/\x1b[2J\x9b\x07marker'"]);
    assert.match(stdout, /marker/);
    assert.doesNotMatch(stdout, /(?!\n)\p{Cc}/u);
  });
}
