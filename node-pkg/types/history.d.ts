import type { Options } from "./api.js";
import type { AllowReport, ListedEntry, ListedYes, UndoReport } from "./shapes.js";

/** The commands `history`, `undo` and `allow`, which never ask. Each throws where the command would fail. */
export interface History {
  /** The project's stops and copies, newest first. With `number`, just that entry, with its files and their diffs. */
  history(options?: HistoryOptions): ListedEntry[];
  /** Restores the latest copy that differs from the disk. What could not be restored is in the report's `failures`. */
  undo(options?: UndoOptions): UndoReport;
  /** Lets the project's latest stop through. Call it only on a person's word. */
  allow(options?: AllowOptions): AllowReport;
  /** The yeses that stand. */
  allowed(options?: Options & { all?: boolean }): ListedYes[];
  /** Takes back the yes to one stop, or else all of the project's, and gives what they were. */
  revoke(options?: Options & { number?: number }): ListedYes[];
}

export interface HistoryOptions extends Options {
  number?: number;
  /** A time, or a length of time such as `"7d"`. */
  since?: Date | string;
  /** Every project's entries. */
  all?: boolean;
}

export interface UndoOptions extends Options {
  number?: number;
  /** Files or directories, seen from `cwd`. */
  paths?: string[];
  /** A directory to put the files in, in place of where they were. */
  to?: string;
  dryRun?: boolean;
}

export interface AllowOptions extends Options {
  /** An earlier stop. */
  number?: number;
  /** Only that call, and none of its places. */
  once?: boolean;
  /** Adds a rule to the user's policy, for this project only. */
  always?: boolean;
  /** The ids of the floor's rules that stopped it, which must be named. */
  rules?: string[];
  dryRun?: boolean;
}
