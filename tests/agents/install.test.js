// `install`, `uninstall` and `doctor`, on settings files in a scratch home.
import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { binary, top } from "../support/machine.js";
import { createHome } from "./home.js";

const FILES = {
  claude: ".claude/settings.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  cursor: ".cursor/hooks.json",
  copilot: ".copilot/hooks/bashguard.json",
  qwen: ".qwen/settings.json",
  kimi: ".kimi-code/config.toml",
  pi: ".pi/agent/extensions/bashguard.js",
  opencode: ".config/opencode/plugins/bashguard.js",
};
const OTHER = '{"matcher":"Bash","hooks":[{"type":"command","command":"other check --claude-hook"}]}';

for (const [agent, file] of Object.entries(FILES)) {
  test(`${agent}: installs once from an awkward path, answers, and leaves no file behind`, () => {
    const home = createHome();
    const program = home.write(`my "tools"/it's $here/bashguard`, fs.readFileSync(binary), 0o755);
    const before = home.files();
    assert.match(home.run(["install", `--${agent}`], { program }).stdout, /: installed in /);
    const installed = home.read(file);
    assert.match(home.run(["install"], { program }).stdout, /: already installed in /);
    assert.equal(home.read(file), installed);
    assert.match(home.run(["doctor"]).stdout, /ok .* denied a sample/);
    assert.match(home.run(["uninstall"]).stdout, /: removed from /);
    assert.deepEqual(home.files(), before);
  });
}

for (const [name, agent, text] of [
  [
    "other hooks and key order",
    "claude",
    `{\n\t"z": 1.50,\n\t"hooks": {\n\t\t"PreToolUse": [${OTHER}]\n\t},\n\t"a": "é"\n}`,
  ],
  ["one line", "claude", '{"z":1,"hooks":{"PreToolUse":[]},"a":2}'],
  ["an empty object", "claude", "{}\n"],
  ["an empty file", "codex", ""],
  ["comments", "gemini", '// top\n{\n  "z": 1, // side\n  /* block */\n  "hooks": {\n    // none yet\n  }\n}\n'],
  ["TOML tables and no last line break", "kimi", '# top\n[[hooks]]\nevent = "Stop"\ncommand = "x"\n\n[z]\na = [\n  [1],\n]'],
  ["TOML in CRLF", "kimi", "\uFEFFz = 1\r\n"],
  ["CRLF and a byte-order mark", "gemini", '\uFEFF{\r\n  "z": 1\r\n}\r\n'],
]) {
  test(`settings with ${name} come through`, () => {
    const [home, file] = [createHome(), FILES[agent]];
    home.write(file, text, 0o640);
    assert.equal(home.run(["install"]).status, 0);
    const kept = [...text].reduce(
      (at, character) => (at < 0 ? at : home.read(file).indexOf(character, at) + 1 || -1),
      0,
    );
    assert.notEqual(kept, -1, "every character is still there, in order");
    assert.equal(/[^\r]\n/.test(home.read(file)) && text.includes("\r"), false);
    assert.equal(home.read(`${file}.bak`), text);
    for (const name of [file, `${file}.bak`]) assert.equal(fs.statSync(home.path(name)).mode & 0o777, 0o640);
    assert.equal(home.run(["uninstall"]).status, 0);
    assert.equal(home.read(file), text);
  });
}

test("uninstall keeps what was changed since, and a neighbour in our group", () => {
  const home = createHome();
  home.run(["install", "--claude"]);
  const settings = JSON.parse(home.read(FILES.claude));
  const neighbour = { type: "command", command: "bashguard-notify.sh" };
  settings.hooks.PreToolUse[0].hooks.push(neighbour);
  home.write(FILES.claude, JSON.stringify({ ...settings, model: "x" }));
  home.run(["uninstall"]);
  const { hooks, model } = JSON.parse(home.read(FILES.claude));
  assert.deepEqual([hooks.PreToolUse[0].hooks, model], [[neighbour], "x"]);
});

test("older entries are replaced by one, which blocks on failure, and an earlier backup survives", () => {
  const home = createHome();
  const old = (command) => ({ matcher: "Bash", hooks: [{ type: "command", command }] });
  const entries = [old("/old/bashguard check --claude-hook"), JSON.parse(OTHER), old("bashguard hook claude")];
  home.write(FILES.claude, JSON.stringify({ hooks: { PreToolUse: entries } }));
  home.write(`${FILES.claude}.bak`, "mine");
  home.write(".bashguard/config.toml", "[integrations.claude]\ntimeout_s = 7\n");
  home.run(["install"]);
  const [ours, ...rest] = JSON.parse(home.read(FILES.claude)).hooks.PreToolUse;
  assert.deepEqual([ours.hooks[0].timeout, ours.hooks[0].onFailure, rest], [7, "block", [JSON.parse(OTHER)]]);
  assert.equal(home.read(`${FILES.claude}.bak.1`), "mine");
});

