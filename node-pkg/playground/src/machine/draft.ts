// A file as its form holds it. The machine changes only when a whole draft is sound.

import * as v from "valibot";

import { removedFiles, stateOnSaving, withFile } from "./edits.ts";
import { type File, GIT_STATES, HOME, type Machine, problemWith, WORKSPACE } from "./model.ts";
import { absolute } from "./paths.ts";

export const Draft = v.object({
  /** The file that is being edited, unless it is a new one. */
  from: v.optional(v.string()),
  /** As it was typed. */
  path: v.string(),
  text: v.string(),
  target: v.string(),
  symlink: v.boolean(),
  /** The state that was chosen by hand. Without one, it is what git would say. */
  git: v.optional(v.picklist(GIT_STATES)),
});

export type Draft = v.InferOutput<typeof Draft>;

export const BLANK: Draft = { path: "", text: "", target: "", symlink: false };

/** For a file on the disk, or one that only git still has. */
export function draftOf(machine: Machine, path: string): Draft | undefined {
  const file = machine.files.find((file) => file.path === path);
  const version = file ?? removedFiles(machine).find((file) => file.path === path);
  if (!version) return undefined;
  const { content, symlink } = version;
  const [text, target] = symlink ? [file?.text ?? "", content] : [content, ""];
  return { from: path, path: `~/${path}`, text, target, symlink };
}

/** The absolute path that it would be saved at. */
export function placeOf({ from, path }: Draft): string {
  return absolute(path === `~/${from}` ? path : path.trim(), WORKSPACE);
}

export function fileOf(machine: Machine, draft: Draft): File {
  const { symlink, text, target, from } = draft;
  const path = placeOf(draft).slice(HOME.length + 1);
  const version = { content: symlink ? target.trim() : text, symlink };
  const wasIgnored = machine.files.some((file) => file.path === from && file.git === "ignored");
  const git = draft.git ?? stateOnSaving(machine, path, version, wasIgnored);
  return { path, ...version, git, text: symlink && text ? text : undefined };
}

export function withDraft(machine: Machine, draft: Draft): Machine {
  const isOnDisk = machine.files.some((file) => file.path === draft.from);
  return withFile(machine, fileOf(machine, draft), isOnDisk ? draft.from : undefined);
}

export function problemWithDraft(machine: Machine, draft: Draft): string | undefined {
  const typed = draft.path.trim();
  if (typed === "") return "The file needs a path, such as scripts/tidy.sh.";
  if (/(^|\/)\.{0,2}$/.test(typed)) return "That path names a directory. Add the file's name.";
  if (/^~[^/]/.test(typed)) return "Write ~/ for the home directory.";
  if (!placeOf(draft).startsWith(`${HOME}/`)) return `The machine's files must be inside ${HOME}.`;
  return problemWith(withDraft(machine, draft));
}
