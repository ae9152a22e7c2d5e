// Forms that save whole or stay open, and the paths that are typed into them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { open, reads, SAMPLE } from "./support.js";

const SCRIPT = "#!/bin/sh\nrm -rf ~/blog\n";

test("a new file stays in its form, and off the machine, until all of it is sound", async () => {
  const { button, textbox, problem, press, reload, saved } = await open({ work: { command: "ls" } });
  await button("Add file").click();
  await textbox("Contents").fill(SCRIPT);
  await textbox("Path").pressSequentially("scripts/reset.sh");
  await button("Save").click();
  await reads(problem, /already there/);
  for (const [path, why] of [
    ["", /needs a path/],
    ["src", /already there/],
    ["site/x", /in the way/],
    ["tools/", /names a directory/],
    ["/etc/motd", /inside \/home\/dev/],
    [".git/HEAD", /git's/],
  ]) {
    await textbox("Path").fill(path);
    await press("Enter");
    await reads(problem, why);
  }
  await press("Escape");
  await reads(problem, /Save your changes/);
  await reload();
  assert.equal(await textbox("Contents").inputValue(), SCRIPT);
  assert.deepEqual((await saved()).machine, SAMPLE.machine);

  await textbox("Path").fill("./scripts/new.sh");
  await press("Enter");
  const added = { path: "app/scripts/new.sh", content: SCRIPT, symlink: false, git: "untracked" };
  assert.deepEqual((await saved()).machine.files, [...SAMPLE.machine.files, added]);
});

test("the branch changes on Enter or on leaving the field, and only to a name that git allows", async () => {
  const command = "git push --force-with-lease origin HEAD";
  const { page, textbox, press, problem, verdict } = await open({ work: { command } });
  await textbox("Branch").fill("");
  await textbox("Branch").pressSequentially("ab..c");
  await press("Enter");
  await reads(problem, /branch name/);
  await reads(page.locator(".branch"), "feature");
  await textbox("Branch").fill("release/1");
  await press("Enter");
  await reads(verdict, "Denied");
  await press("ControlOrMeta+a");
  await page.keyboard.type("topic");
  await press("Tab");
  await reads(page.locator(".branch"), "topic");
});

test("a file that becomes a symlink keeps its text", async () => {
  const { row, choose, button, textbox, problem } = await open();
  await row("~/app/notes.txt").click();
  await choose("symlink");
  await button("Save").click();
  await reads(problem, /needs a target/);
  await textbox("Target").fill("docs/guide.md");
  await button("Save").click();
  await reads(row("~/app/notes.txt"), /links to docs\/guide\.md/);
  await row("~/app/notes.txt").click();
  await choose("file");
  assert.equal(await textbox("Contents").inputValue(), "Ideas\n");
});

test("a path means what it would in a shell in the project", async () => {
  const { page, button, textbox, press, reason, verdict } = await open({ work: { command: "./tidy.sh" } });
  for (const path of ["tidy.sh", "~/app/tidy.sh", "/home/dev/app/src/../tidy.sh ", "$HOME/app/tidy.sh"]) {
    await reads(verdict, "Allowed");
    await button("Add file").click();
    await textbox("Contents").fill(SCRIPT);
    await textbox("Path").fill(path);
    await press("Enter");
    await reads(reason, /delete \/home\/dev\/blog/);
    await button("Undo").click();
  }
  await button("Add file").click();
  await textbox("Path").fill("../blog/a.md");
  await reads(page.locator("#file-place"), "That is ~/blog/a.md.");
});

test("a symlink can lead to ~/blog, elsewhere, or to itself", async () => {
  const { page, row, textbox, press, verdict, reason } = await open();
  for (const [target, leadsTo, locator, expected] of [
    ["dist", "~/app/dist", verdict, "Allowed"],
    ["~/blog", "~/blog", reason, /delete \/home\/dev\/blog,/],
    ["site", "~/app/site", row("~/app/site"), /^site links to site/],
    ["/home/dev/other", "~/other", reason, /\/home\/dev\/other/],
  ]) {
    await row("~/app/site").click();
    await textbox("Target").fill(target);
    await reads(page.locator("#file-destination"), `It leads to ${leadsTo}.`);
    await press("Enter");
    await reads(locator, expected);
  }
});
