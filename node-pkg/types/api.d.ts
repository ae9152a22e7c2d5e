import type { Agent, Analysis, Explanation, Shell, Verdict } from "./shapes.js";
import type { Request } from "./wire.js";

export interface Options {
  /** The directory that the command runs in. The default is the process's. */
  cwd?: string;
  /** The project root. The default is `BASHGUARD_ROOT`, else the git top level, else `cwd`. */
  root?: string;
  /** The language that the command is written in. The default is bash. */
  shell?: Shell;
  /** One policy file in place of those that would be found. */
  policy?: string;
  /** The same as `policy`, but the file's text and not its path. */
  policyText?: string;
  /** The variables that the command and the guard see, in place of the process's. */
  env?: Record<string, string | undefined>;
  workspace?: Workspace;
  /** You will make the call if it passes: keep a copy of what it would destroy, record a stop, and honour `allow`. */
  save?: boolean;
}

/** Lets a caller answer the workspace questions itself. `undefined` leaves a question to bashguard. */
export interface Workspace {
  /** The real location of an absolute path. */
  resolve?(path: string): string | undefined;
  isSecret?(path: string): boolean | undefined;
  /** Whether changing the path is denied. */
  isProtected?(path: string): boolean | undefined;
  /** Whether version control could bring the path back. */
  isTracked?(path: string): boolean | undefined;
  home?: string;
  /** The first is the project root. */
  roots?: string[];
  protectedBranches?: string[];
}

export interface Guard {
  /** Judges a command, with no network. It throws where the config file is malformed. */
  check(command: string, options?: Options): Verdict;
  /** Judges a command, and asks the model where one is configured and the command calls for it. */
  checkAsync(command: string, options?: Options): Promise<Verdict>;
  /** Judges writing a file or, with `read`, reading it. */
  checkPath(path: string, options?: Options & { read?: boolean }): Verdict;
  /** States what a command would do. */
  analyze(command: string, options?: Options): Analysis;
  /** Judges a command, and shows how: each step, the values of its variables, and the word at fault. */
  explain(command: string, options?: Options): Explanation;
  /** Answers an agent's hook payload. The default agent is Claude Code. */
  decide(payload: string | Uint8Array | object, options?: Options & { agent?: Agent }): HookAnswer;
}

export interface HookAnswer {
  /** What the hook is to print, in the agent's own shape. It is often empty. */
  stdout: string;
  /** `null` where the payload holds nothing to judge. */
  verdict: Verdict | null;
}

export interface BrowserOptions extends Options {
  host: Host;
  /** The module, or where to fetch it. The default is the file in this package. */
  module?: string | URL | BufferSource;
  /** Takes what the binary would print on its standard error. The default is `console.warn`. */
  onNote?: (note: string) => void;
}

export interface BrowserGuard extends Guard {
  /** Sends any of the module's requests, such as `{ rules: {} }`. These may change between versions. */
  request(request: Request, options?: Options): unknown;
}

/** A machine: its variables and a few read-only file calls. Paths start with `/`, `C:/` or `\\server\share/`. */
export interface Host {
  env: Record<string, string | undefined>;
  /** Describes the entry itself: a final symlink is not followed. */
  stat(path: string): Metadata | Failure;
  readLink(path: string): string | Failure;
  /** Up to `limit` bytes from `offset`, following symlinks. */
  read(path: string, offset: number, limit: number): Uint8Array | Failure;
  list(path: string): { name: string; kind: FileKind }[] | Failure;
}

export type FileKind = "file" | "directory" | "symlink" | "special";

export interface Metadata {
  kind: FileKind;
  size: number;
  /** POSIX permission bits. */
  mode?: number;
  modifiedNs?: bigint;
  /** When the inode last changed. */
  changedNs?: bigint;
}

export interface Failure {
  /** `unreadable` means that it may well exist. */
  error: "missing" | "not-a-file" | "unreadable";
}
