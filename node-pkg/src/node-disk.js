// Changes the files of the machine that Node or Bun runs on, as core/src/protocol/api/disk_call.rs asks.

import { native } from "./file-names.js";
import { fs } from "./node-host.js";

/** @type {Record<string, number | undefined>} */
const ERRORS = { ENOENT: 0, ENOTDIR: 0, EEXIST: 1, EISDIR: 1, ENOSPC: 2, EDQUOT: 2, EFBIG: 2, EACCES: 3, EPERM: 3, EROFS: 3 };
const OTHER = 4;
const PRIVATE = 0o600;

/** @param {Uint8Array} bytes */
const otherPath = (bytes) => native(new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes));

/**
 * Opening a FIFO would wait for its other end.
 * @param {string | Buffer} path
 */
function requireNoSpecialFile(path) {
  if (fs.statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
    throw Object.assign(new Error("not a regular file"), { code: "EEXIST" });
  }
}

/**
 * By the code of the operation.
 * @type {((path: string | Buffer, bytes: Uint8Array, number: number) => number | void)[]}
 */
const operations = [
  function now() {
    return Date.now();
  },
  function random() {
    return Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
  },
  function makeDirectory(path, _, mode) {
    fs.mkdirSync(path, mode);
  },
  function create(path, content) {
    fs.writeFileSync(path, content, { flag: "wx", mode: PRIVATE });
  },
  function append(path, content) {
    requireNoSpecialFile(path);
    fs.appendFileSync(path, content, { mode: PRIVATE });
  },
  function copy(from, to) {
    requireNoSpecialFile(from);
    fs.copyFileSync(from, otherPath(to), fs.constants.COPYFILE_FICLONE);
  },
  function symlink(path, target) {
    fs.symlinkSync(otherPath(target), path);
  },
  function rename(from, to) {
    fs.renameSync(from, otherPath(to));
  },
  function remove(path) {
    fs.unlinkSync(path);
  },
  function setMode(path, _, mode) {
    fs.chmodSync(path, mode);
  },
  function progress() {},
];

/** @type {import("./wire.js").Disk} */
export function nodeDisk(operation, path, bytes, number) {
  try {
    return operations[operation](native(path), bytes, number) ?? 0;
  } catch (error) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (error);
    if (code === undefined) throw error;
    return ~(ERRORS[code] ?? OTHER);
  }
}
