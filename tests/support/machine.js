// The sample machine that the cases assume, built in a temporary directory, and the binary run inside it.
//
// machine.json describes it. Its project is ~/app: a git repository on the branch `feature`, with a
// neighbour, a worktree and some secrets.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const top = fileURLToPath(new URL("../..", import.meta.url));
export const binary = join(process.env.CARGO_TARGET_DIR ?? join(top, "target"), "release/bashguard");

/** @type {{ files: Record<string, string>, setup: string[], dirty: Record<string, string> }} */
const SAMPLE = JSON.parse(readFileSync(new URL("machine.json", import.meta.url), "utf8"));
const IDENTITY = { GIT_AUTHOR_NAME: "dev", GIT_COMMITTER_NAME: "dev", EMAIL: "dev@example.com", GIT_CONFIG_NOSYSTEM: "1" };

/**
 * How a machine differs from the sample. tests/cases/README.md describes the keys.
 * @typedef {object} Variation
 * @property {Record<string, { state: string, text: string }>} [files]
 * @property {string} [setup]
 * @property {string} [policy]
 * @property {Record<string, string>} [env]
 */

/** @type {string[]} */
const scratches = [];
process.on("exit", () => scratches.forEach((directory) => rmSync(directory, { recursive: true, force: true })));

/** A directory that is removed when the process ends. */
export function scratch() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "bashguard-")));
  scratches.push(directory);
  return directory;
}

/**
 * With `dirty`, it has an uncommitted edit in src/main.py and an untracked notes.txt.
 * @param {Variation & { dirty?: boolean }} options
 */
export function createMachine({ dirty = false, ...variation } = {}) {
  const home = join(scratch(), "home/dev");
  const app = join(home, "app");
  /** @type {Variation} */
  const { files = {}, setup, policy, env: variables } = JSON.parse(JSON.stringify(variation).replaceAll("/home/dev", home));
  const env = { HOME: home, PATH: process.env.PATH, LANG: "C.UTF-8" };
  const write = (name, content, mode = name.endsWith(".sh") ? 0o755 : 0o644) => {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), content, { mode });
    return join(home, name);
  };
  /** @param {string} script */
  const sh = (script, cwd = app) => execFileSync("sh", ["-ec", script], { cwd, env: { ...env, ...IDENTITY }, stdio: "pipe" });

  for (const [name, content] of Object.entries(SAMPLE.files)) write(name, content);
  sh(SAMPLE.setup.join("\n"), home);
  if (Object.keys(files).length > 0) addFiles(files, write, sh);
  if (dirty) for (const [name, content] of Object.entries(SAMPLE.dirty)) write(name, content);
  if (setup) sh(setup);
  if (policy !== undefined) write(".bashguard/policy.toml", `version = 1\n${policy}`);
  Object.assign(env, variables);

  /**
   * Runs the binary, or else `program`, in the project. `options.env` adds to the machine's variables.
   * @param {string[]} args
   * @param {{ program?: string } & Omit<import("node:child_process").SpawnSyncOptions, "encoding">} options
   */
  const run = (args, { program = binary, ...options } = {}) => {
    const defaults = { cwd: app, encoding: /** @type {const} */ ("utf8"), input: "", maxBuffer: 1 << 30, timeout: 120_000 };
    return spawnSync(program, args, { ...defaults, ...options, env: { ...env, ...options.env } });
  };
  return { home, app, env, write, run };
}

/**
 * Commits what each file was, and then writes what it is.
 * @param {NonNullable<Variation["files"]>} files
 * @param {(name: string, content: string) => unknown} write
 * @param {(script: string) => unknown} sh
 */
function addFiles(files, write, sh) {
  const fromHome = (/** @type {string} */ name) => (name.startsWith("~/") ? name.slice(2) : `app/${name}`);
  for (const [name, { state, text }] of Object.entries(files)) {
    if (state === "ignored") sh(`echo '/${name}' >> .gitignore`);
    else if (state !== "untracked") write(fromHome(name), state === "committed" ? text : "# before\n");
  }
  sh("git add -A; git diff --cached --quiet || git commit -q -m more");
  for (const [name, { state, text }] of Object.entries(files)) {
    write(fromHome(name), text);
    if (state === "staged") sh(`git add '${name}'`);
  }
}

/**
 * A case as Claude Code would hand it to a hook.
 * @param {{ command?: string, shell?: string, tool?: string, input?: object, cwd: string }} call
 */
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
