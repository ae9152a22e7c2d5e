import { readFileSync } from "node:fs";

import { defineConfig, type Plugin } from "vite";

/** Vite collects the licences of scripts only. */
const fontLicenses: Plugin = {
  name: "font-licenses",
  generateBundle() {
    for (const font of ["inter", "jetbrains-mono"]) {
      const source = readFileSync(new URL(`node_modules/@fontsource-variable/${font}/LICENSE`, import.meta.url));
      this.emitFile({ type: "asset", fileName: `license-${font}.txt`, source });
    }
  },
};

export default defineConfig({
  // Relative addresses let the build be served from any path.
  base: "./",
  plugins: [fontLicenses],
  build: {
    // One script, so that nothing is fetched after the page has loaded.
    rolldownOptions: { output: { codeSplitting: false } },
    license: { fileName: "licenses.md" },
  },
  // The package, with the module, lies one directory up. The policy's schema is among the docs.
  server: { fs: { allow: ["..", "../../docs"] } },
});
