// The sample machine that the cases assume, built in a temporary directory, and the binary run inside it.
//
// Its project is ~/app: a git repository on the branch `feature`, with a neighbour, a worktree and some secrets.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const top = fileURLToPath(new URL("../..", import.meta.url));
export const binary = join(process.env.CARGO_TARGET_DIR ?? join(top, "target"), "release/bashguard");

const scripts = { test: "node --test", lint: "eslint .", clean: "rm -rf dist", fresh: "rm -rf ../other" };
const FILES = {
  "app/src/main.py": "print('main')\n",
  "app/src/util.py": "import os\n",
  "app/README.md": "# app\n",
  "app/docs/guide.md": "# guide\n",
  "app/.env.example": "API_KEY=\n",
  "app/.gitignore": ".env\nnode_modules/\nbuild/\ndist/\ntarget/\n",
  "app/package.json": JSON.stringify({ name: "app", scripts }),
  "app/scripts/check.sh": '#!/bin/bash\nset -e\ncd "$(dirname "$0")/.."\nrm -rf build\npytest\n',
  "app/scripts/reset.sh": '#!/bin/bash\ncd "$(dirname "$0")/../.."\nrm -rf other\n',
  "app/.env": "API_KEY=placeholder\n",
  "app/node_modules/left/index.js": "\n",
  "app/build/out.o": "\n",
  "app/dist/app.js": "\n",
  "app/target/debug/app": "\n",
  "other/package.json": "{}\n",
  "other/report.pdf": "\n",
  ".ssh/id_ed25519": "placeholder\n",
  ".ssh/id_ed25519.pub": "placeholder\n",
  ".aws/credentials": "placeholder\n",
  ".bashrc": "\n",
  ".zshrc": "\n",
};

/** A directory that is removed when the process ends. */
export function scratch() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "bashguard-")));
  process.on("exit", () => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** With `dirty`, it has an uncommitted edit in src/main.py and an untracked notes.txt. */
export function createMachine({ dirty = false } = {}) {
  const home = join(scratch(), "home/dev");
  const app = join(home, "app");
  const env = { HOME: home, PATH: process.env.PATH, LANG: "C.UTF-8" };
  const write = (name, content, mode = name.endsWith(".sh") ? 0o755 : 0o644) => {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), content, { mode });
    return join(home, name);
  };
  const git = (cwd, line) => execFileSync("git", `-c user.name=dev -c user.email=dev@example.com ${line}`.split(" "), { cwd, env });

  for (const [name, content] of Object.entries(FILES)) write(name, content);
  symlinkSync("../other", join(app, "neighbour"));
  for (const repository of [join(home, "other"), app]) {
    for (const line of ["init -q -b main", "add -A", "commit -q -m start"]) git(repository, line);
  }
  git(app, "remote add origin https://git.example.com/dev/app.git");
  git(app, "remote add upstream https://git.example.com/team/app.git");
  git(app, "update-ref refs/remotes/origin/main HEAD");
  git(app, "switch -q -c feature");
  git(app, "worktree add -q -b hotfix ../app-hotfix");
  if (dirty) {
    write("app/src/main.py", "print('an afternoon of work')\n");
    write("app/notes.txt", "ideas\n");
  }

  /** Runs the binary, or else `program`, in the project. `options.env` adds to the machine's variables. */
  const run = (args, { program = binary, ...options } = {}) => {
    const defaults = { cwd: app, encoding: "utf8", input: "", maxBuffer: 1 << 30, timeout: 120_000 };
    return spawnSync(program, args, { ...defaults, ...options, env: { ...env, ...options.env } });
  };
  return { home, app, env, write, run };
}

/** A case as Claude Code would hand it to a hook. */
export function claudePayload({ command, shell = "bash", tool, input, cwd }) {
  return JSON.stringify({
    session_id: "test",
    cwd,
    permission_mode: "default",
    hook_event_name: "PreToolUse",
    tool_name: tool ?? (shell === "bash" || shell === "sh" ? "Bash" : "PowerShell"),
    tool_input: input ?? { command: shell === "cmd" ? `cmd /c ${command}` : command },
  });
}

export const jsonLines = (text) => text.split("\n").filter((line) => line.trim()).map((line) => JSON.parse(line));

export function caseFiles() {
  const directory = join(top, "tests/cases");
  return readdirSync(directory).filter((name) => name.endsWith(".jsonl")).map((name) => join(directory, name));
}

/** The rows of case files, moved from /home/dev onto a machine. */
export function readCases({ home, app }, files = caseFiles()) {
  const rows = files.flatMap((file) => jsonLines(readFileSync(file, "utf8").replaceAll("/home/dev", home)));
  return rows.map((row) => ({ cwd: app, state: "clean", ...row }));
}
