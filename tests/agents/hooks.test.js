// `hook`, the decision log, the OpenCode plugin, `selftest` and `completions`, with no agent running.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { promisify } from "node:util";

import { binary, jsonLines } from "../support/machine.js";
import { createHome } from "./home.js";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const ASK =
  'version = 1\n[[rule]]\nid = "careful"\naction = "ask"\nprefix = ["mkdir"]\nreason = "Folders need a nod"\n';
const named = (tool_name) => (command) => ({ tool_name, tool_input: { command } });

for (const [agent, payload, decision, asked, approved] of [
  ["claude", named("Bash"), (reply) => reply.hookSpecificOutput?.permissionDecision, "ask", "allow"],
  ["codex", named("Bash"), (reply) => reply.hookSpecificOutput?.permissionDecision, "deny"],
  ["qwen", named("run_shell_command"), (reply) => reply.hookSpecificOutput?.permissionDecision, "deny"],
  ["kimi", named("Bash"), (reply) => reply.hookSpecificOutput?.permissionDecision, "deny"],
  ["gemini", named("run_shell_command"), (reply) => reply.decision, "deny"],
  [
    "cursor",
    (command) => ({ hook_event_name: "beforeShellExecution", command }),
    (reply) => reply.permission,
    "ask",
  ],
  [
    "copilot",
    (command) => ({ toolName: "bash", toolArgs: { command } }),
    (reply) => reply.permissionDecision,
    "ask",
    "allow",
  ],
]) {
  test(`hook ${agent} passes, denies, asks and approves as far as the agent can`, () => {
    const home = createHome();
    const answer = (command) => {
      const { status, stdout } = home.run(["hook", agent], { input: JSON.stringify(payload(command)) });
      assert.equal(status, 0);
      return decision(JSON.parse(stdout || "{}"));
    };
    assert.deepEqual(["ls", "rm -rf /"].map(answer), [undefined, "deny"]);
    home.write(".bashguard/policy.toml", `${ASK}[mode]\napprove = "read-only"\n`);
    assert.deepEqual(["mkdir x", "ls"].map(answer), [asked, approved]);
  });
}

test("the log is off until it is set, and then takes whole, masked lines from concurrent hooks", async () => {
  const home = createHome();
  const payload = (n) => JSON.stringify(named("Bash")(`GH_TOKEN=${TOKEN} echo ${String(n % 10).repeat(20_000)}`));
  home.run(["hook", "claude"], { input: payload(0) });
  assert.deepEqual(home.files(), []);
  const env = { ...home.place.env, BASHGUARD_LOG: "~/logs/decisions.jsonl" };
  const hooks = Array.from({ length: 32 }, () =>
    promisify(execFile)(binary, ["hook", "claude"], { ...home.place, env }),
  );
  hooks.forEach(({ child }, n) => child.stdin.end(payload(n)));
  await Promise.all(hooks);
  const lines = jsonLines(home.read("logs/decisions.jsonl"));
  assert.equal(lines.filter(({ call }) => /^GH_TOKEN=\*\*\* echo (\d)\1{19999}$/.test(call)).length, 32);
  assert.deepEqual(Object.keys(lines[0]), [
    "time",
    "agent",
    "conversation",
    "tool",
    "cwd",
    "call",
    "decision",
    "source",
    "rule",
    "reason",
  ]);
  assert.equal(fs.statSync(home.path("logs/decisions.jsonl")).mode & 0o777, 0o600);
});

test("a log that cannot be written changes no verdict", () => {
  const home = createHome();
  execFileSync("mkfifo", [home.path("fifo")]);
  const input = JSON.stringify(named("Bash")("rm -rf /"));
  const { status, stdout, stderr } = home.run(["hook", "claude"], { input, env: { BASHGUARD_LOG: "~/fifo" } });
  assert.deepEqual([status, /"deny"/.test(stdout), /decision log/.test(stderr)], [0, true, true]);
});

