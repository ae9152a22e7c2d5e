// The policy, config and auth subcommands, and policy files as both hosts see them.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { createGuard } from "../node-pkg/index.js";
import { binary, claudePayload, createMachine } from "./support/machine.js";
import { onLinux } from "./support/skipping.js";

const POLICY = `version = 1
[[rule]]
id = "no-acme"
action = "deny"
match = '^acme\\b'
reason = "Not \\u001b[31macme"
examples = ["ls; acme"]
counter_examples = ["echo acme"]
[[rule]]
id = "anything"
action = "allow"
prefix = "rm"
`;
const mode = (path) => statSync(path).mode & 0o777;

test("policy path, show and test describe a project's file", () => {
  const { run, write } = createMachine();
  const file = write("app/.bashguard/policy.toml", POLICY);
  const json = (...args) => JSON.parse(run(["policy", ...args, "--json"]).stdout);
  assert(run(["policy", "path"]).stdout.includes(`project: ${file} (exists)`));
  assert.match(run(["policy", "show"]).stdout, /no-acme.*'\^acme\\b'[^]*ignored:\n.*rule\.anything at .*:9: .*only tighten/);
  assert.deepEqual(json("show").rules.map(({ id, ignored }) => [id, ignored !== null]), [["no-acme", false], ["anything", true]]);
  assert.deepEqual(json("test", "acme x"), { matched: true, decision: "deny", rule: "no-acme", source: "project", reason: "Not \\u{1b}[31macme" });
  assert.deepEqual(json("test", "ls"), { matched: false, decision: null, rule: null, source: null, reason: null });
  assert(run(["policy", "test", "acme"]).stdout.includes("Not \\u{1b}[31macme"));
  assert.match(run(["policy", "test", "rm -rf ../other"]).stdout, /no policy rule matches\nbut the verdict is deny/);
  assert.match(run(["policy", "test", 'mcp__db__query {"sql": "DROP TABLE a"}']).stdout, /but the verdict is deny/);
});

test("policy test alone runs the examples", () => {
  const { run, write } = createMachine();
  write(".bashguard/policy.toml", POLICY);
  const passing = run(["policy", "test"]);
  assert.deepEqual([passing.status, passing.stdout], [0, "examples: 2 passed, 0 failed\n"]);
  write(".bashguard/policy.toml", POLICY.replace("^", ""));
  const failing = run(["policy", "test"]);
  assert.equal(failing.status, 1);
  assert.match(failing.stdout, /policy.toml:2: rule no-acme should not match `echo acme`/);
});

