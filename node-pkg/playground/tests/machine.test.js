// Editing the machine.

import assert from "node:assert/strict";
import { test } from "node:test";

import { open, reads } from "./support.js";

test("flipping uncommitted edits flips the verdict on git reset --hard", async () => {
  const { page, verdict, reason } = await open({ work: { command: "git reset --hard" } });
  const edits = page.getByRole("switch", { name: "Uncommitted edits" });
  await reads(verdict, "Denied");
  await edits.uncheck();
  await reads(verdict, "Allowed");
  await edits.check();
  await reads(reason, /src\/main\.py/);
});

test("the branch decides a forced push, and must be one that git allows", async () => {
  const { page, verdict } = await open({ work: { command: "git push --force-with-lease origin HEAD" } });
  await reads(verdict, "Allowed");
  await page.getByLabel("Branch").fill("release/1");
  await reads(verdict, "Denied");
  await page.getByLabel("Branch").fill("a..b");
  await reads(page.getByRole("alert"), /branch name/);
  await reads(page.locator(".branch"), "release/1");
});

test("a file can be committed, modified, untracked or ignored", async () => {
  const { row, choose, type, verdict, reason } = await open({ work: { command: "git clean -fd" } });
  await row("~/app/notes.txt").click();
  for (const [state, expected] of [
    ["ignored", "Allowed"],
    ["untracked", "Denied"],
    ["committed", "Allowed"],
  ]) {
    await choose(state);
    await reads(verdict, expected);
  }
  await type("git restore notes.txt");
  await choose("modified");
  await reads(reason, /edits in notes\.txt/);
});

test("a symlink can be pointed elsewhere, or at itself", async () => {
  const { page, row, verdict, reason } = await open();
  await row("~/app/site").click();
  await page.getByLabel("Target").fill("dist");
  await reads(verdict, "Allowed");
  await page.getByLabel("Target").fill("site");
  await reads(row("~/app/site"), /^site links to site/);
  await page.getByLabel("Target").fill("/home/dev/other");
  await reads(reason, /\/home\/dev\/other/);
});

test("a script's contents can be edited", async () => {
  const { page, row, verdict } = await open({ work: { command: "./scripts/reset.sh" } });
  await reads(verdict, "Denied");
  await row("~/app/scripts/reset.sh").click();
  await page.getByLabel("Contents").fill("#!/bin/bash\nrm -rf build\n");
  await reads(verdict, "Allowed");
});

test("a file can be added and removed, but not at an impossible path", async () => {
  const { page, button, row, choose, verdict } = await open({ work: { command: "echo hi > motd" } });
  await button("Add file").click();
  for (const [path, problem] of [
    ["app/src", /in the way/],
    ["../x", /from the home/],
    ["app/.git/HEAD", /git's/],
  ]) {
    await page.getByLabel("Path").fill(path);
    await reads(page.getByRole("alert"), problem);
  }
  await page.getByLabel("Path").fill("app/motd");
  await choose("symlink");
  await page.getByLabel("Target").fill("/etc/motd");
  await reads(verdict, "Denied");
  await button("Remove").click();
  await reads(verdict, "Allowed");
  assert.equal(await row("~/app/new-file").count(), 0);
});
