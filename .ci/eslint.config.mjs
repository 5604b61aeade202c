// The stepper's scripts share one scope in the page, so .ci/lint-javascript joins them first.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-alert": "error", // a browser may close these unseen: see the site's question.js
      "no-var": "error",
      "prefer-const": "error",
      "no-shadow": "error",
      complexity: ["error", 12],
    },
  },
  { files: ["site/**/*.js"], languageOptions: { sourceType: "module", globals: { Sideways: "readonly" } } },
  { files: ["site/writer/*.js"], languageOptions: { globals: globals.node } },
  { files: ["site/offline.js"], languageOptions: { globals: globals.serviceworker } },
];