test("a symlinked file stays a symlink", () => {
  const home = createHome();
  home.write("dotfiles/claude.json", "{}");
  fs.mkdirSync(home.path(".claude"));
  fs.symlinkSync("../dotfiles/claude.json", home.path(FILES.claude));
  home.run(["install"]);
  assert.equal(fs.lstatSync(home.path(FILES.claude)).isSymbolicLink(), true);
  assert.match(home.read("dotfiles/claude.json"), /PreToolUse/);
});

for (const [text, message] of [
  ['{\n  "a": 1\n  "b": 2\n}', /settings\.json, line [23],/],
  ['{\n  "a": 1,\n  // Claude Code drops a file with a comment\n  "b": 2}', /line 3,.*Claude Code cannot read it/],
  ['{"hooks": []}', /`hooks` should be an object/],
  ["[]", /should be an object/],
  [Buffer.from("\uFEFF{}", "utf16le"), /not saved as UTF-8/],
]) {
  test(`a file that gets ${message} is left alone, and the other agents go ahead`, () => {
    const home = createHome();
    home.write(FILES.claude, text);
    const { status, stderr } = home.run(["install", "--claude", "--gemini"]);
    assert.deepEqual([status, fs.readFileSync(home.path(FILES.claude))], [2, Buffer.from(text)]);
    assert.match(stderr, message);
    assert.deepEqual(home.files(), [FILES.claude, FILES.gemini]);
  });
}

test("a dry run prints the result and writes nothing", () => {
  const home = createHome();
  const { files } = JSON.parse(home.run(["install", "--gemini", "--opencode", "--dry-run"]).stdout);
  assert.equal(files.find((file) => file.agent === "gemini").settings.hooks.BeforeTool[0].hooks[0].timeout, 15000);
  assert.deepEqual([new Set(files.map((file) => file.action)), home.files()], [new Set(["create"]), []]);
});

test("the place can be chosen, but not ambiguously", () => {
  const home = createHome();
  for (const [args, file, env] of [
    [["--codex", "--project"], "app/.codex/hooks.json"],
    [["--settings", "../x.json"], "x.json"],
    [["--opencode", "--config-dir", "../oc"], "oc/plugins/bashguard.js"],
    [["--claude"], "moved/settings.json", { CLAUDE_CONFIG_DIR: home.path("moved") }],
  ]) {
    home.run(["install", ...args], { env });
    assert.match(home.read(file), /bashguard/);
    assert.match(home.run(["doctor", ...args], { env }).stdout, /denied a sample/);
  }
  for (const args of [
    [],
    ["--config-dir", "x"],
    ["--claude", "--codex", "--settings", "x"],
    ["--claude", "--from", "x"],
  ]) {
    assert.equal(home.run(["install", ...args]).status, 2, args.join(" "));
  }
});

test("a local package is used where it lies", () => {
  const home = createHome();
  for (const name of ["package.json", "src", "wasm"]) {
    fs.cpSync(join(top, "node-pkg", name), home.path(`my #1 checkout/node-pkg/${name}`), { recursive: true });
  }
  home.run(["install", "--opencode", "--from", home.path("my #1 checkout")]);
  assert.deepEqual(
    home.files().filter((name) => name.startsWith(".config")),
    [FILES.opencode],
  );
  assert.match(home.run(["doctor"]).stdout, /the plugin denied a sample/);
});

test("a package that OpenCode's config names is not installed twice, and is removed from it", () => {
  const [home, config] = [createHome(), ".config/opencode/opencode.jsonc"];
  home.write(config, '{\n  // Mine.\n  "plugin": ["other", "bashguard-wasm@0.1.0"],\n}\n');
  assert.match(home.run(["install"]).stdout, /already installed in .*opencode\.jsonc/);
  home.run(["uninstall"]);
  assert.equal(home.read(config), '{\n  // Mine.\n  "plugin": ["other"],\n}\n');
});

const script = (text) => (home) => {
  home.run(["install", "--claude", "--from", home.write("tools/bashguard", `#!/bin/sh\n${text}\n`, 0o755)]);
};
const put = (file, text) => (home) => home.write(file, text);
const edit = (file, from, to) => (home) => home.write(file, home.read(file).replace(from, to));

