import js from "@eslint/js";
import globals from "globals";

const markup = "Users' words must stay text: build elements with `element` in dom.js.";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: markup,
        })),
      ],
    },
  },
  { files: ["tests/browser/**", "**/*.cjs"], languageOptions: { globals: globals.node } },
];
