export { analyze, check, checkAsync, checkPath, createGuard, decide, injectingEnvVars } from "./src/node.js";
