// The package's API, from its Node and browser entry points.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as bashguard from "../node-pkg/index.js";
import * as browser from "../node-pkg/src/browser.js";
import { claudePayload, createMachine, top } from "./support/machine.js";

const { app, env, home, write } = createMachine();
const guard = bashguard.createGuard({ cwd: app, env });

test("the functions need no set-up", async () => {
  const options = { cwd: app, env };
  assert.equal(bashguard.check("rm -rf /", options).decision, "deny");
  assert.equal(bashguard.check("git status", options).source, "allowlist");
  assert.equal((await bashguard.checkAsync("make", options)).source, "local-only");
  assert.equal(bashguard.checkPath("../other/report.pdf", options).decision, "deny");
  assert.equal(bashguard.checkPath("../other/report.pdf", { ...options, read: true }).decision, "allow");
  assert.deepEqual(bashguard.analyze("rm README.md", options).commands[0].deletes, [join(app, "README.md")]);
  assert(bashguard.injectingEnvVars().includes("LD_PRELOAD"));
});

test("a call's options come before the guard's, except where they are undefined", () => {
  assert.equal(guard.check("rm ../other/report.pdf", { cwd: undefined }).decision, "deny");
  assert.equal(guard.check("rm ../other/report.pdf", { root: home }).decision, "allow");
  assert.deepEqual(guard.analyze("del README.md", { shell: "cmd" }).commands[0].deletes, [join(app, "README.md")]);
});

test("guards keep their own policies", () => {
  const policy = write("policy.toml", 'version = 1\n[[rule]]\nid = "r"\naction = "deny"\ncontains = "make"\nreason = "No"\n');
  const strict = bashguard.createGuard({ cwd: app, env, policy });
  assert.deepEqual([strict, guard, strict].map(({ check }) => check("make").decision), ["deny", "allow", "deny"]);
});

test("a policy as text counts as the file would, and a call's own policy replaces the guard's", () => {
  const denying = (word) => `version = 1\r\n[[rule]]\r\nid = "no-${word}"\r\naction = "deny"\r\ncontains = "${word}"\r\nreason = "Né"\r\n`;
  const strict = bashguard.createGuard({ cwd: app, env, policyText: `\uFEFF${denying("make")}` });
  const rules = (options) => ["make", "ninja"].map((command) => strict.check(command, options).rule);
  assert.deepEqual(rules(), ["no-make", null]);
  assert.deepEqual(rules({ policyText: denying("ninja") }), [null, "no-ninja"]);
  assert.deepEqual(rules({ policy: write("ninja.toml", denying("ninja")) }), [null, "no-ninja"]);
  assert.match(strict.check("make").reason, /Né/);
});

test("a mistake in a policy's text denies, and is named with its line", (t) => {
  const warn = t.mock.method(console, "error", () => {});
  const { decision, source } = guard.check("ls", { policyText: "version = 1\n[" });
  assert.deepEqual([decision, source], ["deny", "fallback"]);
  assert.match(warn.mock.calls[0].arguments.join(" "), /\(policyText\):2:/);
});

test("explain gives the verdict, and the word at fault", () => {
  const command = "ls; rm -rf ../other";
  const { verdict, cause, commands } = guard.explain(command);
  assert.deepEqual([verdict.rule, command.slice(...cause), commands.length], [guard.check(command).rule, "../other", 2]);
});

test("decide takes text, bytes or an object", () => {
  const payload = claudePayload({ command: "rm -rf ~", cwd: app });
  for (const form of [payload, Buffer.from(payload), JSON.parse(payload)]) {
    const { stdout, verdict } = guard.decide(form);
    assert.deepEqual([JSON.parse(stdout).hookSpecificOutput.permissionDecision, verdict.decision], ["deny", "deny"]);
  }
  assert.deepEqual(guard.decide("not JSON"), { stdout: "", verdict: null });
});

for (const [command, workspace, decision] of [
  ["cat README.md", { isSecret: (path) => path.endsWith("README.md") }, "deny"],
  ["cat .env", { isSecret: () => false }, "allow"],
  ["echo > README.md", { isProtected: (path) => path.endsWith("README.md") }, "deny"],
  ["rm README.md", { resolve: (path) => path.replace(app, "/srv/elsewhere"), roots: [home] }, "deny"],
  ["rm ../other/report.pdf", { roots: [app, join(home, "other")] }, "allow"],
  ["rm -rf build", { home: join(app, "build") }, "deny"],
  ["git push origin :staging", { protectedBranches: ["staging"] }, "deny"],
]) {
  test(`workspace.${Object.keys(workspace)[0]} turns the verdict on ${command}`, () => {
    assert.equal(guard.check(command, { workspace }).decision, decision);
    assert.notEqual(guard.check(command, { workspace: { isSecret: () => undefined } }).decision, decision);
  });
}

for (const [fault, call, message] of [
  ["a command that is no string", () => guard.check(undefined), /command must be a string/],
  ["a policy's text that is no string", () => guard.check("ls", { policyText: Buffer.from("") }), /policyText must be a string/],
  ["a policy given twice", () => guard.check("ls", { policy: "a.toml", policyText: "" }), /not both/],
  ["an unknown shell", () => guard.check("ls", { shell: "fish" }), /fish/],
  ["a malformed config", () => guard.check("ls", { env: { BASHGUARD_CONFIG: write("bad.toml", "[") } }), /bad\.toml:1/],
  ["a callback that throws", () => guard.check("cat x", { workspace: { isSecret: () => assert.fail("mine") } }), /mine/],
  ["a callback that is async", () => guard.check("cat x", { workspace: { isSecret: async () => true } }), /isSecret/],
  ["a callback that calls back", () => guard.check("cat x", { workspace: { isSecret: () => guard.check("ls") } }), /callback/],
]) {
  test(`${fault} throws, and the guard goes on`, () => {
    assert.throws(call, message);
    assert.equal(guard.check("cat .env").source, "denylist");
  });
}

test("the browser entry sees only the machine that it is given", async () => {
  const script = new TextEncoder().encode("rm -rf ~\n");
  const kinds = { "/": "directory", "/me": "directory", "/me/app": "directory", "/me/app/clean.sh": "file" };
  const missing = { error: "missing" };
  const host = {
    env: { HOME: "/me" },
    stat: (path) => (kinds[path] ? { kind: kinds[path], size: script.length } : missing),
    readLink: () => missing,
    read: (path, offset, limit) => (kinds[path] === "file" ? script.subarray(offset, offset + limit) : missing),
    list: (path) => (path === "/me/app" ? [{ name: "clean.sh", kind: "file" }] : missing),
  };
  const module = readFileSync(join(top, "node-pkg/wasm/bashguard_bg.wasm"));
  const page = await browser.createGuard({ host, module, cwd: "/me/app" });
  assert.match(page.check("bash clean.sh").reason, /\/me/);
  assert.equal(page.check("bash other.sh").decision, "allow");
  assert.deepEqual(page.request({ injecting_variables: {} }), bashguard.injectingEnvVars());
});

test("an unknown option throws", () => {
  assert.throws(() => bashguard.check("rm -rf other", { workdir: "/home/dev" }), /unknown option "workdir"; use cwd/);
  assert.throws(() => bashguard.createGuard({ workspace: { root: "/home/dev" } }), /unknown workspace key "root"/);
  assert.throws(() => bashguard.check("ls", "/home/dev"), /must be an object, not string/);
});
