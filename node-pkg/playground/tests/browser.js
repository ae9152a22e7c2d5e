// Starts the browser that TEST_BROWSER names. In both, the system prefers the dark theme.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

// Its version is pinned: from 1.65 it sends a command that Firefox 153 lacks.
import { chromium, firefox } from "playwright-core";

export const browserName = process.env.TEST_BROWSER ?? "chromium";

function executable(variable, names) {
  const onPath = (name) => process.env.PATH.split(delimiter).map((directory) => join(directory, name));
  const path = process.env[variable] ?? names.flatMap(onPath).find(existsSync);
  assert.ok(path, `${names[0]} is needed: put it on PATH, or name it in ${variable}.`);
  return path;
}

const LAUNCHERS = {
  async chromium() {
    const executablePath = executable("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
    const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
    return { browser, options: { colorScheme: "dark", permissions: ["clipboard-read", "clipboard-write"] } };
  },
  /** The channel drives an unpatched Firefox, over WebDriver BiDi. */
  async firefox() {
    const browser = await firefox.launch({
      channel: "moz-firefox",
      executablePath: executable("FIREFOX", ["firefox-esr", "firefox"]),
      firefoxUserPrefs: {
        // The panel would take the focus from the page.
        "browser.download.alwaysOpenPanel": false,
        "dom.events.testing.asyncClipboard": true,
        "layout.css.prefers-color-scheme.content-override": 0,
      },
    });
    return { browser, options: {} };
  },
};

assert.ok(browserName in LAUNCHERS, "TEST_BROWSER must be chromium or firefox.");
export const { browser, options } = await LAUNCHERS[browserName]();
