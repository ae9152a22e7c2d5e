import type { BrowserGuard, BrowserOptions } from "./api.js";

export type * from "./api.js";
export type * from "./shapes.js";

/** Loads the module, once, and gives a guard whose calls are synchronous. Paths must be absolute. */
export function createGuard(options: BrowserOptions): Promise<BrowserGuard>;
