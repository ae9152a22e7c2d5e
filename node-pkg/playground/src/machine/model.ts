// The machine as a person edits it. Its paths are relative to the home directory.

import * as v from "valibot";

export const HOME = "/home/dev";
export const PROJECT = "app";
export const WORKSPACE = `${HOME}/${PROJECT}`;

export const SCOPES = ["org", "user", "project"] as const;
export type Scope = (typeof SCOPES)[number];
export type Policies = Record<Scope, string>;

export const POLICY_PATHS: Record<Scope, string> = {
  org: "/etc/bashguard/policy.toml",
  user: `${HOME}/.bashguard/policy.toml`,
  project: `${WORKSPACE}/.bashguard/policy.toml`,
};

export const GIT_STATES = ["committed", "modified", "untracked", "ignored"] as const;

const MAX_FILES = 300;

export const isWithin = (path: string, directory: string): boolean =>
  path === directory || path.startsWith(directory.endsWith("/") ? directory : `${directory}/`);

const hasPart = (path: string, part: RegExp): boolean => path.split("/").some((name) => part.test(name));

const Path = v.pipe(
  v.string(),
  v.maxLength(200, "A path can have at most 200 characters."),
  v.regex(/^\P{C}*$/u, "A path cannot hold control characters."),
  v.check((path) => !hasPart(path, /^\.{0,2}$/), "That path names no file."),
  v.check(
    (path) => !hasPart(path, /^\.(git|gitignore|bashguard)$/),
    "The playground writes git's and bashguard's files.",
  ),
  v.check((path) => path !== PROJECT, "That is the project's directory."),
);

const Version = v.object({
  /** A symlink's content is its target. */
  content: v.string(),
  symlink: v.boolean(),
});

const File = v.object({
  path: Path,
  ...Version.entries,
  /** It counts only inside the project. */
  git: v.picklist(GIT_STATES),
  /** What it was before its edit. A committed file keeps this so that the edit can be made uncommitted again. */
  earlier: v.optional(Version),
  /** What a symlink held when it was a file. */
  text: v.optional(v.string()),
});

/** A file that was in git and is off the disk. `committed` says whether its removal is. */
const Removal = v.object({ path: Path, ...Version.entries, committed: v.boolean() });

export const Machine = v.object({
  branch: v.pipe(
    v.string(),
    v.maxLength(100, "A branch name can have at most 100 characters."),
    v.regex(/^[^\p{C} ~^:?*[\\]+$/u, "Git does not allow that branch name."),
    v.check((name) => !hasPart(name, /^$|^[.-]|\.\.|@\{|\.(lock)?$/), "Git does not allow that branch name."),
    v.check((name) => !name.startsWith("main/"), "The branch main is in the way of that name."),
  ),
  files: v.pipe(
    v.array(File),
    v.maxLength(MAX_FILES, `The machine can hold at most ${MAX_FILES} files.`),
    v.check(
      (files) =>
        files.length > MAX_FILES ||
        files.every((file) => files.every((other) => other === file || !isWithin(file.path, other.path))),
      "A file or directory is already there, or in the way of that path.",
    ),
    v.check((files) => files.every((file) => !file.symlink || file.content !== ""), "A symlink needs a target."),
  ),
  removed: v.optional(v.pipe(v.array(Removal), v.maxLength(MAX_FILES, "Too many files have been removed."))),
});

export type Version = v.InferOutput<typeof Version>;
export type File = v.InferOutput<typeof File>;
export type Machine = v.InferOutput<typeof Machine>;

/** Why no real machine could be like this, if none could. */
export const problemWith = (machine: Machine): string | undefined => v.safeParse(Machine, machine).issues?.[0].message;

export const inProject = ({ path }: { path: string }): boolean => isWithin(path, PROJECT);
