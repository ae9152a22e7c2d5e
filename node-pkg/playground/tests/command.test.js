// The editor, the verdict, and what the command would do.

import assert from "node:assert/strict";
import { test } from "node:test";

import { open, reads } from "./support.js";

test("it opens on a surprise, which one deleted slash takes away", async () => {
  const { page, editor, verdict, reason, rule } = await open();
  await reads(verdict, "Denied");
  await reads(reason, /delete \/home\/dev\/blog/);
  await reads(page.locator(".hint"), /^Safer way \w+/);
  await reads(rule, "delete-outside");
  await reads(page.locator(".cause"), '"$OUT/"');
  await reads(page.locator(".note"), /symlink/);

  await editor.focus();
  for (const key of ["ControlOrMeta+End", "Home", "ArrowLeft", "ArrowLeft", "Backspace"])
    await page.keyboard.press(key);
  await reads(verdict, "Allowed");
  await reads(page.locator(".cause, .note:visible"), []);
});

test("it judges as you type", async () => {
  const { page, editor, verdict } = await open({ work: { command: "" } });
  await reads(page.locator(".verdict"), /as you type/);
  await editor.pressSequentially("rm -rf ../app/dist");
  await reads(verdict, "Allowed");
  await editor.pressSequentially("/..");
  await reads(verdict, "Denied");
});

test("the cause is underlined after non-ASCII text", async () => {
  const { page, type } = await open();
  for (const [before, word] of [
    ["é", "../é"],
    ["日本語", "../other"],
    ["🦀🦀\n", "../🦀"],
  ]) {
    await type(`echo '${before}'; rm -rf build ${word} dist`);
    await reads(page.locator(".cause"), word);
  }
});

test("a link's CRLF line ends do not move the underline", async () => {
  const { page } = await open({ work: { command: "ls\r\nls\r\nrm -rf ../other dist" } });
  await reads(page.locator(".cause"), "../other");
});

test("the shell changes what the text means", async () => {
  const { verdict, choose } = await open({ work: { command: "rd /s /q ..\\other" } });
  await reads(verdict, "Allowed");
  await choose("cmd");
  await reads(verdict, "Denied");
});

test("each command is shown with its class, wrappers and values", async () => {
  const { page, type } = await open();
  await reads(page.locator(".values li"), "OUT = site");
  await reads(page.locator(".steps .words"), ["rm -rf site/ through timeout", "cp docs/guide.md build/index.md"]);
  await reads(page.locator(".steps .tag"), ["destructive", "mutating"]);
  await type("npm run fresh; frobnicate");
  await reads(page.locator(".steps .words"), [
    "npm run fresh",
    "rm -rf ../other in ~/app/package.json",
    "frobnicate an unrecognised program",
  ]);
});

test("the tree marks what is read, written and deleted, inside the workspace and out", async () => {
  const { page, type } = await open();
  const marked = (name) => page.getByRole("region", { name, exact: true }).locator(".row:has(.tag:visible):visible");
  await reads(marked("Workspace"), ["index.md written", "guide.md read"]);
  await reads(marked("Outside the workspace"), "blog deleted");
  await reads(page.locator(".gone .name"), ["blog", "drafts.md", "index.html"]);
  await type("cat ~/.bashrc > /etc/motd; rm -r dist");
  await reads(marked("Workspace"), "dist ignored deleted");
  await reads(marked("Outside the workspace"), ["/etc/motd written", ".bashrc read"]);
});

test("a command past the limit is refused, and the page goes on", async () => {
  const { reason, verdict, type } = await open({ work: { command: `${"$(".repeat(200)}ls${")".repeat(200)}` } });
  await reads(verdict, "Denied");
  assert.match(await reason.innerText(), /100/);
  await type("ls");
  await reads(verdict, "Allowed");
});
