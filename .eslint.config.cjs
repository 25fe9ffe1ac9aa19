// For all JavaScript; `make lint-js` runs it. It is CommonJS so that NODE_PATH finds its packages.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  { ignores: ["build/", "dist/", "testdata/"] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: "error",
      "max-len": ["error", { code: 120 }],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  // Code runs in Node unless it is named below.
  { ignores: ["codec/**"], languageOptions: { globals: globals.node } },
  // Scripts that are embedded in a document, and share one scope.
  { files: ["codec/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  // These hand functions to a page.
  { files: ["tests/browser/**"], languageOptions: { globals: globals.browser } },
];
