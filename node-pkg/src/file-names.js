// File names that are not UTF-8, spelt as core/src/base/host/name.rs spells them.

import { Buffer, isUtf8 } from "node:buffer";

const ESCAPES = 0xffe00;
const ESCAPE = /([\u{ffe80}-\u{ffeff}])/u;
const LOSSY_OR_RESERVED = /[\ufffd\u{ffe00}-\u{10ffff}]/u;

/**
 * Whether a name that Node decoded must be read again as bytes.
 * @param {string} name
 */
export const needsBytes = (name) => LOSSY_OR_RESERVED.test(name);

/** @param {Buffer} bytes */
export function fromBytes(bytes) {
  let name = "";
  for (let at = 0; at < bytes.length; ) {
    const length = [1, 2, 3, 4].find((length) => isUtf8(bytes.subarray(at, at + length))) ?? 0;
    const character = bytes.toString("utf8", at, at + length);
    const isPlain = (character.codePointAt(0) ?? ESCAPES) < ESCAPES;
    name += isPlain ? character : String.fromCodePoint(ESCAPES + bytes[at]);
    at += isPlain ? length : 1;
  }
  return name;
}

/**
 * A path as `node:fs` takes it.
 * @param {string} path
 * @returns {string | Buffer}
 */
export function native(path) {
  if (!ESCAPE.test(path)) return path;
  /** @param {string} piece */
  const bytes = (piece) => (ESCAPE.test(piece) ? Buffer.of((piece.codePointAt(0) ?? 0) - ESCAPES) : Buffer.from(piece));
  return Buffer.concat(path.split(ESCAPE).map(bytes));
}
