// The entry point for Node and Bun. The module loads at the first call, so importing it cannot fail.

/** @import * as Api from "../types/index.js" */

import { resolve } from "node:path";

import { initSync } from "../wasm/bashguard.js";
import { guardOn } from "./guard.js";
import { historyOn } from "./history.js";
import { nodeDisk } from "./node-disk.js";
import { fs, nodeHost } from "./node-host.js";

let loaded = false;

/** Where the module's bytes come from. A bundle has no file beside it, so `bundled.js` replaces this. */
export const source = { read: () => fs.readFileSync(new URL("../wasm/bashguard_bg.wasm", import.meta.url)) };

/** @type {import("./guard.js").Platform} */
const platform = {
  host(env) {
    if (!loaded) initSync({ module: source.read() });
    loaded = true;
    return env ? { ...nodeHost, env } : nodeHost;
  },
  disk: nodeDisk,
  // A Windows path is absolute on every platform.
  absolute: (path = here()) => (/^(\/|[a-z]:[\\/]|\\\\)/i.test(path) ? path : resolve(here(), path)),
  warn: (note) => console.error("bashguard: %s", note.replace(/(?!\n)\p{Cc}/gu, "\uFFFD")),
};

function here() {
  try {
    return process.cwd();
  } catch {
    // A directory that has been deleted has no path, but the shell may remember it.
    return process.env.PWD ?? "/(deleted directory)";
  }
}

/** The guard behind the plain functions, and the OpenCode plugin's. */
export const shared = guardOn(platform, {});

export const { analyze, check, checkAsync, checkPath, decide, explain } = shared;
export const { allow, allowed, history, revoke, undo } = historyOn(shared.request);

/** @type {typeof Api.createGuard} */
export function createGuard(options = {}) {
  const { analyze, check, checkAsync, checkPath, decide, explain, request } = guardOn(platform, options);
  return { analyze, check, checkAsync, checkPath, decide, explain, ...historyOn(request) };
}

/** @type {typeof Api.injectingEnvVars} */
export function injectingEnvVars() {
  return shared.request({ injecting_variables: {} });
}
