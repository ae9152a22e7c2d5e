// Carries requests to the module and back, and recovers from a trap. The wire is set out in core/src/protocol/api.

/** @import { Host, Workspace } from "../types/api.js" */
/** @import { Envelope, Response } from "../types/wire.js" */

import { discard, Guard } from "../wasm/bashguard.js";
import { operations } from "./host-call.js";

/** What each answer of `options.workspace` must be, so that a wrong one is an error and is not just ignored. */
const ANSWERS = {
  resolve: "string",
  isSecret: "boolean",
  isProtected: "boolean",
  isTracked: "boolean",
  home: "string",
  roots: "array of strings",
  protectedBranches: "array of strings",
};
const UNREADABLE = 2;
const FORBIDDEN = 3;

/** @typedef {(operation: number, path: string, bytes: Uint8Array, number: number) => number} Disk */

/**
 * What the module may reach during one request. A page has no disk.
 * @typedef {{ host: Host, disk?: Disk, workspace?: Workspace }} Outside
 */

/** Counts the instances. A trap ends one, and with it every guard's loaded policy. */
let generation = 0;
let broken = false;
let busy = false;

/** What the module calls back. An exception must not unwind through it, so the first is kept for afterwards. */
class Caller {
  /** @type {unknown[]} */
  errors = [];
  /** @type {ArrayLike<number>} */
  #answer = [];

  /** @param {Outside} outside */
  constructor({ host, disk, workspace }) {
    this.host = host;
    this.disk = disk;
    this.answers = workspace;
  }

  /**
   * @param {number} operation
   * @param {string} name
   * @param {number} offset
   * @param {number} limit
   */
  serve(operation, name, offset, limit) {
    try {
      const answer = operations[operation](this.host, name, offset, limit);
      if (typeof answer === "number") return ~answer;
      this.#answer = answer;
      return answer.length;
    } catch (error) {
      this.#keep(error);
      return ~UNREADABLE;
    }
  }

  /** @type {Disk} */
  change(operation, path, bytes, number) {
    try {
      return this.disk?.(operation, path, bytes, number) ?? ~FORBIDDEN;
    } catch (error) {
      this.#keep(error);
      return ~FORBIDDEN;
    }
  }

  /** @param {Uint8Array} to */
  copyAnswer(to) {
    to.set(this.#answer);
  }

  /**
   * @param {keyof Workspace} question
   * @param {string} path
   */
  workspace(question, path) {
    try {
      const given = this.answers?.[question];
      const answer = typeof given === "function" ? Reflect.apply(given, this.answers, [path]) : given;
      const strings = Array.isArray(answer) && answer.every((item) => typeof item === "string");
      if (answer == null || (strings ? "array of strings" : typeof answer) === ANSWERS[question]) return answer;
      throw new TypeError(`bashguard: workspace.${question} must give one ${ANSWERS[question]}, or undefined`);
    } catch (error) {
      this.#keep(error);
      return undefined;
    }
  }

  /** @param {unknown} error */
  #keep(error) {
    // Running out of stack is a trap, on whichever side it happens.
    if (error instanceof RangeError) throw error;
    this.errors.push(error);
  }
}

/** One guard inside the module, which keeps its loaded policy from call to call. */
export class Wire {
  /** @type {Guard | undefined} */
  #guard;
  #generation = -1;

  /**
   * @param {Outside} outside
   * @param {Envelope} envelope
   * @param {Uint8Array} [body]
   * @returns {Response}
   */
  send(outside, envelope, body) {
    if (busy) throw new Error("bashguard: a callback may not call bashguard");
    const caller = new Caller(outside);
    let response;
    try {
      response = this.#attempt(caller, envelope, body);
    } catch (trap) {
      response = this.#attempt(caller, { ...envelope, trapped: true }, body);
      response.notes.unshift(`the module failed: ${trap}`);
    }
    if (caller.errors.length > 0) throw caller.errors[0];
    return response;
  }

  /**
   * @param {Caller} caller
   * @param {Envelope} envelope
   * @param {Uint8Array} [body]
   * @returns {Response}
   */
  #attempt(caller, envelope, body) {
    const json = JSON.stringify(envelope);
    busy = true;
    try {
      if (broken) discard();
      broken = false;
      if (!this.#guard || this.#generation !== generation) {
        this.#guard = new Guard();
        this.#generation = generation;
      }
      // Half of a surrogate pair is no character, and stands in JSON as an escape that Rust refuses.
      const wellFormed = json.includes("\\ud") ? JSON.stringify(envelope, wellFormedText) : json;
      return JSON.parse(this.#guard.respond(caller, caller.answers !== undefined, wellFormed, body));
    } catch (trap) {
      generation += 1;
      broken = true;
      // At once, so that no finalizer runs in the broken instance. With no stack left, the next attempt does it.
      discard();
      broken = false;
      throw trap;
    } finally {
      busy = false;
    }
  }
}

/**
 * @param {string} _key
 * @param {unknown} value
 */
function wellFormedText(_key, value) {
  return typeof value === "string" ? value.toWellFormed() : value;
}
