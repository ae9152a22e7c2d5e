// Links, reloads, and text that must stay text.

import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import { address, linkTo, open, reads, SAMPLE } from "./support.js";

const packed = (text) => `#v1=${deflateSync(text).toString("base64url")}`;
const withFile = (path) => ({ ...SAMPLE.machine, files: [{ path, content: "", symlink: false, git: "committed" }] });

async function work({ page, type, choose, tab }) {
  await type("git reset --hard # 日本語");
  await choose("sh");
  await page.getByRole("switch").uncheck();
  await tab("Policy");
  await type("version = 1 # mine", "The project policy");
  await tab("Compare");
  await page.getByLabel("Paste commands").fill("pwd");
}

async function assertHasWork({ page, editor, verdict, tab }) {
  await reads(editor, "git reset --hard # 日本語");
  await reads(verdict, "Allowed");
  assert.ok(await page.getByRole("radio", { name: "sh", exact: true }).isChecked());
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

test("work survives a reload, also when it began from a link", async () => {
  const user = await open({ work: { command: "ls" } });
  await work(user);
  await user.page.reload();
  await assertHasWork(user);
});

test("neither a link nor a reset costs the saved work", async () => {
  const { page, type, button, editor } = await open();
  await type("echo mine");
  await page.goto(address + linkTo({ command: "echo theirs" }));
  await reads(editor, "echo theirs");
  await page.reload();
  await button("Back to my work").click();
  await reads(editor, "echo mine");
  await button("Reset").click();
  await reads(editor, /Rebuild the docs/);
  await button("Undo").click();
  await reads(editor, "echo mine");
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

test("it works with damaged storage, and says when it cannot save", async () => {
  const damage = () => {
    localStorage.setItem("bashguard.work", '{"command": 1}');
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  };
  const { type, verdict, notice } = await open({ prepare: (page) => page.addInitScript(damage) });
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
  const { page, tab, type, reason } = await open({ work: shared, bypassCSP: true });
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
