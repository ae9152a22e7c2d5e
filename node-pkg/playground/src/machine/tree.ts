// A disk as a tree to show, with the paths that a command would touch marked on it.

import type { Analysis } from "bashguard-wasm/browser";

import type { Disk } from "./disk.ts";
import { HOME, isWithin, WORKSPACE } from "./model.ts";

export type Mark = "read" | "written" | "deleted";

export interface Branch {
  name: string;
  path: string;
  /** `absent` is a path that the command names and the disk lacks: a new file, or a pattern. */
  kind: "directory" | "file" | "absent";
  marks: Mark[];
  /** It, or a directory above it, is deleted. */
  gone: boolean;
  children: Branch[];
}

export interface Tree {
  workspace: Branch;
  home: Branch;
  /** Marked paths that are in neither. */
  elsewhere: Branch[];
}

export function markedTree(disk: Disk, commands: Analysis["commands"]): Tree {
  const marks = new Map<string, Set<Mark>>();
  for (const { reads, writes, deletes } of commands) {
    for (const [mark, paths] of [
      ["read", reads],
      ["written", writes],
      ["deleted", deletes],
    ] as const) {
      for (const path of paths) marks.set(path, (marks.get(path) ?? new Set<Mark>()).add(mark));
    }
  }
  const deleted = commands.flatMap((command) => command.deletes);
  const shown = new Map<string, Branch>();

  const leaf = (path: string, name: string, kind: Branch["kind"]): Branch => ({
    name,
    path,
    kind,
    marks: [...(marks.get(path) ?? [])],
    gone:
      marks.get(path)?.has("deleted") ||
      (kind !== "absent" && deleted.some((above) => above !== "" && isWithin(path, above))),
    children: [],
  });
  const grow = (path: string, name: string, isDirectory: boolean): Branch => {
    const branch = leaf(path, name, isDirectory ? "directory" : "file");
    shown.set(path, branch);
    const entries = isDirectory && name !== ".git" ? disk.list(path) : [];
    if ("error" in entries) return branch;
    branch.children = entries
      .filter((entry) => `${path}/${entry.name}` !== WORKSPACE)
      .map((entry) => grow(`${path}/${entry.name}`, entry.name, entry.kind === "directory"))
      .sort((a, b) => a.kind.localeCompare(b.kind) || a.name.localeCompare(b.name));
    return branch;
  };

  const tree: Tree = { workspace: grow(WORKSPACE, "~/app", true), home: grow(HOME, "~", true), elsewhere: [] };
  for (const path of marks.keys()) {
    if (shown.has(path)) continue;
    const parent = nearestDirectory(shown, path);
    if (parent) parent.children.push(leaf(path, path.slice(parent.path.length + 1), "absent"));
    else tree.elsewhere.push(leaf(path, path, "absent"));
  }
  return tree;
}

function nearestDirectory(shown: Map<string, Branch>, path: string): Branch | undefined {
  let nearest: Branch | undefined;
  for (let end = path.indexOf("/", HOME.length); end >= 0; end = path.indexOf("/", end + 1)) {
    const next = shown.get(path.slice(0, end));
    if (next?.kind !== "directory") break;
    nearest = next;
  }
  return nearest;
}
