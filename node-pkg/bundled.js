// The entry point for bundlers, with the module inside it. Reading that takes longer than reading the module's file,
// so package.json sends Node itself to index.js, by the `node-addons` condition. Bun gets this, bundling or not.

import { source } from "./src/node.js";
import base64 from "./wasm/base64.js";

source.read = () => Buffer.from(base64, "base64");

export * from "./index.js";
export { default } from "./index.js";
