// The module's own stack and memory, in both hosts, and disks that are in a bad way.

import assert from "node:assert/strict";
import { chmodSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { addBurdens, burdens, heavyPolicies, heavyProjects } from "./support/burdens.js";
import { binary, createMachine, jsonLines, top } from "./support/machine.js";
import { repeated, shapes, sized } from "./support/shapes.js";

const IN_NODE = `
  import { readFileSync } from "node:fs";
  import { check } from ${JSON.stringify(join(top, "node-pkg/index.js"))};
  for (const line of readFileSync(0, "utf8").split("\\n")) {
    console.log(JSON.stringify(check(JSON.parse(line).command, { shell: process.argv[1] })));
  }`;

/** For each command, the rule that denies it, or "allow". The hosts must agree. */
function rulings({ run }, commands, shell = "bash") {
  const input = commands.map((command) => JSON.stringify({ command })).join("\n");
  // Root would read any directory, unless it gives up the right to.
  const start = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
  const hosts = [[binary, "check", "--batch", "--shell", shell], [process.execPath, "--input-type=module", "-e", IN_NODE, shell]];
  const [native, node] = hosts.map((host) => {
    const [program, ...args] = [...start, ...host];
    const verdicts = jsonLines(run(args, { program, input }).stdout);
    return verdicts.map(({ decision, source, rule }) => (source === "fallback" ? source : (rule ?? decision)));
  });
  assert.deepEqual(node, native);
  return native;
}

const machine = createMachine();

for (const shell of ["bash", "sh", "powershell", "cmd"]) {
  const deep = shapes("deep").filter((it) => it.shell === shell);
  const rule = ["bash", "sh"].includes(shell) ? "delete-system" : "power-control";

  test(`every nesting of 100 in ${shell} fits the stack`, () => {
    const commands = deep.map(({ shape, harm }) => repeated(shape, 100).replace("¤", harm));
    assert.deepEqual(rulings(machine, commands, shell), deep.map(() => rule));
  });

  test(`no deeper nesting in ${shell} overflows it`, () => {
    const commands = deep.map(({ shape, harm }) => sized(shape, 50_000).replace("¤", harm));
    assert.deepEqual(new Set([rule, ...rulings(machine, commands, shell)]), new Set([rule, "limit-nesting"]));
  });
}

test("nor does nesting that adds up across calls", () => {
  const calls = (shape) => Array.from({ length: 200 }, (_, n) => `f${n}() { ${repeated(shape, 90).replace("¤", `f${n + 1}`)}; }\n`);
  const commands = ["«ls; ls && { »¤«; }»", "«echo $(»¤«)»", "«eval »¤"].map((shape) => `${calls(shape).join("")}f0`);
  assert.deepEqual(rulings(machine, commands), commands.map(() => "limit-nesting"));
});

test("work that adds up past a budget is stopped, but for a build's, which hides no later harm", () => {
  const machine = createMachine();
  addBurdens(machine);
  const cases = [
    [repeated(burdens["a script of nested loops"], 1), "allow"],
    [repeated(burdens["a long Python script"], 2), "limit-unread"],
    [repeated(burdens["a long shell script"], 1), "limit-unread"],
    [repeated(burdens["a variable that doubles in a Makefile"], 20), "limit-unread"],
    [repeated(burdens["many values in several directories"], 10), "allow"],
    [repeated(burdens["many values in several directories"], 30_000), "limit-size"],
    ["make -f long.mk all", "allow"],
    ["make -f long.mk all; rm -rf ../other", "delete-outside"],
    ["make -f long.mk all; bash scripts/reset.sh", "limit-unread"],
  ];
  assert.deepEqual(rulings(machine, cases.map(([command]) => command)), cases.map(([, rule]) => rule));
});

test("a command is refused only where it is too long to try a policy's rules on", () => {
  for (const { name, policy, shape } of heavyPolicies) {
    assert.deepEqual(rulings(createMachine({ policy }), [sized(shape, 5000), sized(shape, 400_000)]), ["allow", "limit-size"], name);
  }
});

test("a project's own state counts towards the budget each time that it is gone through", () => {
  for (const { name, setup, shape, rule } of heavyProjects) {
    assert.deepEqual(rulings(createMachine({ setup }), [repeated(shape, 2), sized(shape, 100_000)]), ["allow", rule], name);
  }
});

test("a directory that cannot be read hides no harm", () => {
  const machine = createMachine({ dirty: true });
  chmodSync(join(machine.app, "src"), 0);
  const found = rulings(machine, ["ls src/*; bash src/x.sh", "cd src; rm -rf ../../other", "git reset --hard", "rm -rf src"]);
  chmodSync(join(machine.app, "src"), 0o755);
  assert.deepEqual(found, ["allow", "delete-outside", "git-discard", "delete-unsaved"]);
});

test("a corrupt git index denies only what could lose work", () => {
  const machine = createMachine();
  const index = join(machine.app, ".git/index");
  const sound = readFileSync(index);
  const commands = ["git status", "git reset --hard"];
  assert.deepEqual(rulings(machine, commands), ["allow", "allow"]);
  for (const content of ["", "not an index", sound.subarray(0, 100), Buffer.from(sound).fill(0xff, 8, 12)]) {
    writeFileSync(index, content);
    assert.deepEqual(rulings(machine, commands), ["allow", "git-discard"]);
  }
});

test("a FIFO as the git index or a task file holds up neither host", () => {
  const machine = createMachine();
  machine.run(["-c", "rm .git/index package.json && mkfifo .git/index package.json Makefile"], { program: "bash" });
  assert.deepEqual(rulings(machine, ["make; npm run fresh", "git reset --hard"]), ["allow", "git-discard"]);
});

test("a link back to its own directory ends every walk", () => {
  const machine = createMachine();
  symlinkSync(".", join(machine.app, "again"));
  const commands = [`ls ${"*/".repeat(200)}x; git clean -fd docs`, `rm -rf ${"again/".repeat(30)}../other`];
  assert.deepEqual(rulings(machine, commands), ["allow", "delete-outside"]);
});
