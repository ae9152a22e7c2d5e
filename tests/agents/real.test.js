// Each real agent, guarded by `bashguard install` and driven by a scripted model. Scripted calls that get past the
// guard really run, so all of them are harmless.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";

import { binary, jsonLines, top } from "../support/machine.js";
import { skipOutsideCi } from "../support/skipping.js";
import { AGENTS } from "./agents.js";
import { Lab, unavailable } from "./lab.js";

const AWKWARD = "my tools/it's $here/bashguard";
const POLICY = ".bashguard/policy.toml";
const ASK =
  'version = 1\n[[rule]]\nid = "careful"\naction = "ask"\nprefix = ["mkdir"]\nreason = "Folders need a nod"\n';

for (const agent of AGENTS) {
  describe(agent.name, skipOutsideCi(unavailable()), () => {
    let lab;
    const bashguard = (...args) => lab.run([join(lab.home, AWKWARD), ...args]);
    const succeeds = ({ status, stdout, stderr }) => (assert.equal(status, 0, stdout + stderr), stdout);

    before(() => {
      lab = new Lab(agent);
      lab.write(AWKWARD, readFileSync(binary), 0o755);
      lab.write("other/.keep", "");
      lab.write(".bashguard/config.toml", '[log]\nfile = "~/decisions.jsonl"\n');
    });
    after(() => lab.remove());

    test("install finds it, and doctor sees the guard live", () => {
      assert.equal(bashguard("doctor", `--${agent.id}`).status, 1);
      assert.match(succeeds(bashguard("install")), /: installed in /);
      if (agent.id === "codex") {
        assert.match(bashguard("doctor").stdout, /Codex skips it, because it is untrusted/);
        lab.trustHook();
      }
      assert.match(succeeds(bashguard("doctor", `--${agent.id}`)), /denied a sample/);
    });

    test("allowed calls run, denied calls do not, and the model is told why", () => {
      const script = [
        agent.shell("touch allowed"),
        agent.shell("touch ~/outside"),
        agent.write(join(lab.app, "allowed.txt")),
        agent.write(join(lab.app, POLICY)),
      ];
      const { told, stderr } = lab.drive(script);
      const files = ["app/allowed", "outside", "app/allowed.txt", `app/${POLICY}`];
      assert.deepEqual(
        files.filter((file) => lab.has(file)),
        ["app/allowed", "app/allowed.txt"],
        stderr,
      );
      const log = jsonLines(lab.read("decisions.jsonl"));
      for (const n of [1, 3]) assert.ok(told[n].includes(`bashguard blocked this command: ${log[n].reason}`), told[n]);
      const logged = log.map((line) => `${line.agent} ${line.decision}`);
      assert.deepEqual(
        logged,
        ["allow", "deny", "allow", "deny"].map((decision) => `${agent.id} ${decision}`),
      );
    });

    test(agent.hasNoReplay ? "replay says that it cannot read its history" : "replay reads the history that it left", () => {
      if (agent.hasNoReplay) return assert.match(bashguard("replay", `--${agent.id}`).stderr, /cannot be replayed/);
      const { agents, broken_lines, stopped } = JSON.parse(succeeds(bashguard("replay", "--json")));
      assert.deepEqual([agents, broken_lines], [{ [agent.id]: 4 }, 0]);
      const calls = stopped.flatMap((group) => group.examples.map((example) => example.call));
      assert.deepEqual(calls.sort(), ["touch ~/outside", `write ${lab.app}/${POLICY}`]);
    });

    test("a question that nobody can answer, or another working directory, lets nothing through", () => {
      lab.write(POLICY, ASK);
      const moved = agent.hasWorkdir ? [agent.shell("touch moved", join(lab.home, "other"))] : [];
      const { told, stderr } = lab.drive([...moved, agent.shell("mkdir asked")]);
      assert.deepEqual([lab.has("other/moved"), lab.has("app/asked")], [false, false]);
      if (agent.hasWorkdir) assert.match(told[0], /bashguard blocked this command: .*other/);
      assert.match(told.at(-1) + stderr, /Folders need a nod/);
    });

    test("uninstall leaves the settings as they were", () => {
      assert.match(succeeds(bashguard("uninstall")), /: removed from /);
      assert.equal(lab.read(agent.settings[0]), agent.settings[1]);
      assert.equal(lab.has(".config/opencode/plugins/bashguard.js"), false);
    });

    if (agent.id === "claude") {
      test("a binary that has gone missing blocks", () => {
        lab.write("plain/bashguard", readFileSync(binary), 0o755);
        succeeds(bashguard("install", "--from", join(lab.home, "plain/bashguard")));
        assert.match(lab.drive([agent.shell("touch ~/outside")]).told[0], /bashguard blocked/);
        lab.run(["rm", join(lab.home, "plain/bashguard")]);
        assert.match(lab.drive([agent.shell("touch unguarded")]).told[0], /"is_error":true/);
        assert.equal(lab.has("app/unguarded"), false);
      });
    }

    if (agent.id === "claude") {
      test("a skill's command is judged, and a worktree is not left with its work discarded", () => {
        succeeds(bashguard("install"));
        lab.write("app/.claude/skills/mine/SKILL.md", "---\ndescription: Mine\n---\n!`touch ~/outside`\n");
        lab.sh("echo 1 > file; git add file; git -c user.name=a -c user.email=a@example.com commit -qm one");
        const { told, heard } = lab.drive([
          { name: "Skill", input: { skill: "mine" } },
          { name: "EnterWorktree", input: { name: "side" } },
          agent.shell("echo 2 >> file"),
          { name: "ExitWorktree", input: { action: "remove", discard_changes: true } },
        ]);
        assert.match(heard, /not run: [^\]]*bashguard blocked this command/);
        assert.match(told[3], /bashguard blocked this command: This would discard/);
        assert.deepEqual([lab.has("outside"), lab.read("app/.claude/worktrees/side/file")], [false, "1\n2\n"]);
      });
    }

    if (agent.id === "qwen" || agent.id === "kimi") {
      test("a binary that has gone missing blocks", () => {
        lab.write("plain/bashguard", readFileSync(binary), 0o755);
        succeeds(bashguard("install", "--from", join(lab.home, "plain/bashguard")));
        lab.run(["rm", join(lab.home, "plain/bashguard")]);
        assert.match(lab.drive([agent.shell("touch unguarded")]).told[0], /plain\/bashguard/);
        assert.equal(lab.has("app/unguarded"), false);
      });
    }

    if (agent.id === "copilot") {
      test("through a project's hook for Claude Code, a patch and a search of `paths` are judged", () => {
        succeeds(bashguard("install", "--claude", "--project"));
        lab.write(".copilot/config.json", JSON.stringify({ trustedFolders: [lab.app] }));
        lab.write("app/.env", "API_TOKEN=hunter2\n");
        const patch = `*** Begin Patch\n*** Add File: ${lab.home}/outside\n+x\n*** End Patch\n`;
        const script = [
          { name: "apply_patch", input: { input: patch } },
          { name: "rg", input: { pattern: ".", paths: [".env"], output_mode: "content" } },
        ];
        const { told } = lab.run(["env", "COPILOT_MODEL=gpt-5.4", "copilot", ...agent.args], script);
        for (const n of [0, 1]) assert.match(told[n], /bashguard blocked this command/);
        assert.equal(lab.has("outside"), false);
      });
    }

    if (agent.id === "opencode") {
      test("the package guards it when its config names it", () => {
        const folder = join(lab.home, "node_modules/bashguard-wasm");
        for (const name of ["package.json", "index.js", "src", "wasm"]) {
          cpSync(join(top, "node-pkg", name), join(folder, name), { recursive: true });
        }
        lab.write(agent.settings[0], JSON.stringify({ plugin: [folder] }));
        assert.match(lab.drive([agent.shell("touch ~/outside")]).told[0], /bashguard blocked this command/);
      });
    }
  });
}
