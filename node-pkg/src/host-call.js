// Answers the module's host calls, in the binary form that core/src/protocol/api/host_call.rs sets out.

/** @import { Host, Metadata } from "../types/api.js" */

const KINDS = { file: 0, directory: 1, symlink: 2, special: 3 };
const ERRORS = { missing: 0, "not-a-file": 1, unreadable: 2 };

const encoder = new TextEncoder();
// The module copies each answer before it makes another call.
const scratch = new Uint8Array(4096);
const FIELDS = 5;
const fields = new BigInt64Array(scratch.buffer, 0, FIELDS);
const fieldBytes = scratch.subarray(0, fields.byteLength);

/** @param {string} text */
function encode(text) {
  const { read, written } = encoder.encodeInto(text, scratch);
  return read === text.length ? scratch.subarray(0, written) : encoder.encode(text);
}

/**
 * @param {Metadata} found
 * @param {BigInt64Array} to
 * @param {number} at
 */
function describe(found, to, at) {
  to[at] = BigInt(KINDS[found.kind]);
  to[at + 1] = BigInt(found.size);
  to[at + 2] = BigInt(found.mode ?? -1);
  to[at + 3] = found.modifiedNs ?? 0n;
  to[at + 4] = found.changedNs ?? -1n;
}

/**
 * By the code of the operation. A number is the code of an error.
 * @type {((host: Host, name: string, offset: number, limit: number) => Uint8Array | number)[]}
 */
export const operations = [
  function variable(host, name) {
    const value = host.env[name];
    return typeof value === "string" ? encode(value) : ERRORS.missing;
  },
  function stat(host, path) {
    const found = host.stat(path);
    if ("error" in found) return ERRORS[found.error];
    describe(found, fields, 0);
    return fieldBytes;
  },
  function readLink(host, path) {
    const target = host.readLink(path);
    return typeof target === "string" ? encode(target) : ERRORS[target.error];
  },
  function read(host, path, offset, limit) {
    const bytes = host.read(path, offset, limit);
    return "error" in bytes ? ERRORS[bytes.error] : bytes;
  },
  function list(host, path) {
    const entries = host.list(path);
    if ("error" in entries) return ERRORS[entries.error];
    return encode(entries.map(({ name, kind }) => `${KINDS[kind]}${name}\0`).join(""));
  },
  function variableNames(host) {
    return encode([...Object.keys(host.env), ""].join("\0"));
  },
  function statEach(host, ended) {
    const paths = ended.split("\0").slice(0, -1);
    const all = new BigInt64Array(FIELDS * paths.length);
    paths.forEach((path, index) => {
      const found = host.stat(path);
      if ("error" in found) all[FIELDS * index] = BigInt(~ERRORS[found.error]);
      else describe(found, all, FIELDS * index);
    });
    return new Uint8Array(all.buffer);
  },
];
