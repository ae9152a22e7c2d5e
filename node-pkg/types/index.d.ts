import type { Guard, Options } from "./api.js";
import type { History } from "./history.js";

export type { AllowOptions, History, HistoryOptions, UndoOptions } from "./history.js";
export type { AllowReport, ListedEntry, ListedYes, UndoReport } from "./shapes.js";
export type { Guard, HookAnswer, Options, Workspace } from "./api.js";
export type { Agent, Analysis, Class, CommandAnalysis, Decision, Explanation, Shell, Source, Verdict } from "./shapes.js";

export const analyze: Guard["analyze"];
export const check: Guard["check"];
export const checkAsync: Guard["checkAsync"];
export const checkPath: Guard["checkPath"];
export const decide: Guard["decide"];
export const explain: Guard["explain"];

export const history: History["history"];
export const undo: History["undo"];
export const allow: History["allow"];
export const allowed: History["allowed"];
export const revoke: History["revoke"];

/** A guard with its own default options, which keeps its policy loaded. It notices an edited file at the next call. */
export function createGuard(options?: Options): Guard & History;

/** The variables that make a program load or run code of the setter's choosing, such as `LD_PRELOAD`. */
export function injectingEnvVars(): string[];

/** The plugin that OpenCode loads when its config names this package. */
declare const plugin: { id: string };
export default plugin;
