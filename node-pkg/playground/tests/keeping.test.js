// Links, reloads, tabs, and text that must stay text.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import { address, eventually, linkTo, open, openTab, reads, SAMPLE } from "./support.js";

const packed = (text) => `#v1=${deflateSync(text).toString("base64url")}`;
const withFile = (path) => ({ ...SAMPLE.machine, files: [{ path, content: "", symlink: false, git: "committed" }] });

async function work({ page, type, choose, tab }) {
  await type("git reset --hard # 日本語");
  await choose("sh");
  await page.getByRole("switch").uncheck();
  await tab("Policy");
  await type("version = 1 # mine", "The project policy");
  await tab("Compare");
  await type("pwd", "List of commands");
}

async function assertHasWork({ page, editor, verdict, tab }) {
  await reads(editor, "git reset --hard # 日本語");
  await reads(verdict, "Allowed");
  assert.ok(await page.getByRole("radio", { name: "sh", exact: true }).first().isChecked());
  await tab("Policy");
  await reads(page.getByRole("textbox", { name: "The project policy" }), "version = 1 # mine");
  await tab("Compare");
  await reads(page.locator(".entry > code"), "pwd");
}

test("a link carries all the work to another browser, in its fragment", async () => {
  const sender = await open();
  await work(sender);
  await sender.button("Share").click();
  await reads(sender.notice, /^Link copied/);
  const [base, fragment] = (await sender.page.evaluate(() => navigator.clipboard.readText())).split(/(?=#)/);
  assert.equal(base, address);
  await assertHasWork(await open({ fragment }));
});

test("work survives a reload", async () => {
  const user = await open();
  await work(user);
  await user.reload();
  await assertHasWork(user);
});

test("a link and saved work from the first release open whole", async () => {
  const { link, stored } = JSON.parse(readFileSync(new URL("released.json", import.meta.url), "utf8"));
  for (const way of [{ fragment: link }, { stored: { work: stored } }]) {
    const { page, editor, reason, row, button, choose, saved } = await open(way);
    await reads(editor, "git reset --hard # 日本語");
    await reads(reason, /edits in a\.py/);
    await reads(row("~/app/site"), "site links to ../blog");
    if (way.fragment) await button("Replace my work").click();
    // The page has now written all of it out again.
    await choose("bash");
    await reads(page.locator(".branch"), "topic/é");
    assert.deepEqual(await saved(), { ...JSON.parse(stored), shell: "bash", listShell: "sh" });
  }
});

test("nothing done to a link's work touches the reader's, until they choose", async () => {
  const policies = { ...SAMPLE.policies, user: "version = 1 # mine" };
  const user = await open({ work: { command: "echo mine", policies }, fragment: linkTo({ command: "echo theirs" }) });
  const { page, tab, choose, button, editor, saved } = user;
  const mine = await saved();
  await reads(editor, "echo theirs");
  await choose("sh");
  await tab("Compare");
  await page.locator(".entry").first().click();
  await tab("Examples");
  await button(/^Inline Python/).click();
  await button("Reset").click();
  await user.type("echo edited");
  await user.reload();
  await reads(editor, "echo edited");
  assert.deepEqual(await saved(), mine);

  await button("Replace my work").click();
  assert.deepEqual((await saved()).policies, SAMPLE.policies);
  await reads(page.locator(".visit:visible"), []);
  await button("Undo").click();
  assert.deepEqual((await saved()).policies, policies);
  await reads(page.locator(".visit strong"), "You are looking at a shared link.");
});

test("going back to one's own work keeps the edits to a link", async () => {
  const { page, type, button, editor, reload } = await open({ work: { command: "echo mine" } });
  await page.goto(address + linkTo({ command: "echo theirs" }));
  await reads(editor, "echo theirs");
  await type("echo edited");
  await button("Back to my work").dblclick();
  await reads(editor, "echo mine");
  await type("echo mine too");
  await reload();
  await reads(editor, "echo mine too");
  await button("Return to it").click();
  await reads(editor, "echo edited");
});

test("two tabs share the work, and one that has slept does not save over the other's", async () => {
  const older = await open({ work: { command: "ls" } });
  const newer = await openTab(older);
  await newer.type("echo newer");
  await reads(older.editor, "echo newer");

  // Written by the older tab itself, this raises no event there, as if the tab had been frozen.
  const work = { ...(await older.saved()), policies: { ...SAMPLE.policies, user: "version = 1 # newer" } };
  await older.page.bringToFront();
  await older.tab("Policy");
  await older.page.evaluate((work) => localStorage.setItem("bashguard.work", JSON.stringify(work)), work);
  await older.type("version = 1 # older", "The project policy");
  await older.choose("sh");
  const policies = { ...work.policies, project: "version = 1 # older" };
  await eventually(async () => assert.deepEqual(await newer.saved(), { ...work, policies, shell: "sh" }));
  await reads(newer.page.locator(".command label:has(:checked)"), "sh");
});

test("a tab that shows a link comes back to the work as another tab left it", async () => {
  const reader = await open({ work: { command: "ls" }, fragment: linkTo({ command: "echo theirs" }) });
  const writer = await openTab(reader);
  await writer.type("echo newer");
  await eventually(async () => assert.equal((await reader.saved()).command, "echo newer"));
  await reader.page.bringToFront();
  await reads(reader.editor, "echo theirs");
  await reader.button("Undo").click();
  await reads(reader.editor, "echo newer");
});

test("a broken link gets a message", async () => {
  const { page, type, button, editor, notice } = await open();
  await type("echo mine");
  const broken = [
    linkTo({}).slice(0, -20),
    "#v1=%%%",
    "#v2=abc",
    packed("not JSON"),
    linkTo({ shell: "fish" }),
    linkTo({ machine: withFile("../../etc/passwd") }),
    linkTo({ list: " ".repeat(2 << 20) }),
  ];
  for (const fragment of broken) {
    await page.goto(address + fragment);
    await reads(notice, /link is broken/);
    await reads(editor, "echo mine");
    await button("Dismiss").click();
  }
  await reads((await open({ fragment: broken[0] })).notice, /link is broken/);
});

test("work that cannot be read is set aside, and the page says when it cannot save", async () => {
  const { page, type, verdict, notice } = await open({ stored: { work: '{"command": 1}' } });
  await reads(notice, /cannot be read/);
  await type("rm -rf /");
  assert.equal(await page.evaluate(() => localStorage.getItem("bashguard.unreadable-work")), '{"command": 1}');
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await type("ls");
  await reads(verdict, "Allowed");
  await reads(notice, /would not save/);
});

test("whatever is typed or shared stays text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const project = `version = 1\n[[rule]]\nid = "x"\naction = "deny"\nprefix = "touch"\nreason = "${markup}"\nhint = "\`${markup}\`"\nexamples = ["${markup}"]`;
  const command = `A='${markup}'; touch "$A.txt"`;
  const shared = {
    command,
    list: command,
    policies: { ...SAMPLE.policies, project },
    machine: withFile(`app/${markup}`),
  };
  // With the content security policy off, so that it is the page's own handling that is tested.
  const { page, tab, type, reason } = await open({ work: shared, profile: { bypassCSP: true } });
  const shown = new RegExp(markup.replace(/[()]/g, "\\$&"));
  for (const place of [".reason", ".hint code", ".values", ".words", ".effects", ".tree button", ".tree .absent"]) {
    await reads(page.locator(place), shown);
  }
  await tab("Compare");
  await reads(page.locator(".results .detail"), shown);
  await tab("Policy");
  await reads(page.locator(".example:visible"), shown);
  await type(`rm -rf '../${markup}'`);
  await reads(reason, /outside the workspace/);
  await reads(reason, shown);
  await type(`version = 1\n"${markup}" = 1`, "The project policy");
  await reads(page.locator(".mistake"), shown);
  assert.equal(await page.locator("main img:not(.cm-widgetBuffer)").count(), 0);
});
