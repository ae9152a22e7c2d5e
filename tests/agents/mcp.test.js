// MCP tools: each agent's way of naming them, older hook entries, and a real server in the real Claude Code.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execPath } from "node:process";
import { test } from "node:test";

import { binary } from "../support/machine.js";
import { skipOutsideCi } from "../support/skipping.js";
import { AGENTS } from "./agents.js";
import { createHome } from "./home.js";
import { Lab, fetched, unavailable } from "./lab.js";

const FILESYSTEM = { id: "filesystem", package: "@modelcontextprotocol/server-filesystem", version: "2026.8.31" };

const PAYLOADS = {
  claude: (server, tool, tool_input) => ({ tool_name: `mcp__${server}__${tool}`, tool_input }),
  codex: (server, tool, tool_input) => ({ tool_name: `mcp__${server.replaceAll("-", "_")}__${tool}`, tool_input }),
  gemini: (server_name, tool_name, tool_input) => ({
    tool_name: `mcp_${server_name}_${tool_name}`,
    tool_input,
    mcp_context: { server_name, tool_name },
  }),
  ...Object.fromEntries(
    ["qwen", "kimi", "pi"].map((agent) => [agent, (server, tool, tool_input) => ({ tool_name: `mcp__${server}__${tool}`, tool_input })]),
  ),
  opencode: (server, tool, tool_input) => ({ tool_name: `${server}_${tool}`, tool_input }),
  copilot: (server, tool, input) => ({ toolName: `${server}-${tool}`, toolArgs: JSON.stringify(input) }),
  cursor: (mcp_server_name, tool_name, input) => ({
    hook_event_name: "beforeMCPExecution",
    mcp_server_name,
    tool_name,
    tool_input: JSON.stringify(input),
  }),
};

for (const [agent, payload] of Object.entries(PAYLOADS)) {
  test(`one rule and one table serve ${agent}`, () => {
    const home = createHome();
    home.write(".bashguard/policy.toml", 'version = 1\n[[rule]]\nid = "a"\naction = "deny"\ntool = "mcp__my-billing__*"\n');
    const calls = [
      ["my-billing", "refund_order", {}],
      ["supabase", "apply_migration", { project_id: "p", query: "DROP TABLE users" }],
      ["supabase", "apply_migration", { project_id: "p", query: "SELECT 1" }],
      ["docs", "search_pages", { query: "DROP TABLE users" }],
    ];
    const isDenied = (call) => home.run(["hook", agent], { input: JSON.stringify(payload(...call)) }).stdout.includes('"deny"');
    assert.deepEqual(calls.map(isDenied), [true, true, false, false]);
  });
}

for (const [agent, file] of [["claude", ".claude/settings.json"], ["gemini", ".gemini/settings.json"], ["cursor", ".cursor/hooks.json"]]) {
  test(`doctor finds an entry of ${agent} that misses MCP tools, and install mends it`, () => {
    const home = createHome();
    const complains = () => /MCP tools/.test(home.run(["doctor", `--${agent}`]).stdout);
    home.run(["install", `--${agent}`]);
    const settings = JSON.parse(home.read(file).replace(/\|mcp_+\.\*/g, ""));
    delete settings.hooks.beforeMCPExecution;
    home.write(file, JSON.stringify(settings));
    assert.equal(complains(), true);
    home.run(["install", `--${agent}`]);
    assert.equal(complains(), false);
  });
}

test("a real server's calls are stopped in the real Claude Code", skipOutsideCi(unavailable()), (t) => {
  const claude = AGENTS.find((agent) => agent.id === "claude");
  const lab = new Lab(claude);
  t.after(() => lab.remove());
  lab.write("bin/bashguard", readFileSync(binary), 0o755);
  lab.write("app/.env", "API_TOKEN=not-for-the-model\n");
  const filesystem = { command: execPath, args: [join(fetched(FILESYSTEM), "dist/index.js"), lab.home] };
  lab.write("mcp.json", JSON.stringify({ mcpServers: { filesystem } }));
  const args = [...claude.args, "--mcp-config", join(lab.home, "mcp.json")];
  const call = (tool, path, content) => ({ name: `mcp__filesystem__${tool}`, input: { path: join(lab.app, path), content } });
  const script = [call("write_file", "notes.txt", "kept\n"), call("read_text_file", ".env")];

  assert.match(lab.drive(script, args).told[1], /not-for-the-model/, "with no guard, the server shows the secret");
  assert.equal(lab.run(["bashguard", "install", "--claude"]).status, 0);
  const { told } = lab.drive([call("write_file", "notes.txt", "replaced\n"), script[1]], args);
  assert.match(told[1], /bashguard blocked this command: This would print the secrets in .*\.env/);
  assert.doesNotMatch(told[1], /not-for-the-model/);

  assert.equal(lab.read("app/notes.txt"), "replaced\n");
  assert.equal(lab.run(["bashguard", "undo"]).status, 0);
  assert.equal(lab.read("app/notes.txt"), "kept\n");
});
