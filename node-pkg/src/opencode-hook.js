// What the binary's `hook` does, for the OpenCode plugin and the Pi extension: in the same process.

import { closeSync, constants, mkdirSync, openSync, renameSync, rmSync, writeSync } from "node:fs";
import { dirname } from "node:path";

import { shared } from "./node.js";

/** @typedef {{ file: string, record: string, is_full: boolean, expired: string[] }} LogEntry */

/**
 * The module's answer to a tool call, which is empty where it has no objection.
 * @param {{ cwd: string }} payload
 * @param {"opencode" | "pi"} [agent]
 * @returns {Promise<string>}
 */
export async function answerOpenCode(payload, agent = "opencode") {
  const body = new TextEncoder().encode(JSON.stringify(payload));
  const reply = await shared.requestAsync({ hook: { agent } }, { cwd: payload.cwd, save: true }, body);
  const { stdout, log } = /** @type {{ stdout: string, log: LogEntry | null }} */ (reply);
  if (log) append(log);
  return stdout;
}

/**
 * One write in append mode, so that concurrent lines never mix. A log that fails changes no verdict.
 * @param {LogEntry} entry
 */
function append({ file, record, is_full, expired }) {
  if (is_full) setAside(file, expired);
  const { O_WRONLY, O_APPEND, O_CREAT, O_NONBLOCK } = constants;
  try {
    mkdirSync(dirname(file), { recursive: true });
    const descriptor = openSync(file, O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK, 0o600);
    try {
      writeSync(descriptor, `{"time":"${new Date().toISOString()}",${record.slice(1)}\n`);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    console.error(`bashguard: the decision log cannot be written: ${error}`);
  }
}

/**
 * @param {string} file
 * @param {string[]} expired
 */
function setAside(file, expired) {
  try {
    renameSync(file, `${file}.${Date.now()}-${process.pid}`);
    for (const old of expired) rmSync(old, { force: true });
  } catch (error) {
    // Where it is gone, another hook was quicker.
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== "ENOENT") console.error(`bashguard: the decision log cannot be set aside: ${error}`);
  }
}
