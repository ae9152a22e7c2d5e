// Each way of getting bashguard does the main job outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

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

/** @type {(name: string) => string} */
const tool = (name) => join(top, "node_modules/.bin", name);
const project = scratch();
const USE = `
const policyText = 'version = 1\\n[[rule]]\\nid = "r"\\naction = "deny"\\ncontains = "make"\\nreason = "No"';
console.log(check("ls").decision, explain("rm -rf /").verdict.decision, check("make", { policyText }).rule);`;
const IMPORTS = `import { check, explain } from "bashguard-wasm";${USE}`;
const TYPED = `${IMPORTS}
import type { Explanation } from "bashguard-wasm";
export const explained: Explanation = explain("ls");
// @ts-expect-error: there is no such shell.
check("ls", { shell: "fish" });`;
const SOURCES = {
  "package.json": "{}",
  "main.mjs": IMPORTS,
  "main.cjs": `const { check, explain } = require("bashguard-wasm");${USE}`,
  "typed.mts": `${TYPED}\nimport plugin from "bashguard-wasm";\nplugin.id.trim();`,
  "typed.cts": TYPED,
};
for (const [name, source] of Object.entries(SOURCES)) writeFileSync(join(project, name), source);
build("npm", ["install", "--offline", "--no-audit", tarball], { cwd: project });

/** @type {(file: string, program?: string) => void} */
function assertRuns(file, program = process.execPath) {
  const { stdout, stderr } = machine.run([file], { program });
  assert.deepEqual({ stdout, stderr }, { stdout: "allow deny r\n", stderr: "" });
}

for (const entry of ["main.mjs", "main.cjs"]) {
  test(`the npm tarball, from ${entry}`, () => {
    for (const program of [process.execPath, tool("bun")]) assertRuns(join(project, entry), program);
  });

  for (const [extension, ...options] of [["mjs", "--format=esm"], ["cjs", "--format=cjs"], ["cjs", "--minify", "--conditions=other"]]) {
    test(`esbuild ${options.join(" ")} bundles ${entry} into a file that runs alone`, () => {
      const bundle = join(scratch(), `bundle.${extension}`);
      const args = [entry, "--bundle", "--platform=node", "--log-level=warning", `--outfile=${bundle}`, ...options];
      const { status, stderr } = machine.run(args, { program: tool("esbuild"), cwd: project });
      assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
      assertRuns(bundle);
    });
  }
}

test("so does Bun's bundler", () => {
  const bundle = join(scratch(), "bundle.mjs");
  build(tool("bun"), ["build", "main.mjs", "--target=bun", `--outfile=${bundle}`], { cwd: project });
  assertRuns(bundle, tool("bun"));
});

test("Node itself reads the module from its file", () => {
  const resolved = build(process.execPath, ["-p", 'require.resolve("bashguard-wasm")'], { cwd: project });
  assert.match(resolved, /index\.js\n$/);
});

for (const [module, resolution] of [["node16", "node16"], ["nodenext", "nodenext"], ["preserve", "bundler"]]) {
  test(`the types serve both kinds of module under TypeScript's ${resolution} resolution`, () => {
    const args = ["--strict", "--module", module, "--moduleResolution", resolution, "--noEmit"];
    const { status, stdout } = machine.run([...args, "typed.mts", "typed.cts"], { program: tool("tsc"), cwd: project });
    assert.deepEqual({ status, stdout }, { status: 0, stdout: "" });
  });
}
