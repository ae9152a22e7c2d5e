// The functions that work on the store of stops and copies. A page has no store, and so none of these.

/** @import { Options } from "../types/api.js" */
/** @import { History } from "../types/history.js" */
/** @import { Request } from "../types/wire.js" */

/**
 * @param {(request: Request, options?: Options) => any} request
 * @returns {History}
 */
export function historyOn(request) {
  return {
    history({ number, since, all, ...options } = {}) {
      return request({ history: { number, since: since instanceof Date ? since.toISOString() : since, all } }, options);
    },
    undo: ({ number, paths, to, dryRun, ...options } = {}) => request({ undo: { number, paths, to, dry_run: dryRun } }, options),
    allow({ number, once, always, rules, dryRun, ...options } = {}) {
      return request({ allow: { number, once, always, rules, dry_run: dryRun } }, options);
    },
    allowed: ({ all, ...options } = {}) => request({ allowed: { all } }, options),
    revoke: ({ number, ...options } = {}) => request({ revoke: { number } }, options),
  };
}
