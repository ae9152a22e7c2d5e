// The declarations beside this file count as CommonJS, so that code of either kind may use them. This is the view of
// an ES module, to which the default export is the plugin and not the whole package.

export * from "./index.js";

declare const plugin: { id: string };
export default plugin;
