// Each way of getting bashguard does the main job outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { createMachine, scratch, top } from "./support/machine.js";

const machine = createMachine();
const build = (program, args, options) => execFileSync(program, args, { encoding: "utf8", stdio: "pipe", ...options });
const [archive, tarball] = build(join(top, "scripts/package"), ["--built", scratch()]).trim().split("\n");

function assertJudges(program) {
  const statuses = ["git status", "rm -rf /"].map((command) => machine.run(["check", "--command", command], { program }).status);
  assert.deepEqual(statuses, [0, 1]);
}

test("the release archive", () => {
  const directory = scratch();
  build("tar", ["-xzf", archive, "-C", directory]);
  assertJudges(join(directory, readdirSync(directory)[0], "bashguard"));
});

test("the npm tarball, with its types", () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
  build("npm", ["install", "--offline", "--no-audit", tarball], { cwd });
  const source = 'import { check } from "bashguard-wasm";\nconsole.log(check("ls").decision, check("rm -rf /").decision);\n';
  for (const name of ["main.js", "typed.ts"]) writeFileSync(join(cwd, name), source);
  for (const program of [process.execPath, join(top, "node_modules/.bin/bun")]) {
    assert.equal(machine.run(["main.js"], { program, cwd }).stdout, "allow deny\n");
  }
  build(join(top, "node_modules/.bin/tsc"), ["--strict", "--noEmit", "--module", "nodenext", "typed.ts"], { cwd });
});

const skip = !process.env.BASHGUARD_TEST_INSTALL && "it builds everything again: run `scripts/test install`";

test("cargo install, from what is committed", { skip }, () => {
  const root = scratch();
  const install = (env) => {
    const args = ["install", "--locked", "--git", pathToFileURL(top).href, "--root", root, "bashguard"];
    const target = { CARGO_TARGET_DIR: process.env.BASHGUARD_TEST_INSTALL, BASHGUARD_MODULE_DIR: undefined };
    return build("cargo", args, { cwd: root, env: { ...process.env, ...target, ...env } });
  };
  // The same compiler, but it says that the target's library is where there is nothing.
  const rustc = join(root, "rustc");
  writeFileSync(rustc, '#!/bin/sh\n[ "$2" = target-libdir ] && echo /missing || exec rustc "$@"\n', { mode: 0o755 });
  assert.throws(() => install({ RUSTC: rustc }), /rustup target add wasm32-unknown-unknown/);
  install();
  assertJudges(join(root, "bin/bashguard"));
});
