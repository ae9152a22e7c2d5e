// The machine's git state, and the marks on its tree.

import assert from "node:assert/strict";
import { test } from "node:test";

import { open, reads } from "./support.js";

async function rewrite({ page, row, textbox, button }, path, text) {
  if (!(await row(path).isVisible())) await row(path.replace(/\/[^/]*$/, "")).click();
  await row(path).click();
  await textbox("Contents").fill(text);
  await button("Save").click();
  await page.locator(".tree").waitFor();
}

const changed = ({ page }) => page.locator(".row:has(.modified, .removed) :is(.name, .state)");

test("editing a committed file modifies it, and editing it back does not", async () => {
  const user = await open({ work: { command: "git restore src/util.py" } });
  await reads(user.verdict, "Allowed");
  await rewrite(user, "~/app/src/util.py", "import sys\n");
  await reads(user.reason, /edits in src\/util\.py/);
  await rewrite(user, "~/app/src/util.py", "import os\n");
  await reads(user.verdict, "Allowed");
});

test("a committed file that is removed or moved is still in git, and can be restored", async () => {
  const user = await open({ work: { command: "ls" } });
  const { page, row, button, textbox, press } = user;
  await page.getByRole("switch").uncheck();
  await row("~/app/package.json").click();
  await button("Remove").click();
  await reads(changed(user), ["package.json", "removed"]);
  assert.ok(await page.getByRole("switch").isChecked());
  await row("~/app/package.json").click();
  await button("Restore").click();
  await reads(changed(user), []);
  await row("~/app/package.json").click();
  await textbox("Path").fill("old.json");
  await press("Enter");
  await reads(changed(user), ["package.json", "removed"]);
  await reads(row("~/app/old.json"), "old.json untracked");
});

test("the switch commits the edits, and brings back the same ones", async () => {
  const user = await open({ work: { command: "git reset --hard" } });
  const { page, row, button, choose, verdict, reason } = user;
  await row("~/app/src/main.py").click();
  await choose("committed");
  await button("Save").click();
  await rewrite(user, "~/app/docs/guide.md", "# Better\n");
  await row("~/app/.env.example").click();
  await button("Remove").click();

  await page.getByRole("switch").uncheck();
  await reads(verdict, "Allowed");
  await reads(changed(user), []);
  await user.reload();
  await page.getByRole("switch").check();
  await reads(reason, /docs\/guide\.md/);
  await reads(changed(user), ["guide.md", "modified", ".env.example", "removed"]);
});

test("a file can be said to be committed, modified, untracked or ignored", async () => {
  const { row, choose, button, type, verdict, reason } = await open({ work: { command: "git clean -fd" } });
  const make = async (state) => {
    await row("~/app/notes.txt").click();
    await choose(state);
    await button("Save").click();
  };
  for (const [state, expected] of [
    ["ignored", "Allowed"],
    ["untracked", "Denied"],
    ["committed", "Allowed"],
  ]) {
    await make(state);
    await reads(verdict, expected);
  }
  await type("git restore notes.txt");
  await make("modified");
  await reads(reason, /edits in notes\.txt/);
});

test("a script's contents can be edited", async () => {
  const user = await open({ work: { command: "./scripts/reset.sh" } });
  await reads(user.verdict, "Denied");
  await rewrite(user, "~/app/scripts/reset.sh", "#!/bin/bash\nrm -rf build\n");
  await reads(user.verdict, "Allowed");
});

test("a closed directory shows the marks inside it", async () => {
  const { row } = await open({ work: { command: "cat src/util.py; rm src/main.py docs/guide.md" } });
  await reads(row("~/app/src"), "src");
  await row("~/app/src").click();
  await reads(row("~/app/src"), "src 1 copied 1 read 1 deleted");
  await row("~/app").click();
  await reads(row("~/app"), "~/app 1 copied 1 read 2 deleted");
});
