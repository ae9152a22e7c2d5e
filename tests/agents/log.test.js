// The decision log as an org keeps it.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";

import { createHome } from "./home.js";

function withOrgLog() {
  const home = createHome();
  const BASHGUARD_POLICY_ORG = home.write("org.toml", 'version = 1\n[log]\nfile = "~/audit/log"\nmax_megabytes = 1\n');
  const call = (tool_name, tool_input) => {
    const input = JSON.stringify({ session_id: "talk-1", cwd: home.path("app"), tool_name, tool_input });
    return home.run(["hook", "claude"], { input, env: { BASHGUARD_POLICY_ORG, BASHGUARD_LOG: "/dev/null" } });
  };
  return { home, call };
}

test("a line has the conversation's id, no unprintable character and no file's content", () => {
  const { home, call } = withOrgLog();
  call("Bash", { command: "echo '\x1b[2J\u202e'" });
  call("mcp__filesystem__write_file", { path: "a.txt", content: "private words" });
  const [first, second] = home.read("audit/log").trim().split("\n").map(JSON.parse);
  assert.deepEqual([first.conversation, first.call], ["talk-1", "echo '\\u{1b}[2J\\u{202e}'"]);
  assert.match(second.call, /^mcp__filesystem__write_file a\.txt \(arguments [0-9a-f]{16}\)$/);
});

test("a full log is set aside, and the four newest such files are kept", () => {
  const { home, call } = withOrgLog();
  const old = [1, 2, 3, 4].map((n) => `log.100000000000${n}-1`);
  for (const name of [...old, "log.mine"]) home.write(`audit/${name}`, "");
  const full = "x".repeat(1 << 20);
  home.write("audit/log", full);
  call("Bash", { command: "ls" });
  const names = readdirSync(home.path("audit")).sort();
  assert.deepEqual(names.toSpliced(4, 1), ["log", ...old.slice(1), "log.mine"]);
  assert.deepEqual([home.read(`audit/${names[4]}`) === full, JSON.parse(home.read("audit/log")).call], [true, "ls"]);
});
