// Copies, `history`, `undo` and `allow`, through the binary and the package. The scripts that run are the tests' own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";

import * as api from "../node-pkg/index.js";
import { binary, claudePayload, createMachine } from "./support/machine.js";

const HOOK = ["check", "--claude-hook"];

function create(setup = "") {
  const machine = createMachine({ dirty: true, setup });
  const { app, home, env, run } = machine;
  const payload = (command) => claudePayload({ command, cwd: app });
  return {
    ...machine,
    store: join(home, ".local/state/bashguard"),
    options: { cwd: app, env },
    read: (name) => fs.readFileSync(join(app, name), "utf8"),
    sh(script) {
      const { status, stdout, stderr } = run(["-ec", script], { program: "sh" });
      assert.equal(status, 0, stderr);
      return stdout;
    },
    hook: (command, options) => run(HOOK, { input: payload(command), ...options }).stdout,
    history: (...args) => JSON.parse(run(["history", "--json", ...args]).stdout),
    start(args, command) {
      const child = spawn(binary, args, { cwd: app, env });
      child.stdin.on("error", () => {}).end(command && payload(command));
      return child;
    },
  };
}

const isStopped = (reply) => reply.includes('"deny"');

describe("the binary", () => {
  test("only a hook and `check --save` write anything", () => {
    const { run, store, history } = create();
    for (const verb of ["check", "analyze", "explain"]) {
      for (const command of ["rm notes.txt", "git reset --hard"]) run([verb, "--command", command]);
    }
    for (const args of [["history"], ["undo"], ["allow"], ["allow", "--list"], ["doctor"], ["selftest"]]) run(args);
    assert.equal(fs.existsSync(store), false);
    assert.match(run(["explain", "--command", "rm notes.txt"]).stdout, /Copied first\n.*notes\.txt/);
    assert.equal(JSON.parse(run(["check", "--save", "--json", "--command", "rm notes.txt"]).stdout).entry, 1);
    assert.match(run(["check", "--save", "--path", "src/main.py"]).stdout, /^allow/);
    assert.deepEqual(history().map((entry) => [entry.number, entry.kind, entry.copy.count]), [[2, "copy", 1], [1, "copy", 1]]);
  });

  test("history lists stops and copies, shows a diff, and prints no control characters", () => {
    const { run, hook, sh } = create();
    hook("git reset --hard # \u001b[2J");
    hook("echo new > notes.txt");
    sh("printf 'new\\033[2J\\n' > notes.txt");
    const list = run(["history"]).stdout;
    assert.match(list, /^2 {2}just now {2}claude {2}kept 1 file +echo new > notes\.txt\n1 .*stopped: git-discard {2}git reset/);
    const [stop, copy] = ["1", "2"].map((number) => run(["history", number]).stdout);
    assert.match(stop, /Rule: +git-discard\nReason: .*src\/main\.py/);
    assert.doesNotMatch(stop, /allow/);
    assert.match(copy, /changed {2}notes\.txt\n[^]*-ideas\n {2}\+new/);
    assert.equal((list + stop + copy).includes("\u001b"), false);
    assert.equal(run(["history", "7"]).status, 2);
  });

  test("on a terminal, undo, allow and clearing ask first", () => {
    const { run, hook, sh, app, history } = create();
    const onTerminal = (words, answer) => run(["-qec", `'${binary}' ${words}`, "/dev/null"], { program: "script", input: `${answer}\n` });
    hook("rm notes.txt");
    hook("git reset --hard");
    sh("rm notes.txt");
    assert.match(onTerminal("undo", "n").stdout, /notes\.txt[^]*Restore 1 file\?/);
    assert.equal(fs.existsSync(join(app, "notes.txt")), false);
    assert.equal(onTerminal("undo", "y").status, 0);
    assert.equal(fs.existsSync(join(app, "notes.txt")), true);
    assert.match(onTerminal("history 2", "").stdout, /bashguard allow 2/);
    assert.match(onTerminal("allow", "").stdout, /This would allow, until .* UTC:\s+once: git reset --hard/);
    assert.ok(isStopped(hook("git reset --hard")));
    onTerminal("allow", "yes");
    assert.ok(!isStopped(hook("git reset --hard")));
    onTerminal("history --clear", "n");
    assert.notDeepEqual(history(), []);
    onTerminal("history --clear", "y");
    assert.deepEqual(history(), []);
  });

  test("doctor reports the store, and uninstall leaves it", () => {
    const { run, hook, store } = create();
    run(["install", "--claude"]);
    hook("rm notes.txt");
    assert.match(run(["doctor", "--claude"]).stdout, new RegExp(`copies: 1 entry, .* in ${store}`));
    assert.ok(run(["uninstall", "--claude"]).stdout.includes(store));
    fs.writeFileSync(join(store, "version"), "2\n");
    assert.match(run(["doctor", "--claude"]).stdout, /newer bashguard/);
  });

  test("fifty hooks at once each get an entry of their own, while the store is being tidied", async () => {
    const names = Array.from({ length: 50 }, (_, n) => `file${n}`);
    const { start, sh, run, history, read, write } = create(`for n in $(seq 0 49); do echo $((n % 5)) > file$n; done`);
    write(".bashguard/config.toml", "[copies]\nmax_megabytes = 1\n");
    sh("head -c 60000 /dev/urandom > filler");
    for (let n = 0; n < 14; n++) run(["check", "--save", "--command", "unheard-of"]), sh("echo >> filler");
    const replies = await Promise.all(names.map((name) => text(start(HOOK, `rm ${name}`).stdout)));
    const numbers = replies.map((reply) => /undo (\d+)/.exec(reply)[1]);
    assert.equal(new Set(numbers).size, 50);
    assert.equal(history().filter((entry) => entry.copy.occasion === "loss").length, 50);
    sh("rm file*");
    for (const number of numbers) assert.equal(run(["undo", number]).status, 0);
    assert.deepEqual(names.map(read), names.map((_, n) => `${n % 5}\n`));
  });

  test("one yes lets one of many hooks through", async () => {
    const { start, hook, run } = create();
    hook("git reset --hard");
    assert.equal(run(["allow"]).status, 0);
    const replies = await Promise.all(Array.from({ length: 20 }, () => text(start(HOOK, "git reset --hard").stdout)));
    assert.equal(replies.filter((reply) => !isStopped(reply)).length, 1);
  });

  test("a hook or an undo that is really killed loses nothing", async () => {
    const { start, hook, sh, run } = create("mkdir many; for n in $(seq 400); do echo $n > many/$n; done");
    const before = sh("ls -A many; cat many/*");
    const killAfter = async (child, ms) => Promise.all([once(child, "close"), setTimeout(ms).then(() => child.kill("SIGKILL"))]);
    for (const ms of [2, 5, 10, 20, 40, 80]) await killAfter(start(HOOK, "rm -r many"), ms);
    assert.match(hook("rm -r many"), /kept a copy/);
    sh("rm -r many");
    for (const ms of [2, 5, 10, 20, 40, 80]) await killAfter(start(["undo"]), ms);
    assert.equal(run(["undo"]).status, 0);
    assert.equal(sh("ls -A many; cat many/*"), before);
  });

  test("a store on another filesystem works, and a named loss is stopped once that is full", () => {
    const { sh, home, write } = create("mkdir ../small; seq 50000 > fits; seq 400000 > large");
    write("ask", `#!/bin/sh\nexec '${binary}' check --save --command "$1"\n`, 0o755);
    const script = `mount -t tmpfs -o size=1m tmpfs ~/small; export XDG_STATE_HOME=~/small
      ~/ask "rm large" || echo stopped; ~/ask "rm fits"; rm fits; '${binary}' undo; find ~/small -size +400k`;
    write("round.sh", script);
    const printed = sh(`unshare --map-root-user --mount sh -e ${home}/round.sh; wc -l < fits`);
    assert.match(printed, /the disk is full[^]*stopped\nallow[^]*Restored 1 file\.\n50000\n$/);
  });
});

