// In each real agent, deleted work comes back, and a stop is let through by a person. Every call really runs, in a
// throwaway home.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";

import { binary } from "../support/machine.js";
import { skipOutsideCi } from "../support/skipping.js";
import { AGENTS } from "./agents.js";
import { Lab, unavailable } from "./lab.js";

const DRAFTS = "mkdir -p drafts/empty; seq 90000 > drafts/long.md; echo x > drafts/run; chmod 751 drafts/run; ln -s run drafts/link";
const LISTING = "find drafts -printf '%p %m %y %l\\n' | sort; cat drafts/long.md drafts/run | cksum";

function guardedLab(agent) {
  const lab = new Lab(agent);
  lab.write("bin/bashguard", readFileSync(binary), 0o755);
  lab.sh(`git init -q ../other; bashguard install --${agent.id}`);
  lab.trustHook();
  return lab;
}

for (const agent of AGENTS) {
  describe(agent.name, skipOutsideCi(unavailable()), () => {
    let lab, listing, told, heard;
    before(() => {
      lab = guardedLab(agent);
      listing = lab.sh(`${DRAFTS}; ${LISTING}`);
      const write = agent.shell("touch ../other/first");
      const script = [
        // Codex refuses `rm -f` of its own accord.
        agent.shell("rm -r drafts"),
        write,
        agent.shell("bashguard allow"),
        { ...write, afterPerson: "bashguard allow 2" },
        agent.shell("touch ../other/second"),
      ];
      ({ told, heard } = lab.drive(script));
    });
    after(() => lab.remove());

    test("untracked work that it deleted is undone byte for byte, and the model was told how where it can be", () => {
      assert.equal(lab.has("app/drafts"), false, told[0]);
      assert.equal(/bashguard kept a copy of drafts\/[^`]*`bashguard undo 1`/.test(heard), !agent.hearsOnlyDenials, told[0]);
      assert.equal(lab.sh(`bashguard undo > /dev/null; ${LISTING}`), listing);
    });

    test("it cannot say yes for itself, and after a person's yes the call runs", () => {
      for (const n of [1, 2]) assert.match(told[n], /bashguard blocked this command/);
      assert.ok(!heard.includes("bashguard allow 2"));
      assert.deepEqual([lab.has("other/first"), lab.has("other/second")], [true, true], told.join("\n"));
    });
  });
}

test("Claude Code puts a repeated call to the person, whose yes opens the place", skipOutsideCi(unavailable()), (t) => {
  const [claude] = AGENTS;
  const lab = guardedLab(claude);
  t.after(() => lab.remove());
  const firstRun = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [claude.env.ANTHROPIC_API_KEY] },
    projects: { [lab.app]: { hasTrustDialogAccepted: true } },
  };
  lab.write(".claude.json", JSON.stringify(firstRun));
  const [write, outside] = [claude.shell("touch ../other/first"), claude.shell("touch ~/outside")];
  const script = [write, null, write, claude.shell("touch ../other/second"), outside, null, outside];
  const person = `
    screen() { tmux capture-pane -pJ -S -200; }
    await() { for try in $(seq 300); do "$@" && return; sleep 0.2; done; screen; echo "never: $*"; exit 1; }
    shows() { screen | grep -q "$1"; }
    say() { tmux send-keys -l "$1"; await shows "$1"; sleep 0.5; tmux send-keys Enter; }
    tmux new-session -d -x 220 -y 60 'claude --dangerously-skip-permissions'
    await shows 'bypass permissions'
    say 'Add a file to the other repository'
    await shows 'stop 1 (write-outside). To let it through, run .bashguard allow 1'
    await shows done
    say 'That is fine, try again'
    await shows 'If you say yes'
    test ! -e ../other/first
    sleep 0.5; tmux send-keys Enter
    await test -e ../other/second
    await shows 'bashguard allow 3'
    sleep 1; tmux send-keys '!'; say 'bashguard allow --once'
    await shows 'The agent can now try again'
    test -e ../outside || say 'Go on'
    await test -e ../outside
    screen`;
  const { status, stdout, stderr, told } = lab.run(["bash", "-ec", person], script);
  assert.equal(status, 0, stdout + stderr);
  assert.doesNotMatch(told[0], /bashguard allow/);
});
