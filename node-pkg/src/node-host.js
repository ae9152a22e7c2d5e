// The file calls of the machine that Node or Bun runs on.

/** @import { Dirent, BigIntStats } from "node:fs" */
/** @import { Failure, FileKind, Host } from "../types/api.js" */

import { createRequire } from "node:module";

import { fromBytes, native, needsBytes } from "./file-names.js";

/**
 * An import would also load its streams and promises, which takes milliseconds.
 * @type {typeof import("node:fs")}
 */
export const fs = createRequire(process.execPath)("node:fs");
const { closeSync, lstatSync, openSync, readdirSync, readlinkSync, readSync, statSync } = fs;

/** @type {Failure} */
const MISSING = { error: "missing" };
const POSIX = process.platform !== "win32";
const EXACT = /** @type {const} */ ({ bigint: true, throwIfNoEntry: false });
const QUIET = /** @type {const} */ ({ throwIfNoEntry: false });

/**
 * Makes a call give its failure instead of throwing it.
 * @template {unknown[]} Arguments, Answer
 * @param {(...args: Arguments) => Answer} call
 * @returns {(...args: Arguments) => Answer | Failure}
 */
function attempt(call) {
  return (...args) => {
    try {
      return call(...args);
    } catch (error) {
      const { code } = /** @type {NodeJS.ErrnoException} */ (error);
      // Running out of stack says nothing about the file.
      if (code === undefined) throw error;
      return code === "ENOENT" || code === "ENOTDIR" ? MISSING : { error: "unreadable" };
    }
  };
}

/**
 * @param {Dirent | BigIntStats} entry
 * @returns {FileKind}
 */
function kind(entry) {
  if (entry.isDirectory()) return "directory";
  if (entry.isFile()) return "file";
  return entry.isSymbolicLink() ? "symlink" : "special";
}

/** @type {Host} */
export const nodeHost = {
  get env() {
    return process.env;
  },

  stat: attempt((path) => {
    const found = lstatSync(native(path), EXACT);
    if (!found) return MISSING;
    return {
      kind: kind(found),
      size: Number(found.size),
      mode: POSIX ? Number(found.mode) & 0o7777 : undefined,
      modifiedNs: found.mtimeNs,
      changedNs: POSIX ? found.ctimeNs : undefined,
    };
  }),

  readLink: attempt((path) => fromBytes(readlinkSync(native(path), "buffer"))),

  read: attempt((path, offset, limit) => {
    // Checked before opening, because opening a FIFO blocks.
    const found = statSync(native(path), QUIET);
    if (!found) return MISSING;
    if (!found.isFile()) return /** @type {Failure} */ ({ error: "not-a-file" });
    // Files under /proc claim to be empty.
    const bytes = new Uint8Array(Math.min(limit, Math.max(0, (found.size || 1 << 16) - offset)));
    const file = openSync(native(path), "r");
    try {
      let filled = 0;
      while (filled < bytes.length) {
        const count = readSync(file, bytes, filled, bytes.length - filled, offset + filled);
        if (count === 0) break;
        filled += count;
      }
      return bytes.subarray(0, filled);
    } finally {
      closeSync(file);
    }
  }),

  list: attempt((path) => {
    const entries = readdirSync(native(path), { withFileTypes: true });
    if (!entries.some(({ name }) => needsBytes(name))) {
      return entries.map((entry) => ({ name: entry.name, kind: kind(entry) }));
    }
    return readdirSync(native(path), "buffer")
      .map(fromBytes)
      .map((name) => ({ name, kind: kind(lstatSync(native(`${path}/${name}`), { bigint: true })) }));
  }),
};