describe("the package", () => {
  test("it keeps copies only with `save`, and shares the store with the binary", () => {
    const { options, sh, run, store, read } = create(`mkdir drafts; seq 90000 > drafts/large; ln -s large drafts/link
      echo odd > "drafts/$(printf 'caf\\351')"; chmod 750 drafts/large`);
    const listing = "ls -lb --time-style=+ drafts; cat drafts/* | cksum";
    const before = sh(listing);
    assert.equal(api.check("rm -rf drafts", options).entry, undefined);
    api.decide(claudePayload({ command: "rm -rf drafts", cwd: options.cwd }), options);
    assert.equal(fs.existsSync(store), false);

    assert.equal(api.check("rm -rf drafts", { ...options, save: true }).entry, 1);
    for (const undo of [() => api.undo(options), () => run(["undo"])]) {
      sh("rm -rf drafts");
      undo();
      assert.equal(sh(listing), before);
    }
    run(["check", "--save", "--command", "rm notes.txt"]);
    sh("rm notes.txt");
    assert.deepEqual(api.history(options), JSON.parse(run(["history", "--json"]).stdout));
    assert.deepEqual(api.history({ ...options, since: new Date(Date.now() + 60_000) }), []);
    assert.match(api.history({ ...options, number: 2 })[0].copy.files[0].diff, /-ideas/);
    assert.equal(api.undo({ ...options, paths: ["notes.txt"], dryRun: true }).restored.length, 1);
    assert.throws(() => read("notes.txt"));
    api.undo({ ...options, number: 2, to: "out" });
    assert.equal(read("out/notes.txt"), "ideas\n");
  });

  test("it lets a stop through, and lists and revokes yeses", () => {
    const { options } = create();
    const guard = api.createGuard({ ...options, save: true });
    assert.throws(() => guard.allow(), /nothing has been stopped/);
    const { decision, entry } = guard.check("touch ../other/new");
    assert.deepEqual([decision, entry], ["deny", 1]);
    assert.match(guard.allow().yes.places[0], /work in .*other/);
    assert.equal(guard.check("touch ../other/more").decision, "allow");
    assert.equal(api.check("touch ../other/more", options).decision, "deny");
    assert.deepEqual(guard.allowed(), guard.revoke({ number: 1 }));
    assert.equal(guard.check("touch ../other/more").decision, "deny");
  });
});
