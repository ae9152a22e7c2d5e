// Changes to the machine's files, as git would see them.

import { type File, inProject, isWithin, type Machine, type Version } from "./model.ts";

type Committed = Version & { path: string };

const isModified = (file: File): boolean => inProject(file) && file.git === "modified";
const isTracked = (file: File): boolean => inProject(file) && (file.git === "committed" || file.git === "modified");
const versionOf = ({ content, symlink }: Version): Version => ({ content, symlink });
const isSame = (a: Version, b: Version): boolean => a.content === b.content && a.symlink === b.symlink;

/** A file that is only said to be modified still needs something to differ from. */
function inGit(file: File): Version {
  if (!isModified(file)) return versionOf(file);
  return file.earlier ?? { content: `${file.content}.earlier`, symlink: file.symlink };
}

/** The files that the commit has and the disk lacks. */
export function removedFiles({ files, removed = [] }: Machine): Committed[] {
  const tracked = files.filter(isTracked);
  const isReplaced = (path: string): boolean =>
    tracked.some((file) => isWithin(file.path, path) || isWithin(path, file.path));
  return removed.filter((file) => inProject(file) && !file.committed && !isReplaced(file.path));
}

export function lastCommit(machine: Machine): Committed[] {
  const present = machine.files.filter(isTracked).map((file) => ({ path: file.path, ...inGit(file) }));
  return [...present, ...removedFiles(machine)];
}

function committedAt(machine: Machine, path: string): Version | undefined {
  const file = lastCommit(machine).find((file) => file.path === path);
  return file && versionOf(file);
}

/** What git would call a file that was saved at the path. */
export function stateOnSaving(machine: Machine, path: string, version: Version, wasIgnored: boolean): File["git"] {
  const committed = committedAt(machine, path);
  if (committed) return isSame(committed, version) ? "committed" : "modified";
  return wasIgnored ? "ignored" : "untracked";
}

export function withoutFile(machine: Machine, path: string): Machine {
  const committed = committedAt(machine, path);
  const others = machine.removed?.filter((file) => file.path !== path);
  return {
    ...machine,
    files: machine.files.filter((file) => file.path !== path),
    removed: committed ? [...(others ?? []), { path, ...committed, committed: false }] : others,
  };
}

/** Saves a new file, or the one that was at `from`. To git, a move is a removal and a new file. */
export function withFile(machine: Machine, file: File, from?: string): Machine {
  const committed = committedAt(machine, file.path);
  const earlier = isModified(file) && committed && !isSame(committed, file) ? committed : undefined;
  const saved = { ...file, earlier };
  const rest = from === undefined || from === file.path ? machine : withoutFile(machine, from);
  const place = rest.files.findIndex(({ path }) => path === from);
  const removed = rest.removed?.filter(({ path }) => path !== file.path);
  return {
    ...rest,
    files: place < 0 ? [...rest.files, saved] : rest.files.with(place, saved),
    removed: removed?.length ? removed : undefined,
  };
}

export const hasEdits = (machine: Machine): boolean =>
  machine.files.some(isModified) || removedFiles(machine).length > 0;

/** Commits every edit and removal, and remembers which they were. */
export function withEditsCommitted(machine: Machine): Machine {
  const commit = (file: File): File =>
    isModified(file) ? { ...file, git: "committed", earlier: inGit(file) } : { ...file, earlier: undefined };
  const removed = removedFiles(machine).map((file) => ({ ...file, committed: true }));
  return { ...machine, files: machine.files.map(commit), removed };
}

/** Brings back the edits that were last committed. Where there were none, it edits the first committed file. */
export function withEditsUncommitted(machine: Machine): Machine {
  const edit = (isEdited: (file: File) => boolean): File[] =>
    machine.files.map((file) => (isEdited(file) ? { ...file, git: "modified" } : file));
  const removed = machine.removed?.map((file) => ({ ...file, committed: false }));
  const restored = { ...machine, files: edit((file) => isTracked(file) && file.earlier !== undefined), removed };
  if (hasEdits(restored)) return restored;
  const first = machine.files.find((file) => isTracked(file) && !file.symlink);
  return { ...machine, files: edit((file) => file === first) };
}
