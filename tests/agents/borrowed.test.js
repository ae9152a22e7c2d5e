// Agents that run a hook which was registered for another, and events beside the usual one.
import assert from "node:assert/strict";
import { test } from "node:test";

import { createHome } from "./home.js";

/** @type {(home: ReturnType<typeof createHome>, agent: string, payload: object) => any} */
const answer = (home, agent, payload) => JSON.parse(home.run(["hook", agent], { input: JSON.stringify(payload) }).stdout || "{}");
/** @type {(tool_name: string, tool_input: unknown, hook_event_name?: string) => object} */
const call = (tool_name, tool_input, hook_event_name = "PreToolUse") => ({ hook_event_name, tool_name, tool_input });
const command = "cat .env";

test("in Cursor, Claude Code's hook leaves a call to Cursor's own, so that one yes is enough", () => {
  const home = createHome();
  const borrowed = { ...call("Shell", { command }, "preToolUse"), cursor_version: "2" };
  const own = { hook_event_name: "beforeShellExecution", cursor_version: "2", command };
  const both = () => [answer(home, "claude", borrowed).permission, answer(home, "cursor", own).permission];
  assert.deepEqual(both(), ["deny", "deny"]);
  home.run(["install", "--cursor"]);
  assert.deepEqual(both(), [undefined, "deny"]);
  assert.equal(home.run(["allow", "--once"]).status, 0);
  assert.deepEqual([both(), both()], [[undefined, undefined], [undefined, "deny"]]);
  assert.equal(answer(home, "claude", call("Bash", { command })).hookSpecificOutput.permissionDecision, "deny");
});

test("so it does in Copilot CLI", () => {
  const home = createHome();
  const borrowed = { ...call("Bash", { command }), timestamp: "2026-01-01T00:00:00Z" };
  assert.equal(answer(home, "claude", borrowed).hookSpecificOutput.permissionDecision, "deny");
  home.run(["install", "--copilot"]);
  assert.deepEqual(answer(home, "claude", borrowed), {});
});

test("Cursor's reads come without the file's content, and it may not leave a shell open", () => {
  const home = createHome();
  home.run(["install", "--cursor"]);
  const { hooks } = JSON.parse(home.read(".cursor/hooks.json"));
  assert.deepEqual([hooks.beforeReadFile, hooks.preToolUse[0].matcher], [undefined, "Read|Write|Edit|StrReplace|Delete|ApplyPatch|Grep"]);
  assert.match(answer(home, "cursor", { hook_event_name: "beforeShellExecution", command: "bash" }).agent_message, /shell open/);
});

test("VS Code's tools are judged through either hook", () => {
  const home = createHome();
  home.write("app/.env", "API_TOKEN=hunter2\n");
  home.run(["install", "--copilot"]);
  const guarded = ".github/copilot/settings.json";
  /** @type {[string, object, string?][]} */
  const cases = [
    ["run_in_terminal", { command }, "deny"],
    ["run_in_terminal", { command: "ls" }],
    ["mcp_supabase_apply_migration", { project_id: "p", query: "DROP TABLE users" }, "deny"],
    ["read_file", { filePath: ".env" }, "deny"],
    ["create_file", { filePath: guarded }, "deny"],
    ["create_file", { filePath: ".github/copilot/notes.md" }],
    ["multi_replace_string_in_file", { replacements: [{ filePath: "a" }, { filePath: guarded }] }, "deny"],
    ["apply_patch", { input: `*** Add File: ${guarded}\n+x` }, "deny"],
    ["grep_search", { query: "api_token", includePattern: ".env", includeIgnoredFiles: true }, "deny"],
  ];
  for (const hook of ["claude", "copilot"]) {
    for (const [tool, input, expected] of cases) {
      const reply = answer(home, hook, { ...call(tool, input), timestamp: "2026-01-01T00:00:00Z" });
      assert.equal(reply.hookSpecificOutput?.permissionDecision, expected, `${hook} ${tool}`);
    }
  }
});

test("a skill's command is answered under its own event", () => {
  const { hookSpecificOutput } = answer(createHome(), "claude", call("Bash", { command }, "PreSkillShellCommand"));
  assert.deepEqual([hookSpecificOutput.hookEventName, hookSpecificOutput.permissionDecision], ["PreSkillShellCommand", "deny"]);
});
