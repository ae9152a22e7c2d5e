// The built page, served by a plain static server under a sub-path, in a real browser.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, afterEach } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";

import { runnerImport } from "vite";

import { browser, options } from "./browser.js";

const inPlayground = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const source = async (path) => (await runnerImport(inPlayground(path), { logLevel: "silent" })).module;

export const dist = inPlayground("dist");
export const { SAMPLE, RULES_SETTING } = await source("src/content/sample.ts");
export const { GALLERY } = await source("src/content/examples.ts");
export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 375, height: 760 };

const BASE = "/any/base/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

const server = createServer(({ url }, response) => {
  if (url === "/blank")
    return response.setHeader("content-type", "text/html").end("<!doctype html><link rel=icon href=data:,>");
  const file = join(dist, url.slice(BASE.length) || "index.html");
  if (!url.startsWith(BASE) || !existsSync(file)) return response.writeHead(404).end();
  response
    .writeHead(200, {
      "content-type": TYPES[extname(file)] ?? "application/octet-stream",
      "cache-control": "max-age=600",
    })
    .end(readFileSync(file));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const origin = `http://127.0.0.1:${server.address().port}`;
export const address = origin + BASE;

const faults = [];

/** An exception, a console error or a dialog fails the test. */
async function newPage(context) {
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  return page;
}

// A new profile or tab takes seconds, so the tests take turns in one, and its storage is emptied for each.
const usual = await newPage(await browser.newContext(options));

afterEach(async () => {
  for (const page of usual.context().pages()) if (page !== usual) await page.close();
  for (const context of browser.contexts()) if (context !== usual.context()) await context.close();
  assert.deepEqual(faults.splice(0), []);
});
after(async () => {
  await browser.close();
  server.close();
});

/** The sample with some parts changed. Its list takes the command's shell, unless it is given its own. */
const sampleWith = (work) => JSON.stringify({ ...SAMPLE, listShell: undefined, ...work });

/** A link that is made without the page's own code. */
export const linkTo = (work) => `#v1=${deflateSync(sampleWith(work)).toString("base64url")}`;

/**
 * Opens the page as someone would whose saved work is `work`, or whose storage holds `stored`.
 * `profile` holds options for a browser profile of its own, and `prepare` is given its page first.
 */
export async function open({ work, stored, fragment = "", viewport = DESKTOP, profile, prepare } = {}) {
  const page = profile || prepare ? await newPage(await browser.newContext({ ...options, ...profile })) : usual;
  await page.setViewportSize(viewport);
  await page.goto(`${origin}/blank`);
  await page.evaluate(
    (stored) => {
      for (const storage of [localStorage, sessionStorage]) storage.clear();
      for (const [key, value] of Object.entries(stored)) localStorage.setItem(`bashguard.${key}`, value);
    },
    { ...(work && { work: sampleWith(work) }), ...stored },
  );
  await prepare?.(page);
  return visit(page, fragment);
}

/** Another tab of the same browser. */
export const openTab = async ({ page }, fragment = "") => visit(await newPage(page.context()), fragment);

async function visit(page, fragment) {
  await page.bringToFront();
  await page.goto(address + fragment);
  await page.locator(".verdict").waitFor();
  const textbox = (name) => page.getByRole("textbox", { name, exact: true });
  return {
    page,
    textbox,
    button: (name) => page.getByRole("button", typeof name === "string" ? { name, exact: true } : { name }),
    editor: textbox("Command"),
    verdict: page.locator(".verdict h2"),
    reason: page.locator(".verdict .reason"),
    rule: page.locator(".verdict .rule"),
    notice: page.locator(".notice p"),
    problem: page.locator(".problem:visible"),
    row: (path) => page.locator(`[data-path="${path.replace("~", "/home/dev")}"]`),
    tab: (name) => page.getByRole("tab", { name }).click(),
    /** Checks the first radio button of that name, or the one in the group. */
    choose(name, group) {
      const within = group ? page.getByRole("radiogroup", { name: group, exact: true }) : page;
      return within
        .getByRole("radio", { name: new RegExp(`^${name}\\b`, "i") })
        .first()
        .check();
    },
    /** Replaces an editor's text by pasting. */
    async type(text, name = "Command") {
      await textbox(name).press("ControlOrMeta+a");
      await textbox(name).evaluate((editor, text) => {
        const paste = new Event("paste", { bubbles: true, cancelable: true });
        editor.dispatchEvent(Object.assign(paste, { clipboardData: { getData: () => text } }));
      }, text);
    },
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    async reload() {
      await page.reload();
      await page.locator(".verdict").waitFor();
    },
    saved: () => page.evaluate(() => JSON.parse(localStorage.getItem("bashguard.work"))),
  };
}

export async function eventually(check) {
  const deadline = Date.now() + 20_000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(25);
    }
  }
}

/** Waits for the locator's elements to read so: a string or a pattern for all of them, or a list with one for each. */
export const reads = (locator, expected) =>
  eventually(async () => {
    const texts = (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
    if (expected instanceof RegExp) assert.match(texts.join(" "), expected);
    else assert.deepEqual(texts, [expected].flat());
  });

export const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);

/** Whether it lies on the screen, with nothing over its middle. */
export const isInSight = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
