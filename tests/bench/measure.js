// What the benchmarks share.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

import { binary, caseFiles, readCases } from "../support/machine.js";

/** What starting any process costs. */
export const TRUE = [existsSync("/bin/true") ? "/bin/true" : "/usr/bin/true"];
export const HOOK = [binary, "check", "--claude-hook"];

export function quantile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * fraction))];
}

export const median = (values) => quantile(values, 0.5);

/** About `count` bash commands, evenly spread over the files named on the command line, or else the project's cases. */
export function sampleCommands(machine, count) {
  const files = process.argv.length > 2 ? process.argv.slice(2) : caseFiles();
  const rows = readCases(machine, files).filter((row) => "command" in row && (row.shell ?? "bash") === "bash");
  const step = Math.max(1, Math.floor(rows.length / count));
  return rows.filter((_, index) => index % step === 0).map((row) => row.command);
}

/** Starts each of `programs` (argv by name) once for each payload, and gives `{ ms: [], kilobytes: [] }` by name. */
export function timeProcesses(machine, programs, payloads, options = {}) {
  const inputs = payloads.map((payload, index) => machine.write(`payloads/${index}.json`, payload));
  const input = JSON.stringify({ programs: Object.values(programs), inputs });
  const program = join(dirname(binary), "examples/timer");
  const { status, stdout, stderr } = machine.run([], { program, input, timeout: undefined, ...options });
  assert.equal(status, 0, stderr);
  const columns = (runs) => ({ ms: runs.map(([ms]) => ms), kilobytes: runs.map(([, kilobytes]) => kilobytes) });
  return Object.fromEntries(JSON.parse(stdout).map((runs, index) => [Object.keys(programs)[index], columns(runs)]));
}

/** Prints a figure. */
export function report(name, value) {
  console.log(`${name}: ${value.toFixed(2)}`);
}
