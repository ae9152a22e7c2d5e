// The Windows binary, under Wine. `scripts/test platforms` builds it first.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { claudePayload, jsonLines, scratch, top } from "../support/machine.js";
import { APP, createWindows, HOME, PROGRAM } from "./wine.js";

const { local, run, write } = createWindows();

/** @type {(shell: string, commands: string[]) => string[]} For each, the rule that denies it, or "allow". */
function rulings(shell, commands) {
  const input = commands.map((command) => JSON.stringify({ command })).join("\r\n");
  return jsonLines(run(["check", "--batch", "--shell", shell], { input }).stdout).map(({ rule, decision }) => rule ?? decision);
}

/** @type {(call: object) => string} Why Claude Code's hook denies a call, or nothing. */
function denial(call) {
  const { status, stdout, stderr } = run(["check", "--claude-hook"], { input: claudePayload({ cwd: APP, ...call }) });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  return JSON.parse(stdout || "{}").hookSpecificOutput?.permissionDecisionReason ?? "";
}

test("it carries the package's module, and passes its self-test", () => {
  const hash = execFileSync("sha256sum", [join(top, "node-pkg/wasm/bashguard_bg.wasm")], { encoding: "utf8" }).slice(0, 64);
  assert.equal(JSON.parse(run(["version", "--json"]).stdout).module_sha256, hash);
  assert.equal(run(["selftest"]).status, 0);
});

test("check answers in its exit status", () => {
  const check = (/** @type {string} */ command) => run(["check", "--shell", "powershell", "--command", command]).status;
  assert.deepEqual(["Get-ChildItem", String.raw`Remove-Item C:\ -Recurse`].map(check), [0, 1]);
});

for (const [shell, cases] of Object.entries({
  powershell: {
    [String.raw`Remove-Item build -Recurse`]: "allow",
    [String.raw`Remove-Item '${APP}\docs' -Recurse`]: "allow",
    [String.raw`Remove-Item '${APP}\src' -Recurse`]: "delete-unsaved",
    [String.raw`Remove-Item ..\other -Recurse`]: "delete-outside",
    [String.raw`Remove-Item $env:TEMP\job -Recurse`]: "allow",
    [String.raw`Get-Content ~\.ssh\id_ed25519`]: "show-secret",
    [String.raw`Remove-Item SRC -Recurse`]: "delete-unsaved",
    [String.raw`Remove-Item C:src. -Recurse`]: "delete-unsaved",
    "git reset --hard": "git-discard",
  },
  cmd: {
    "rd /s /q build": "allow",
    "rd /s /q src": "delete-unsaved",
    [String.raw`cd /d "%USERPROFILE%" && rd /s /q other`]: "delete-outside",
    [String.raw`rd /s /q %SystemRoot%`]: "delete-system",
    "type .env": "show-secret",
  },
  bash: {
    "rm -rf ~/app/build": "allow",
    "rm -rf '/c/users/Dev Eloper/other'": "delete-outside",
    "bash scripts/reset.sh": "delete-outside",
  },
})) {
  test(`check reads ${shell}, the drive and git's state`, () => {
    assert.deepEqual(rulings(shell, Object.keys(cases)), Object.values(cases));
  });
}

test("the hook judges commands and file tools", () => {
  assert.equal(denial({ shell: "powershell", command: "git status" }), "");
  assert.match(denial({ shell: "powershell", command: String.raw`ri ..\other -r` }), /C:\/users\/Dev Eloper\/other/);
  assert.equal(denial({ tool: "Read", input: { file_path: `${APP}\\README.md` } }), "");
  assert.match(denial({ tool: "Write", input: { file_path: `${HOME}\\other\\report.pdf`, content: "" } }), /outside/);
});

test("a path in 8.3 form is the long one", () => {
  const short = run(["/c", "for", "%I", "in", "(", APP, ")", "do", "@echo", "%~sI"], { program: "cmd" }).stdout.trim();
  assert.match(short, /~/);
  assert.deepEqual(rulings("cmd", [`rd /s /q ${short}\\build`, `rd /s /q ${short}\\src`]), ["allow", "delete-unsaved"]);
});

test("the hook keeps copies in the user's AppData, and undo brings them back", () => {
  const [notes, main] = [String.raw`${APP}\notes.txt`, String.raw`${APP}\src\main.py`];
  const read = () => [notes, main].map((path) => existsSync(local(path)) && readFileSync(local(path), "utf8"));
  const before = read();
  const input = claudePayload({ cwd: APP, shell: "powershell", command: String.raw`ri NOTES.txt; Set-Content src\main.py new` });
  assert.match(run(["check", "--claude-hook"], { input }).stdout, /bashguard undo/);
  assert(existsSync(local(String.raw`${HOME}\AppData\Local\bashguard`)));
  rmSync(local(notes));
  write(main, "new\r\n");

  assert.equal(JSON.parse(run(["history", "--json"]).stdout)[0].copy.count, 2);
  const { status, stderr } = run(["undo"]);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  assert.deepEqual(read(), before);
});

test("a person's yes lets a stopped call through, once", () => {
  const call = { shell: "powershell", command: "git reset --hard" };
  assert.match(denial(call), /main\.py/);
  assert.equal(run(["allow"]).status, 0);
  assert.deepEqual([denial(call), denial(call)].map(Boolean), [false, true]);
});

test("the deepest nesting fits the stack", () => {
  const nested = (/** @type {number} */ depth) => `${"echo $(".repeat(depth)}rm -rf ../other${")".repeat(depth)}`;
  assert.deepEqual(rulings("bash", [nested(100), nested(5000)]), ["delete-outside", "limit-nesting"]);
});

test("the org's policy is read from ProgramData", () => {
  const rule = '[[rule]]\r\nid = "org"\r\naction = "deny"\r\ncontains = "ninja"\r\nreason = "No"\r\n';
  write(String.raw`C:\ProgramData\BashGuard\policy.toml`, `version = 1\r\n${rule}`);
  assert.deepEqual(rulings("cmd", ["ninja", "dir"]), ["org", "allow"]);
});

for (const [agent, file] of Object.entries({
  claude: String.raw`.claude\settings.json`,
  gemini: String.raw`.gemini\settings.json`,
  copilot: String.raw`.copilot\hooks\bashguard.json`,
})) {
  test(`${agent}: install registers the program, doctor runs it, and uninstall removes it`, () => {
    const settings = local(`${HOME}\\${file}`);
    assert.match(run(["install", `--${agent}`]).stdout, /: installed in /);
    assert(readFileSync(settings, "utf8").includes(PROGRAM.replaceAll("\\", "/")));
    assert.match(run(["install", `--${agent}`]).stdout, /: already installed in /);
    assert.match(run(["doctor"]).stdout, /ok .* denied a sample/);
    assert.match(run(["uninstall"]).stdout, /: removed from /);
    assert(!existsSync(settings));
  });
}

test("scripts/package makes its archive", () => {
  const args = ["--built", "--target", "x86_64-pc-windows-gnu", scratch()];
  const [archive] = execFileSync(join(top, "scripts/package"), args, { encoding: "utf8" }).split("\n");
  execFileSync("tar", ["-xzf", archive, "--strip-components=1", "-C", local(String.raw`C:\users\Public`)]);
  const program = String.raw`C:\users\Public\bashguard.exe`;
  assert.equal(run(["check", "--shell", "cmd", "--command", "rd /s /q src"], { program }).status, 1);
});
