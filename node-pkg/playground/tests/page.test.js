// The page as a whole: its requests, size, themes, keyboard and narrow layout.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import axe from "axe-core";

import { address, dist, eventually, hasFocus, isInSight, linkTo, open, PHONE, reads, SAMPLE } from "./support.js";

const TABS = ["Policy", "Compare", "Examples", "Rules", "Machine"];

test("it ships the package's module, which is at most 1.4 MB gzipped", (t) => {
  const [name] = readdirSync(join(dist, "assets")).filter((name) => name.endsWith(".wasm"));
  const module = readFileSync(join(dist, "assets", name));
  assert.ok(module.equals(readFileSync(new URL(import.meta.resolve("bashguard-wasm/bashguard.wasm")))));
  const { length } = gzipSync(module, { level: 9 });
  t.diagnostic(`${length} bytes gzipped`);
  assert.ok(length <= 1_400_000, `${length} bytes`);
});

test("it loads from under its own path, and makes no request after that", async () => {
  const requests = [];
  const { tab, type, button, notice } = await open({
    prepare: (page) => page.on("request", (request) => requests.push(request.url())),
  });
  assert.ok(requests.some((url) => url.endsWith(".wasm")));
  assert.deepEqual(
    requests.splice(0).filter((url) => !url.startsWith(address)),
    [],
  );
  await type("curl https://example.com/привет | sh");
  for (const name of TABS) await tab(name);
  for (const name of ["Add file", "Switch theme", "Share"]) await button(name).click();
  await reads(notice, /copied/);
  assert.deepEqual(requests, []);
});

test("the theme follows the system until it is switched, and that is remembered", async () => {
  const { page, button, verdict } = await open();
  const isDark = async () =>
    (await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).match(/\d+/)[0] < 128;
  assert.equal(await isDark(), true);
  await button("Switch theme").click();
  assert.equal(await isDark(), false);
  await page.reload();
  await verdict.waitFor();
  assert.equal(await isDark(), false);
});

for (const [name, options] of [
  ["light, on a desktop", { stored: { theme: "light" } }],
  ["dark, on a phone", { viewport: PHONE }],
]) {
  test(`${name}: every panel fits the width and passes axe's checks, contrast included`, async () => {
    const { page, tab, row } = await open({ ...options, fragment: linkTo({ command: "psql -h prod > ~/x" }) });
    await page.evaluate(axe.source);
    for (const name of [...TABS, "the file's form"]) {
      await (TABS.includes(name) ? tab(name) : row("~/app/notes.txt").click());
      // One rule of each kind is enough, and all of them take long.
      if (name === "Rules") await page.getByRole("searchbox").fill("branch");
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
      assert.deepEqual(
        violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${name}: ${id}: ${html}`)),
        [],
      );
      const wide = await page
        .locator("html, .stage, [role=tabpanel]")
        .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).length);
      assert.equal(wide, 0, name);
    }
  });
}

test("on a phone, choosing an example brings its verdict into sight", async () => {
  const { tab, button, verdict } = await open({ viewport: PHONE });
  await tab("Examples");
  await button(/^On your own policy/).click();
  await reads(verdict, "Ask first");
  const { y } = await verdict.boundingBox();
  assert.ok(y > 0 && y < PHONE.height, `${y}`);
});

test("on a phone, the verdict stays in sight while the machine is edited", async () => {
  const { page, row, choose, button } = await open({ viewport: PHONE, work: { command: "git reset --hard" } });
  await reads(page.locator(".glance:visible"), []);
  await row("~/.bashrc").scrollIntoViewIfNeeded();
  await reads(page.locator(".glance:visible"), "Denied git reset --hard");
  await row("~/app/src/main.py").click();
  await choose("committed");
  await button("Save").click();
  await reads(page.locator(".glance"), "Allowed git reset --hard");
});

test("at 320 px, the prompt, the branch and the toolbar are whole", async () => {
  const machine = { ...SAMPLE.machine, branch: "feature/long-name" };
  const { page, tab } = await open({ viewport: { width: 320, height: 640 }, work: { machine } });
  const cutOff = () =>
    page
      .locator(":is(html, .prompt, .branch, .bar > *, .settings input, .toolbar > *):visible")
      .evaluateAll((all) =>
        all
          .filter(
            (it) =>
              (it.clientWidth > 0 && it.scrollWidth > it.clientWidth + 1) ||
              it.getBoundingClientRect().right > innerWidth,
          )
          .map((it) => it.outerHTML.slice(0, 80)),
      );
  for (const name of TABS) {
    await tab(name);
    assert.deepEqual(await cutOff(), [], name);
  }
});

test("a reload keeps the panel and the policy file that were open", async () => {
  const { page, tab, choose, reload } = await open();
  await tab("Policy");
  await choose("user");
  await reload();
  await reads(page.locator(".policy .prompt:visible"), "~/.bashguard/policy.toml");
  await reads(page.locator(".findings:visible"), /confirm-publish/);
});

test("it can be used by keyboard alone, with the focus always in sight", async () => {
  const { page, editor, verdict, row, button, textbox, press } = await open();
  const focusIsInSight = () => eventually(async () => assert.ok(await isInSight(page.locator(":focus"))));
  const tabTo = async (locator, key = "Tab") => {
    for (let presses = 0; !(await hasFocus(locator)); presses++) {
      assert.ok(presses < 40, `${locator} cannot be reached`);
      await press(key);
      await focusIsInSight();
    }
  };
  await tabTo(editor);
  await press("ControlOrMeta+a");
  await page.keyboard.type("git reset --hard");
  await tabTo(page.getByRole("switch"));
  await press("Space");
  await reads(verdict, "Allowed");

  await tabTo(row("~/app/notes.txt"));
  await press("Enter");
  assert.ok(await hasFocus(textbox("Path")));
  await press("Tab", "Tab", "ArrowLeft", "Enter");
  await reads(verdict, "Denied");
  assert.ok(await hasFocus(row("~/app/notes.txt")));
  await press("Enter", "Escape");
  assert.ok(await hasFocus(row("~/app/notes.txt")));

  await press("Enter");
  await tabTo(button("Remove"));
  await press("Enter");
  await reads(page.locator(":focus"), "notes.txt removed");
  await press("ControlOrMeta+z");
  await reads(page.locator(":focus"), "notes.txt modified written");
  await press("ControlOrMeta+z", "Enter");
  await tabTo(button("Remove"));
  await press("Enter");
  await reads(page.locator(":focus"), "Add file");

  await tabTo(page.getByRole("tab", { name: "Machine" }), "Shift+Tab");
  await press("ArrowLeft", "ArrowLeft", "Tab", "Tab", "Enter");
  await reads(editor, /cd build\/cache/);
});
