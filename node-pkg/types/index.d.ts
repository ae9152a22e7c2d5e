import type { Guard, Options } from "./api.js";

export type { Guard, HookAnswer, Options, Workspace } from "./api.js";
export type { Agent, Analysis, Class, CommandAnalysis, Decision, Explanation, Shell, Source, Verdict } from "./shapes.js";

export const analyze: Guard["analyze"];
export const check: Guard["check"];
export const checkAsync: Guard["checkAsync"];
export const checkPath: Guard["checkPath"];
export const decide: Guard["decide"];
export const explain: Guard["explain"];

/** A guard with its own default options, which keeps its policy loaded. It notices an edited file at the next call. */
export function createGuard(options?: Options): Guard;

/** The variables that make a program load or run code of the setter's choosing, such as `LD_PRELOAD`. */
export function injectingEnvVars(): string[];

/** The plugin that OpenCode loads when its config names this package. */
declare const plugin: { id: string };
export default plugin;
