// `cargo install`, from what is committed. It builds for minutes, so it has a step of its own: `scripts/test install`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { binary, createMachine, scratch, top } from "./support/machine.js";

const machine = createMachine();
const root = scratch();

/** @param {Record<string, string>} [env] */
function install(env) {
  const args = ["install", "--locked", "--git", pathToFileURL(top).href, "--root", root, "bashguard"];
  const target = { CARGO_TARGET_DIR: process.env.BASHGUARD_TEST_INSTALL, BASHGUARD_MODULE_DIR: undefined };
  execFileSync("cargo", args, { cwd: root, stdio: "pipe", env: { ...process.env, ...target, ...env } });
}

test("it says what to do where the wasm32 target is missing", () => {
  // The same compiler, but it says that the target's library is where there is nothing.
  const rustc = join(root, "rustc");
  writeFileSync(rustc, '#!/bin/sh\n[ "$2" = target-libdir ] && echo /missing || exec rustc "$@"\n', { mode: 0o755 });
  assert.throws(() => install({ RUSTC: rustc }), /rustup target add wasm32-unknown-unknown/);
});

test("its binary judges, with the very module that scripts/build makes", () => {
  install();
  const program = join(root, "bin/bashguard");
  const statuses = ["git status", "rm -rf /"].map((command) => machine.run(["check", "--command", command], { program }).status);
  assert.deepEqual(statuses, [0, 1]);
  const [installed, built] = [program, binary].map((program) => JSON.parse(machine.run(["version", "--json"], { program }).stdout));
  assert.equal(installed.module_sha256, built.module_sha256);
});
