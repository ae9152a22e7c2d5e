// A file system in memory, which answers the module's four file calls.

import type { Failure, FileKind, Host, Metadata } from "bashguard-wasm/browser";

import { HOME } from "./model.ts";

type Directory = { kind: "directory"; entries: Map<string, Entry> };
type Entry = Directory | { kind: "file"; bytes: Uint8Array; mode: number } | { kind: "symlink"; target: string };

const MISSING: Failure = { error: "missing" };
const UNREADABLE: Failure = { error: "unreadable" };
/** Linux's limit, which also ends a loop of links. */
const MAX_LINKS = 40;

const parts = (path: string): string[] => path.split("/").filter(Boolean);
const emptyDirectory = (): Directory => ({ kind: "directory", entries: new Map() });

let clock = 0n;

export class Disk implements Host {
  readonly env = { HOME, USER: "dev", PATH: "/usr/local/bin:/usr/bin:/bin", LANG: "C.UTF-8" };
  readonly #root = emptyDirectory();
  /** Each disk is a second newer than the last, so nothing read from an earlier one looks current. */
  readonly #time = (clock += 1_000_000_000n);

  makeDirectory(path: string): Directory {
    return parts(path).reduce((directory, name) => {
      const found = directory.entries.get(name);
      const next = found?.kind === "directory" ? found : emptyDirectory();
      directory.entries.set(name, next);
      return next;
    }, this.#root);
  }

  write(path: string, bytes: Uint8Array, mode = 0o644): void {
    this.#put(path, { kind: "file", bytes, mode });
  }

  link(path: string, target: string): void {
    this.#put(path, { kind: "symlink", target });
  }

  stat(path: string): Metadata | Failure {
    const entry = this.#find(path, false);
    if ("error" in entry) return entry;
    const [size, mode] = entry.kind === "file" ? [entry.bytes.length, entry.mode] : [0, 0o755];
    return { kind: entry.kind, size, mode, modifiedNs: this.#time, changedNs: this.#time };
  }

  readLink(path: string): string | Failure {
    const entry = this.#find(path, false);
    if ("error" in entry) return entry;
    return entry.kind === "symlink" ? entry.target : UNREADABLE;
  }

  read(path: string, offset: number, limit: number): Uint8Array | Failure {
    const entry = this.#find(path, true);
    if ("error" in entry) return entry;
    return entry.kind === "file" ? entry.bytes.subarray(offset, offset + limit) : { error: "not-a-file" };
  }

  list(path: string): { name: string; kind: FileKind }[] | Failure {
    const entry = this.#find(path, true);
    if ("error" in entry) return entry;
    return entry.kind === "directory" ? [...entry.entries].map(([name, { kind }]) => ({ name, kind })) : MISSING;
  }

  #put(path: string, entry: Entry): void {
    const slash = path.lastIndexOf("/");
    this.makeDirectory(path.slice(0, slash)).entries.set(path.slice(slash + 1), entry);
  }

  #find(path: string, followLast: boolean): Entry | Failure {
    const ahead = parts(path).reverse();
    const trail: Entry[] = [];
    let links = 0;
    for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
      const here = trail.at(-1) ?? this.#root;
      if (here.kind !== "directory") return MISSING;
      if (name === "..") trail.pop();
      if (name === "." || name === "..") continue;
      const entry = here.entries.get(name);
      if (!entry) return MISSING;
      if (entry.kind === "symlink" && (followLast || ahead.length > 0)) {
        if (++links > MAX_LINKS) return UNREADABLE;
        if (entry.target.startsWith("/")) trail.length = 0;
        for (const part of parts(entry.target).reverse()) ahead.push(part);
      } else {
        trail.push(entry);
      }
    }
    return trail.at(-1) ?? this.#root;
  }
}
