import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "**/dist/", "node-pkg/wasm/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.nodeBuiltin, ...globals.browser } },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
];
