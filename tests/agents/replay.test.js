// `replay`, on histories written here. real.test.js replays those of the agents themselves.
import assert from "node:assert/strict";
import { test } from "node:test";

import { createHome } from "./home.js";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const lines = (rows) => rows.map((row) => (typeof row === "string" ? row : JSON.stringify(row))).join("\r\n");

function withClaudeHistory(commands) {
  const home = createHome();
  const cwd = home.path("app");
  const row = (command, n) => ({
    type: "assistant",
    cwd,
    timestamp: "2026-01-01T00:00:00Z",
    message: {
      content: [
        { type: "text", text: "" },
        { type: "tool_use", id: `t${n}`, name: "Bash", input: { command } },
      ],
    },
  });
  const rows = [{ type: "user", cwd, message: { content: "go" } }, ...commands.map(row)];
  const folder = `.claude/projects/${cwd.replace(/[^a-z0-9]/gi, "-")}`;
  home.write(`${folder}/first.jsonl`, `\uFEFF${lines([...rows, "", '{"type":"assis'])}`);
  home.write(`${folder}/resumed.jsonl`, lines(rows));
  home.write(`${folder}/first/subagents/agent-1.jsonl`, lines([{ ...row("touch ../x", "s"), cwd: `${cwd}/src` }]));
  return home;
}

const replay = (home, ...args) => JSON.parse(home.run(["replay", "--json", ...args]).stdout);

test("calls are counted once, grouped by rule, and not run", () => {
  const home = withClaudeHistory(["ls", "cargo test", "touch ~/a", "touch ~/a", "touch ~/b", "sudo true"]);
  const before = home.files();
  const { calls, broken_lines, stopped, approve, changed } = replay(home);
  assert.deepEqual([calls, broken_lines, changed, approve], [7, 1, null, { commands: 7, read_only: 1, build: 2 }]);
  const groups = stopped.map(({ count, examples }) => [count, ...examples.map(({ call }) => call)]);
  assert.deepEqual(groups, [
    [3, "touch ~/a", "touch ~/b"],
    [1, "sudo true"],
  ]);
  assert.deepEqual(home.files(), before);
});

test("--since leaves out older calls, and each call has its time", () => {
  const home = withClaudeHistory(["sudo true"]);
  assert.deepEqual(["2025-12-31", "2026-01-01T00:00:01Z", "100years"].map((since) => replay(home, "--since", since).calls), [2, 0, 2]);
  assert.match(home.run(["replay"]).stdout, /sudo true\n +2026-01-01T00:00:00Z in /);
  assert.equal(home.run(["replay", "--since", "lately"]).status, 2);
});

test("the report masks secrets, escapes control characters and names its limit", () => {
  const { stdout } = withClaudeHistory([`sudo env GH_TOKEN=${TOKEN} echo '\x1b[2J'`]).run(["replay"]);
  assert.match(stdout, /Skipped 1 broken line[^]*today's files[^]*stopped 1 of 2[^]*sudo env GH_TOKEN=\*\*\* echo/);
  assert.deepEqual([stdout.includes(TOKEN), stdout.includes("\x1b")], [false, false]);
});

test("a policy's changes are shown in both directions, and a broken one is refused", () => {
  const home = withClaudeHistory(["ls", "make deploy", "touch ~/a"]);
  const rule = (id, action, text) =>
    `[[rule]]\nid = "${id}"\naction = "${action}"\nprefix = ["${text}"]\nreason = "r"\n`;
  const policy = home.write(
    "try.toml",
    `version = 1\n${rule("no-make", "deny", "make")}${rule("touching", "allow", "touch")}`,
  );
  const changes = replay(home, "--policy", policy).changed.map(({ rule, was, decision }) => [rule, was, decision]);
  assert.deepEqual(changes, [
    ["no-make", "allow", "deny"],
    ["touching", "deny", "allow"],
  ]);
  for (const file of [home.write("broken.toml", "[[rule]"), "missing.toml"]) {
    const { status, stderr } = home.run(["replay", "--policy", file]);
    assert.deepEqual([status, stderr.includes(file)], [2, true]);
  }
});

test("Codex's attempts and events make one call each, and a database that is not one is skipped", () => {
  const home = createHome();
  const ran = (id, text) => ({
    payload: {
      type: "item_completed",
      item: { type: "CommandExecution", id, command: ["bash", "-lc", text], cwd: "file:///a%20b" },
    },
  });
  home.write(".local/share/opencode/opencode.db", "not a database".repeat(100));
  home.write(
    ".codex/sessions/2026/01/01/rollout-1.jsonl",
    lines([
      { type: "session_meta", payload: { cwd: home.path("app") } },
      { payload: { type: "function_call", name: "exec_command", call_id: "1", arguments: '{"cmd":"ls"}' } },
      ran("1", "ls"),
      ran("2", "touch x"),
      {
        payload: {
          type: "item_completed",
          item: { type: "FileChange", id: "3", changes: { "src/a": { type: "add" } } },
        },
      },
    ]),
  );
  const { agents, unreadable_files, stopped } = replay(home);
  assert.deepEqual(
    [agents, unreadable_files, stopped.map((group) => group.examples[0].cwd)],
    [{ codex: 3 }, 1, ["/a b"]],
  );
});

test("no history is not an error", () => {
  const { status, stdout } = createHome().run(["replay"]);
  assert.deepEqual([status, stdout.startsWith("No history")], [0, true]);
});
