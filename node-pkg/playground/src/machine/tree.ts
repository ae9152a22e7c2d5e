// A disk as a tree to show, with the paths that a command would touch marked on it.

import type { Disk } from "./disk.ts";
import type { Mark, Marks } from "./marks.ts";
import { HOME, isWithin, WORKSPACE } from "./model.ts";

export interface Branch {
  name: string;
  path: string;
  /** `absent` is a path that the disk lacks: a new file, a pattern, or a file that only git still has. */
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

export function markedTree(disk: Disk, marks: Marks, removed: string[]): Tree {
  const deleted = [...marks].filter(([, own]) => own.has("deleted")).map(([path]) => path);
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
  for (const path of new Set([...removed, ...marks.keys()])) {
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
