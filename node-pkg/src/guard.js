// The API, over whatever an entry point supplies: Node's files, or a page's.

/** @import { Guard, Host, Options } from "../types/api.js" */
/** @import { Verdict } from "../types/shapes.js" */
/** @import { Envelope, Request, Response } from "../types/wire.js" */

import { checkOptions } from "./options.js";
import { policyIn } from "./policy-text.js";
import { Wire } from "./wire.js";

/**
 * @typedef {object} Platform
 * @property {(env: Options["env"]) => Host} host
 * @property {import("./wire.js").Disk} [disk]
 * @property {(path: string | undefined) => string} absolute A path from the options; with none, the current directory.
 * @property {(note: string) => void} warn
 */

/**
 * @param {Platform} platform
 * @param {Options} defaults
 * @returns {Guard & {
 *   request: (request: Request, options?: Options) => any,
 *   requestAsync: (request: Request, options?: Options, body?: Uint8Array) => Promise<any>,
 * }}
 */
export function guardOn(platform, defaults) {
  checkOptions(defaults);
  const wire = new Wire();

  /**
   * @param {Request} request
   * @param {Options} [options]
   * @param {{ body?: Uint8Array, online?: boolean, reply?: Envelope["reply"] }} [extra]
   */
  function send(request, options = {}, { body, online, reply } = {}) {
    checkOptions(options);
    const { cwd = defaults.cwd, root = defaults.root } = options;
    const { env = defaults.env, workspace = defaults.workspace } = options;
    const { host, policy } = policyIn(platform.host(env), options, defaults);
    const scope = {
      cwd: platform.absolute(cwd),
      root: root == null ? undefined : platform.absolute(root),
      policy: policy == null ? undefined : platform.absolute(policy),
      online,
      save: options.save ?? defaults.save,
    };
    return wire.send({ host, disk: platform.disk, workspace }, { scope, request, reply }, body);
  }

  /**
   * @param {Response} response
   * @returns {any} The request's own shape.
   */
  function finish({ result, notes }) {
    for (const note of notes) platform.warn(note);
    if ("Err" in result) throw new Error(`bashguard: ${result.Err}`);
    return result.Ok;
  }

  /** @type {(request: Request, options?: Options) => any} */
  const request = (request, options) => finish(send(request, options));

  /** @type {(request: Request, options?: Options, body?: Uint8Array) => Promise<any>} */
  async function requestAsync(request, options, body) {
    const response = send(request, options, { body, online: true });
    if (!response.question) return finish(response);
    const { post } = await import("./post.js");
    return finish(send(request, options, { body, online: true, reply: await post(response.question) }));
  }

  /** @type {(command: string, options?: Options) => { command: string, shell: Options["shell"] }} */
  const subject = (command, options) => ({ command: text(command, "command"), shell: options?.shell ?? defaults.shell });

  return {
    request,
    requestAsync,
    analyze: (command, options) => request({ analyze: subject(command, options) }, options),
    check: (command, options) => timed(Date.now(), request({ check: subject(command, options) }, options)),
    explain: (command, options) => request({ explain: subject(command, options) }, options),
    checkPath: (path, options) =>
      timed(Date.now(), request({ check_path: { path: text(path, "path"), read: options?.read } }, options)),

    checkAsync: async (command, options) =>
      timed(Date.now(), await requestAsync({ check: subject(command, options) }, options)),

    decide(payload, options) {
      const json = typeof payload === "string" || payload instanceof Uint8Array ? payload : JSON.stringify(payload);
      const body = json instanceof Uint8Array ? json : new TextEncoder().encode(json);
      const { stdout, verdict } = finish(send({ hook: { agent: options?.agent } }, options, { body }));
      return { stdout, verdict };
    },
  };
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function text(value, name) {
  if (typeof value !== "string") throw new TypeError(`bashguard: the ${name} must be a string, not ${typeof value}`);
  return value;
}

/**
 * @param {number} start
 * @param {Verdict} verdict
 */
function timed(start, verdict) {
  verdict.latency_ms = Math.max(0, Date.now() - start);
  return verdict;
}
