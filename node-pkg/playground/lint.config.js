// The repository's rules, and those for TypeScript. Under ESLint's usual name it would be loaded by runs from the top,
// which lack this directory's packages.

import typescript from "typescript-eslint";

import repository from "../../eslint.config.js";

export default [
  ...repository,
  ...typescript.configs.recommended,
  {
    files: ["src/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Text stays text.",
        })),
      ],
    },
  },
];
