// The macOS binary cannot be run here, so this reads the file. `scripts/test platforms` builds it first.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { binary } from "../support/machine.js";

const file = readFileSync(join(dirname(binary), "../aarch64-apple-darwin/release/bashguard"));
const [SYMBOL_TABLE, LIBRARY, SIGNATURE] = [0x2, 0xc, 0x1d];

/** @type {(at: number) => string} */
const textAt = (at) => file.toString("utf8", at, file.indexOf(0, at));

/** @type {(kind: number) => number[]} Where the load commands of a kind start. */
function commands(kind) {
  const starts = [32];
  while (starts.length < file.readUInt32LE(16)) starts.push(starts.at(-1) + file.readUInt32LE(starts.at(-1) + 4));
  return starts.filter((at) => file.readUInt32LE(at) === kind);
}

test("it is a signed executable for Apple silicon", () => {
  const [MACH_O_64, ARM64, EXECUTABLE] = [0xfeedfacf, 0x100000c, 2];
  assert.deepEqual([0, 4, 12].map((at) => file.readUInt32LE(at)), [MACH_O_64, ARM64, EXECUTABLE]);
  assert.equal(commands(SIGNATURE).length, 1);
});

test("the module in it is compiled for that platform", () => {
  // wasmtime keeps compiled code as an ELF file everywhere, marked with an ABI of its own.
  const [WASMTIME, AARCH64] = [200, 183];
  const start = file.indexOf(Buffer.from([0x7f, ...Buffer.from("ELF"), 2, 1, 1, WASMTIME]));
  assert.equal(file.readUInt16LE(start + 18), AARCH64);
});

test("it loads only what macOS has, and leaves only the frameworks' symbols to be found there", () => {
  const libraries = commands(LIBRARY).map((at) => textAt(at + file.readUInt32LE(at + 8)).split("/").at(-1));
  assert.deepEqual(libraries.sort(), ["CoreFoundation", "Security", "libSystem.B.dylib"]);

  const [table, count, names] = [8, 12, 16].map((at) => file.readUInt32LE(commands(SYMBOL_TABLE)[0] + at));
  const symbols = Array.from({ length: count }, (_, index) => table + 16 * index);
  const [UNDEFINED, NO_LIBRARY] = [0x1, 0];
  const unchecked = symbols.filter((at) => file[at + 4] === UNDEFINED && file[at + 7] === NO_LIBRARY);
  const wanted = unchecked.map((at) => textAt(names + file.readUInt32LE(at)));
  assert(wanted.includes("_SecTrustEvaluateWithError"));
  assert.deepEqual(wanted.filter((name) => !/^_k?(CF|Sec|SSL|CMS|Authorization)/.test(name)), []);
});