test("each template loads, as it is and with its samples switched on", () => {
  const { app, home, run, write } = createMachine();
  const options = { env: { BASHGUARD_POLICY_ORG: join(home, "org/policy.toml") }, cwd: join(app, "src") };
  const names = { user: ".bashguard/policy.toml", project: "app/.bashguard/policy.toml", org: "org/policy.toml" };
  for (const [scope, name] of Object.entries(names)) {
    const init = (...more) => run(["policy", "init", "--scope", scope, ...more], options).status;
    assert.deepEqual([init(), run(["policy", "show"], options).status], [0, 0]);
    const edited = readFileSync(join(home, name), "utf8").replaceAll(/^# (\[|\w+ = )/gm, "$1");
    write(name, edited);
    assert.deepEqual([init(), readFileSync(join(home, name), "utf8")], [1, edited]);
    assert.match(run(["policy", "test"], options).stdout, /^examples: [1-9]\d* passed, 0 failed\n$/);
    assert.equal(init("--force"), 0);
  }
});

test("a mistake is told to the user and kept from the agent", () => {
  const { app, run, write } = createMachine();
  const hook = () => run(["check", "--claude-hook"], { input: claudePayload({ command: "ls", cwd: app }) }).stdout;
  for (const [name, text, code] of [["policy", "version = 1\nrulez = 1", 1], ["config", "\nprovder = 1", 2]]) {
    const file = write(`.bashguard/${name}.toml`, text);
    const { status, stderr } = run(["check", "--command", "ls"]);
    assert.deepEqual([status, stderr.includes(`${file}:2:1: unknown key`), run([name, "show"]).status], [code, true, 2]);
    assert.match(hook(), /"deny".*bashguard doctor/);
    assert.doesNotMatch(hook(), /toml/);
    assert.equal(run([name, "init", "--force"]).status, 0);
  }
  assert.equal(hook(), "");
});

test("a guard in the package sees an edit at its next call", () => {
  const { app, env, write } = createMachine();
  const guard = createGuard({ cwd: app, env });
  for (const [word, decision] of [["acme", "deny"], ["zorp", "allow"]]) {
    write(".bashguard/policy.toml", POLICY.replace("^acme", `^${word}`));
    assert.equal(guard.check("acme").decision, decision);
  }
});

test("the config template holds the defaults, and config show reads back", () => {
  const { home, run, write } = createMachine();
  const show = (env) => run(["config", "show"], { env }).stdout;
  const defaults = show();
  assert.equal(run(["config", "path"]).stdout, `${home}/.bashguard/config.toml\n`);
  assert.deepEqual([run(["config", "init"]).status, run(["config", "init"]).status, show()], [0, 1, defaults]);
  write(".bashguard/config.toml", show({ BASHGUARD_FAIL_MODE: "Open" }));
  assert.equal(show(), defaults.replace('"closed"', '"open"'));
});

test("auth stores a key privately, never shows it, and removes it", () => {
  const { home, run, write } = createMachine();
  const file = join(dirname(write(".bashguard/config.toml", "")), "credentials");
  const auth = (line, input = "") => {
    const { status, stdout, stderr } = run(["auth", ...line.split(" ")], { input });
    assert.doesNotMatch(stdout + stderr, /s3cret/);
    return `${status} ${stdout}${stderr}`;
  };
  assert.match(auth("status"), /^0 [^]*key: absent/);
  assert.match(auth("set s3cret"), /^2 .*never an argument/);
  assert.match(auth("set --stdin", "s3cret\nmore"), /^2 .*nothing was stored/);
  assert.match(auth("set --stdin", "s3cret\r\n"), /^0 wrote/);
  assert.deepEqual([mode(file), mode(dirname(file)), readdirSync(dirname(file)).length], [0o600, 0o700, 2]);
  assert.match(auth("set --stdin", "other"), /^1 .*--force/);
  assert.equal(readFileSync(file, "utf8"), "s3cret\n");
  assert.match(auth("status"), /key: present, from file/);
  chmodSync(file, 0o644);
  assert.match(auth("status"), /refused.*chmod 600/);

  const link = join(home, "link");
  symlinkSync(file, link);
  assert.match(auth(`status --file ${link}`), /refused/);
  assert.match(auth(`set --stdin --force --file ${link}`, "s3cret2"), /^0/);
  assert.deepEqual([lstatSync(link).isSymbolicLink(), mode(file)], [true, 0o600]);
  assert.deepEqual([auth("clear", "n\n")[0], existsSync(file)], ["1", true]);
  assert.deepEqual([auth("clear", "y\n")[0], existsSync(file), auth("clear --force")[0]], ["0", false, "0"]);
});

test("on a terminal, auth set asks twice", onLinux(), async () => {
  const { env, home } = createMachine();
  for (const [answers, code] of [[["one", "two"], 2], [["one", "one"], 0]]) {
    const terminal = spawn("script", ["-qec", '"$BASHGUARD" auth set', "/dev/null"], { env: { ...env, BASHGUARD: binary } });
    terminal.stdout.on("data", (text) => /(Key|again): $/.test(text) && terminal.stdin.write(`${answers.shift()}\n`));
    assert.deepEqual([(await once(terminal, "exit"))[0], answers], [code, []]);
    assert.equal(existsSync(join(home, ".bashguard/credentials")), code === 0);
  }
});