test("the installed plugin passes, blocks, blocks what would ask, and blocks when its package is gone", () => {
  const home = createHome();
  home.run(["install", "--opencode"]);
  home.write(".config/opencode/package.json", '{"type":"module"}');
  home.write(".bashguard/policy.toml", ASK);
  const program = home.write(
    "drive.mjs",
    `
    import plugin from "./.config/opencode/plugins/bashguard.js";
    const [directory, command, hooks] = [process.cwd(), process.argv[2], {}];
    const hook = (name, run) => { hooks[name] = run; };
    await plugin.setup({});
    await plugin.setup({ location: { directory }, tool: { hook }, permission: { hook } });
    const v1 = (await plugin.server({ directory }))["tool.execute.before"]({ tool: "bash" }, { args: { command } });
    const v2 = hooks["execute.before"]({ id: "1", tool: "shell", input: { command } });
    const outcomes = [v1, v2].map((run) => run.then(() => "allow", (error) => error.message));
    console.log(JSON.stringify((await Promise.all(outcomes)).map((outcome) => outcome.split(":")[0])));`,
  );
  const outcomes = (command) => JSON.parse(home.run([program, command], { program: process.execPath }).stdout);
  const [blocked, unverified] = ["bashguard blocked this command", "bashguard could not verify this command"];
  assert.deepEqual(outcomes("ls"), ["allow", "allow"]);
  assert.deepEqual(outcomes("rm -rf /"), [blocked, blocked]);
  assert.deepEqual(outcomes("mkdir x"), [blocked, blocked]);
  fs.rmSync(home.path(".config/opencode/plugins/bashguard-wasm"), { recursive: true });
  assert.deepEqual(outcomes("ls"), [unverified, unverified]);
});

test("Pi's extension judges each thing that a path may mean", () => {
  const home = createHome();
  const program = home.write(
    "drive.mjs",
    `
    import extension from ${JSON.stringify(new URL("../../node-pkg/src/pi.js", import.meta.url))};
    const handlers = {};
    extension({ on: (event, handle) => { handlers[event] = handle; } });
    const reply = await handlers.tool_call({ toolName: "write", input: { path: process.argv[2] } }, { cwd: process.cwd() });
    console.log(reply?.block ?? false);`,
  );
  const isBlocked = (path) => JSON.parse(home.run([program, path], { program: process.execPath }).stdout);
  assert.deepEqual(["a.txt", "@a.txt", "@~/.bashrc", "file:///etc/hosts"].map(isBlocked), [false, false, true, true]);
});

test("selftest passes whatever the user's policy, and fails on a provider that refuses", async (context) => {
  const home = createHome();
  home.write(
    ".bashguard/policy.toml",
    'version = 1\n[[rule]]\nid = "all"\naction = "deny"\nmatch = "."\nreason = "No"\n',
  );
  const offline = home.run(["selftest"]);
  assert.equal(offline.status, 0, offline.stdout);

  const server = createServer((_, response) => response.writeHead(401).end()).listen(0, "127.0.0.1");
  context.after(() => server.close());
  await once(server, "listening");
  const env = {
    ...home.place.env,
    CLOCKED_API_KEY: TOKEN,
    BASHGUARD_ENDPOINT: `http://127.0.0.1:${server.address().port}/`,
  };
  const online = await promisify(execFile)(binary, ["selftest"], { ...home.place, env }).catch((failure) => failure);
  assert.match(online.stdout, /fault .*401/);
  assert.deepEqual([online.code, online.stdout.includes(TOKEN)], [1, false]);
});

test("bash completes subcommands and options", () => {
  const script = createHome().run(["completions", "bash"]).stdout;
  const complete =
    'COMP_WORDS=(bashguard "$@"); COMP_CWORD=$#; _bashguard bashguard "${!#}" ""; echo "${COMPREPLY[@]}"';
  const offered = (...words) =>
    execFileSync("bash", ["-s", "--", ...words], { input: script + complete, encoding: "utf8" });
  assert.deepEqual([offered("doc"), offered("install", "--dry")], ["doctor\n", "--dry-run\n"]);
});
