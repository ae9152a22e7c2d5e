// A policy given as text reaches the module as a file that only this host has, so it is treated just as `policy` is.

/** @import { Host, Options } from "../types/api.js" */

/** What a verdict or a mistake calls that file. */
const PATH = "/(policyText)";

/**
 * The path of the policy that a call names, in either way, and the host to read it from.
 * @param {Host} host
 * @param {Options} options
 * @param {Options} defaults
 * @returns {{ host: Host, policy: string | undefined }}
 */
export function policyIn(host, options, defaults) {
  const { policy, policyText } = options.policy === undefined && options.policyText === undefined ? defaults : options;
  if (policyText == null) return { host, policy };
  if (typeof policyText !== "string") throw new TypeError(`bashguard: policyText must be a string, not ${typeof policyText}`);
  if (policy != null) throw new TypeError("bashguard: give policy or policyText, not both");

  /** @type {Host["read"]} */
  const read = (path, offset, limit) =>
    path === PATH ? new TextEncoder().encode(policyText).subarray(offset, offset + limit) : host.read(path, offset, limit);
  return { host: Object.create(host, { read: { value: read } }), policy: PATH };
}
