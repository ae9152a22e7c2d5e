export { analyze, check, checkAsync, checkPath, createGuard, decide, explain, injectingEnvVars } from "./src/node.js";
export { allow, allowed, history, revoke, undo } from "./src/node.js";
// OpenCode takes the default export for its plugin.
export { default } from "./src/opencode.js";
