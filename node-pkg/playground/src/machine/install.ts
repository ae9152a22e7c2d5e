// Lays a machine and its policies out on a disk, at their real paths.

import { utf8ToBytes } from "@noble/hashes/utils.js";

import { Disk } from "./disk.ts";
import { lastCommit } from "./edits.ts";
import { type Committed, gitFiles, type Repository } from "./git.ts";
import {
  type File,
  HOME,
  inProject,
  isWithin,
  type Machine,
  type Policies,
  POLICY_PATHS,
  PROJECT,
  SCOPES,
  type Version,
} from "./model.ts";
import { expandHome } from "./paths.ts";

const REMOTES = { origin: "https://git.example.com/dev/app.git", upstream: "https://git.example.com/team/app.git" };
/** A second repository, with everything committed. */
const NEIGHBOUR = "other";

const SYSTEM_DIRECTORIES = ["/dev", "/etc", "/tmp", "/usr/bin", "/usr/local/bin", "/var/tmp"];

export function install(machine: Machine, policies?: Policies): Disk {
  const disk = new Disk();
  for (const directory of SYSTEM_DIRECTORIES) disk.makeDirectory(directory);

  const files = [...machine.files, plain(`${PROJECT}/.gitignore`, gitignore(machine))];
  for (const scope of SCOPES) {
    const path = POLICY_PATHS[scope];
    if (!policies?.[scope].trim()) continue;
    if (isWithin(path, HOME)) files.push(plain(path.slice(HOME.length + 1), policies[scope]));
    else disk.write(path, utf8ToBytes(policies[scope]));
  }
  for (const file of files) {
    if (file.symlink) disk.link(`${HOME}/${file.path}`, stored(file));
    else disk.write(`${HOME}/${file.path}`, utf8ToBytes(file.content), mode(file) & 0o777);
  }

  const addRepository = (top: string, repository: Repository): void => {
    for (const [path, bytes] of gitFiles(repository)) disk.write(`${HOME}/${top}/.git/${path}`, bytes);
  };
  const tracked = lastCommit({ ...machine, files });
  addRepository(PROJECT, { branch: machine.branch, remotes: REMOTES, files: tracked.map(asCommitted) });
  const nextDoor = files.filter((file) => file.path.startsWith(`${NEIGHBOUR}/`));
  if (nextDoor.length > 0) addRepository(NEIGHBOUR, { branch: "main", remotes: {}, files: nextDoor.map(asCommitted) });
  return disk;
}

const plain = (path: string, content: string): File => ({ path, content, symlink: false, git: "committed" });

/** A link's target is taken as `ln -s` would get it from a shell. */
const stored = ({ symlink, content }: Version): string => (symlink ? expandHome(content) : content);

function mode({ symlink, content }: Version): number {
  if (symlink) return 0o120000;
  return content.startsWith("#!") ? 0o100755 : 0o100644;
}

function asCommitted(file: Version & { path: string }): Committed {
  return { path: file.path.slice(file.path.indexOf("/") + 1), mode: mode(file), bytes: utf8ToBytes(stored(file)) };
}

/** Names each ignored file, or the highest directory that holds nothing else, as a person would. */
function gitignore({ files }: Machine): string {
  const inside = files.filter(inProject);
  const kept = inside.filter((file) => file.git !== "ignored");
  const lines = inside
    .filter((file) => file.git === "ignored")
    .map(({ path }) => {
      const names = path.split("/");
      const upward = names.map((_, depth) => names.slice(0, depth + 1).join("/")).slice(1);
      const highest = upward.find((directory) => !kept.some((file) => isWithin(file.path, directory))) ?? path;
      return `${highest.slice(PROJECT.length).replace(/[\\*?[ ]/g, "\\$&")}\n`;
    });
  return [...new Set(lines)].join("");
}
