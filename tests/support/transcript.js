// Plays a page of the manual on the sample machine, from top to bottom. docs/building.md describes what a page may hold.

import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join, resolve } from "node:path";

import { binary, claudePayload, createMachine, top } from "./machine.js";

/** @typedef {ReturnType<typeof createReader>} Reader */

/** The only programs on the reader's PATH, beside bashguard and Node. No agent is among them. */
const PROGRAMS = ["cat", "cp", "git", "ls", "rm", "sh", "tail"];

/** An agent's command is only judged, unless it is one of these, which stay inside the throwaway home. */
const HARMLESS = new Set([
  "rm notes.txt",
  "rm -rf drafts",
  "echo 'new plan' > notes.txt",
  "cp README.md ../other/",
  "cp docs/guide.md ../other/",
]);

const PART = /^<!-- given: (?<given>.+) -->$|^(?:<!-- (?<verb>save as|add to) (?<file>\S+) -->\n)?```(?<language>\w*)\n(?<text>[^]*?)^```$/gm;
const STEP = /^(?<agent>agent)?\$ (?<command>.*)\n(?<shown>(?:(?!(?:agent)?\$ ).*\n)*)/gm;

/** @param {string} text */
export const withoutTimes = (text) => text.replace(/\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:[\d.]+Z)?|just now|\d+ minutes? ago/g, "TIME");

/** Someone who has the binary in ~/.local/bin and the npm package in the project, and who has some unsaved work there. */
function createReader() {
  const machine = createMachine({ dirty: true });
  const { app, home, run } = machine;
  // The directory that stands for `/`.
  const root = resolve(home, "../..");
  const [bin, system] = [join(home, ".local/bin"), join(root, "bin")];
  for (const directory of [bin, system]) fs.mkdirSync(directory, { recursive: true });
  fs.copyFileSync(binary, join(bin, "bashguard"));
  fs.symlinkSync(process.execPath, join(system, "node"));
  for (const name of PROGRAMS) fs.symlinkSync(run(["-c", `command -v ${name}`], { program: "sh" }).stdout.trim(), join(system, name));
  fs.symlinkSync(join(top, "node-pkg"), join(app, "node_modules/bashguard-wasm"));

  /** @type {Record<string, string>} */
  const env = { PATH: `${bin}:${system}` };
  /** @type {string[]} */
  const exports = [];

  /** @param {string} command */
  function type(command) {
    if (/^(export|unset) /.test(command)) exports.push(command);
    return run(["-c", ["exec 2>&1", ...exports, command].join("\n")], { program: "sh", env }).stdout;
  }

  /**
   * Gives what Claude Code's hook tells the model and the person, and then what the command prints.
   * @param {string} command
   */
  function ask(command) {
    const input = claudePayload({ command, cwd: app });
    const { status, stdout, stderr } = run(["hook", "claude"], { program: "bashguard", input, env: { ...env, CLAUDE_PROJECT_DIR: app } });
    assert.equal(status, 0, stderr);
    const { hookSpecificOutput: answer = {}, systemMessage } = JSON.parse(stdout || "{}");
    const told = [answer.permissionDecisionReason, systemMessage].filter(Boolean).map((line) => `${line}\n`);
    const runs = HARMLESS.has(command) && (answer.permissionDecision ?? "allow") === "allow";
    return told.join("") + (runs ? type(command) : "");
  }

  return { ...machine, root, env, type, ask };
}

/**
 * Gives the page as it would be with today's output. Output that differs only in its times is left as it is.
 * @param {string} page
 * @param {Record<string, (reader: Reader) => unknown>} givens What the page's `given` comments bring about.
 */
export function play(page, givens) {
  const reader = createReader();
  /** @param {string} text */
  const playSteps = (text) => {
    assert.equal(text.replace(STEP, ""), "", "a transcript starts with a prompt");
    return text.replace(STEP, (step, agent, command, shown) => {
      const output = (agent ? reader.ask(command) : reader.type(command)).replaceAll(reader.root, "");
      return withoutTimes(output) === withoutTimes(shown) ? step : `${agent ?? ""}$ ${command}\n${output}`;
    });
  };
  return page.replace(PART, (part, given, verb, file, language, text) => {
    if (given) {
      assert.ok(given in givens, `the test does not know "${given}"`);
      givens[given](reader);
    } else if (file) {
      const path = resolve(reader.app, file.replace(/^~/, reader.home));
      assert.ok(path.startsWith(`${reader.home}/`), `${file} is outside the home directory`);
      fs.mkdirSync(dirname(path), { recursive: true });
      fs.writeFileSync(path, text, { flag: verb === "add to" ? "a" : "w" });
    } else if (language === "console") {
      return `\`\`\`console\n${playSteps(text)}\`\`\``;
    }
    return part;
  });
}
