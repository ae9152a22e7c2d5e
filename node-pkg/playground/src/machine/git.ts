// Writes a repository with one commit, as real git files, since that is how the module reads git's state.
// The formats are those of git's `gitformat-index` and `gitrepository-layout` manuals.

import { sha1 } from "@noble/hashes/legacy.js";
import { bytesToHex, concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { zlibSync } from "fflate";

export interface Committed {
  /** From the top of the repository. */
  path: string;
  /** Git's mode, such as 0o100644. */
  mode: number;
  bytes: Uint8Array;
}

export interface Repository {
  branch: string;
  remotes: Record<string, string>;
  files: Committed[];
}

type Staged = { path: string; mode: number; id: Uint8Array };
type Store = (kind: string, body: Uint8Array) => Uint8Array;

const AUTHOR = "dev <dev@example.com> 1700000000 +0000";

/** The files of `.git`, by their paths in it. */
export function gitFiles({ branch, remotes, files }: Repository): Map<string, Uint8Array> {
  const written = new Map<string, Uint8Array>();
  const write = (path: string, text: string): void => void written.set(path, utf8ToBytes(text));
  const store: Store = (kind, body) => {
    const object = concatBytes(utf8ToBytes(`${kind} ${body.length}\0`), body);
    const id = sha1(object);
    written.set(`objects/${bytesToHex(id).replace(/../, "$&/")}`, zlibSync(object, { level: 0 }));
    return id;
  };

  const staged = files.map(({ path, mode, bytes }) => ({ path, mode, id: store("blob", bytes) })).sort(inByteOrder);
  const message = `tree ${bytesToHex(tree(staged, store))}\nauthor ${AUTHOR}\ncommitter ${AUTHOR}\n\nstart\n`;
  const commit = bytesToHex(store("commit", utf8ToBytes(message)));

  const refs = ["heads/main", `heads/${branch}`, ...("origin" in remotes ? ["remotes/origin/main"] : [])];
  for (const ref of refs) write(`refs/${ref}`, `${commit}\n`);
  write("HEAD", `ref: refs/heads/${branch}\n`);
  write("config", config(remotes));
  written.set("index", index(staged));
  return written;
}

function config(remotes: Repository["remotes"]): string {
  const sections = Object.entries(remotes).map(
    ([name, url]) => `[remote "${name}"]\n\turl = ${url}\n\tfetch = +refs/heads/*:refs/remotes/${name}/*\n`,
  );
  return `[core]\n\trepositoryformatversion = 0\n\tbare = false\n${sections.join("")}`;
}

/** Hexadecimal sorts as its bytes do, and JavaScript's strings do not. */
function inByteOrder(a: Staged, b: Staged): number {
  return bytesToHex(utf8ToBytes(a.path)) < bytesToHex(utf8ToBytes(b.path)) ? -1 : 1;
}

/** Paths in the index's order fall into trees in their order too. */
function tree(staged: Staged[], store: Store): Uint8Array {
  const entries = [...Map.groupBy(staged, ({ path }) => path.split("/")[0])].map(([name, group]) => {
    const inside = group.map((entry) => ({ ...entry, path: entry.path.slice(name.length + 1) }));
    const { mode, id } = group[0].path === name ? group[0] : { mode: 0o40000, id: tree(inside, store) };
    return concatBytes(utf8ToBytes(`${mode.toString(8)} ${name}\0`), id);
  });
  return store("tree", concatBytes(...entries));
}

/** Version 2. Its times and sizes are zero, which makes a reader compare contents. */
function index(staged: Staged[]): Uint8Array {
  const header = concatBytes(utf8ToBytes("DIRC\0\0\0\x02"), new Uint8Array(4));
  new DataView(header.buffer).setUint32(8, staged.length);
  const entries = staged.map(({ path, mode, id }) => {
    const name = utf8ToBytes(path);
    const entry = new Uint8Array((62 + name.length + 8) & ~7);
    const fields = new DataView(entry.buffer);
    fields.setUint32(24, mode);
    entry.set(id, 40);
    fields.setUint16(60, name.length);
    entry.set(name, 62);
    return entry;
  });
  const body = concatBytes(header, ...entries);
  return concatBytes(body, sha1(body));
}