for (const [agent, spoil, message, env] of [
  ["claude", put("app/.claude/settings.json", '{"disableAllHooks":true}'), /switched off by `disableAllHooks`/],
  ["claude", put("app/.claude/settings.local.json", '{"env":{"BASHGUARD_DISABLE":"1"}}'), /env\.BASHGUARD_DISABLE/],
  ["claude", edit(FILES.claude, "Bash|", ""), /does not cover shell commands/],
  ["claude", edit(FILES.claude, "{", "{ // note"), /line 1.*cannot read it/],
  ["claude", edit(FILES.claude, binary, "/gone/bashguard"), /is missing/],
  ["claude", script("exit 0"), /let a sample .* pass/],
  ["claude", script(`echo '{"version":"0.0.1","module_sha256":"0"}'`), /another build \(0\.0\.1\)/],
  ["claude", () => {}, /BASHGUARD_DISABLE/, { BASHGUARD_DISABLE: "1" }],
  ["claude", put(".bashguard/policy.toml", "version = 1\n[[rule]\n"), /policy\.toml:2:/],
  ["claude", put(".bashguard/config.toml", "[policy]\nfail_mod = 1\n"), /config\.toml:2:/],
  ["claude", put(".bashguard/credentials", "a-key-that-others-can-read"), /chmod 600/],
  ["gemini", put("app/.gemini/settings.json", '{"hooksConfig":{"disabled":["bashguard"]}}'), /hooksConfig\.disabled/],
  ["gemini", put(".gemini/trustedFolders.json", '{"/":"DO_NOT_TRUST"}'), /no hook runs in .*not trusted/],
  ["copilot", put("app/.github/copilot/settings.json", '{"disableAllHooks":true}'), /off by .*copilot.settings\.json/],
  ["copilot", put("app/.claude/settings.json", '{"disableAllHooks":true}'), /off by .*claude.settings\.json/],
  ["qwen", put("app/.qwen/settings.json", '{"disableAllHooks":true}'), /off by .*qwen.settings\.json/],
  ["kimi", edit(FILES.kimi, "[[hooks]]", "[[hooks]"), /line 2.*Kimi Code cannot read it/],
  ["opencode", put("app/opencode.json", '{"plugins":["-bashguard"]}'), /switched off by `plugins`/],
  ["opencode", put(`${dirname(FILES.opencode)}/bashguard-wasm/wasm/bashguard_bg.wasm`, ""), /could not verify/],
]) {
  test(`doctor finds ${message}`, () => {
    const home = createHome();
    home.run(["install", `--${agent}`]);
    assert.equal(home.run(["doctor"]).status, 0);
    spoil(home);
    const { status, stdout } = home.run(["doctor"], { env });
    assert.match(stdout, new RegExp(`fault .*${message.source}.*\n +fix: .`));
    assert.equal(status, 1);
  });
}

test("doctor finds that Copilot CLI skips a project's hook until the folder is trusted", () => {
  const home = createHome();
  home.run(["install", "--copilot", "--project"]);
  assert.match(home.run(["doctor"]).stdout, /fault .* is not trusted/);
  home.write(".copilot/config.json", `// Managed.\n${JSON.stringify({ trustedFolders: [home.path("app")] })}`);
  assert.equal(home.run(["doctor"]).status, 0);
});

test("Kimi Code takes no project's hook, and a list that is not in tables is left alone", () => {
  const home = createHome();
  assert.match(home.run(["install", "--kimi", "--project"]).stderr, /takes no hook from a project/);
  home.write(FILES.kimi, "hooks = []\n");
  assert.match(home.run(["install"]).stderr, /`\[\[hooks\]\]` tables.*left untouched/);
  assert.deepEqual([home.files(), home.read(FILES.kimi)], [[FILES.kimi], "hooks = []\n"]);
});

test("what a killed install left is removed by the next", () => {
  const home = createHome();
  home.write(".claude/.bashguard-unfinished-a1b2c3", "{");
  home.run(["install"]);
  assert.deepEqual(home.files(), [FILES.claude]);
});

test("doctor does not run a program that a project names", () => {
  const home = createHome();
  const program = home.write("app/bashguard", `#!/bin/sh\n: > '${home.path("ran")}'\n`, 0o755);
  home.run(["install", "--claude", "--project", "--from", program]);
  assert.equal(home.run(["doctor", "--claude"]).status, 1);
  assert.equal(fs.existsSync(home.path("ran")), false);
});
