// The built page, served by a plain static server under a sub-path, in real Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { after, afterEach } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";

import { chromium } from "playwright-core";
import { runnerImport } from "vite";

const inPlayground = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const source = async (path) => (await runnerImport(inPlayground(path), { logLevel: "silent" })).module;

export const dist = inPlayground("dist");
export const { SAMPLE } = await source("src/content/sample.ts");
export const { GALLERY } = await source("src/content/examples.ts");
export const PHONE = { viewport: { width: 375, height: 760 }, hasTouch: true };

const BASE = "/any/base/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

const server = createServer(({ url }, response) => {
  const file = join(dist, url.slice(BASE.length) || "index.html");
  if (!url.startsWith(BASE) || !existsSync(file)) return response.writeHead(404).end();
  response
    .writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" })
    .end(readFileSync(file));
});
await once(server.listen(0, "127.0.0.1"), "listening");
export const address = `http://127.0.0.1:${server.address().port}${BASE}`;

const onPath = (name) => process.env.PATH.split(delimiter).map((directory) => join(directory, name));
const executablePath =
  process.env.CHROMIUM ?? ["chromium", "chromium-browser", "google-chrome"].flatMap(onPath).find(existsSync);
assert.ok(executablePath, "Chromium is needed: put it on PATH, or name it in CHROMIUM.");
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });

const faults = [];
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});
after(async () => {
  await browser.close();
  server.close();
});

/** A link to the sample with some parts changed, made without the page's own code. */
export const linkTo = (work) => `#v1=${deflateSync(JSON.stringify({ ...SAMPLE, ...work })).toString("base64url")}`;

/** Opens the page in a fresh profile. An exception, a console error or a dialog fails the test. */
export async function open({ work, fragment = work ? linkTo(work) : "", prepare, ...options } = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await (
    await browser.newContext({ viewport: { width: 1440, height: 900 }, permissions, ...options })
  ).newPage();
  page.setDefaultTimeout(15_000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  await prepare?.(page);
  await page.goto(address + fragment);
  await page.locator(".verdict").waitFor();

  const button = (name) => page.getByRole("button", typeof name === "string" ? { name, exact: true } : { name });
  return {
    page,
    button,
    editor: page.getByRole("textbox", { name: "Command", exact: true }),
    verdict: page.locator(".verdict h2"),
    reason: page.locator(".verdict .reason"),
    rule: page.locator(".verdict .rule"),
    notice: page.locator(".notice p"),
    row: (path) => page.locator(`[data-path="${path.replace("~", "/home/dev")}"]`),
    tab: (name) => page.getByRole("tab", { name }).click(),
    choose: (name) => page.getByRole("radio", { name: new RegExp(`^${name}\\b`, "i") }).check(),
    /** Replaces an editor's text, as pasting would. */
    async type(text, name = "Command") {
      await page.getByRole("textbox", { name, exact: true }).press("ControlOrMeta+a");
      await page.keyboard.insertText(text);
    },
  };
}

/** Waits for the locator's elements to read so: a string or a pattern for all of them, or a list with one for each. */
export async function reads(locator, expected) {
  for (let tries = 400; ; tries--) {
    const texts = (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
    try {
      if (expected instanceof RegExp) return assert.match(texts.join(" "), expected);
      return assert.deepEqual(texts, [expected].flat());
    } catch (error) {
      if (tries === 0) throw error;
      await setTimeout(25);
    }
  }
}
