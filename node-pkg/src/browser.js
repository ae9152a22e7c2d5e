// The entry point for a page: the same module, over a machine that the caller supplies.

import init from "../wasm/bashguard.js";
import { guardOn } from "./guard.js";

/** @type {Promise<unknown> | undefined} */
let loading;

/** @type {typeof import("../types/browser.js").createGuard} */
export async function createGuard({ host, module, onNote = console.warn, ...options }) {
  loading ??= init({ module_or_path: module }).catch((error) => {
    loading = undefined;
    throw error;
  });
  await loading;
  /** @type {import("./guard.js").Platform} */
  const platform = { host: (env) => (env ? withEnv(env) : host), absolute: (path = "/") => path, warn: onNote };
  /** @param {import("../types/api.js").Host["env"]} env */
  const withEnv = (env) => Object.create(host, { env: { value: env } });
  return guardOn(platform, options);
}
