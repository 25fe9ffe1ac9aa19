// For all JavaScript; `make lint-js` runs it. It is CommonJS so that NODE_PATH finds its packages.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  { ignores: ["build/", "dist/", "testdata/", "ext/python/sqlite_pprof/bundled/"] },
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
  { ignores: ["codec/**", "ext/js/{page,served,viewer,wasm}/**"], languageOptions: { globals: globals.node } },
  // Scripts that are embedded in a document, and share one scope.
  { files: ["codec/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  // Modules for browsers, with the constants of ext/js/generated.d.ts.
  {
    files: ["ext/js/{page,served,viewer,wasm}/**"],
    languageOptions: {
      globals: {
        ...globals.browser,
        EXAMPLE_PROFILE: false, GZIPPED_WASM: false, READY_QUERIES: false, WORKER_SCRIPT: false,
      },
    },
  },
  // These hand functions to a page.
  {
    files: ["tests/interfaces/browser/**", "tests/interfaces/js/**"],
    languageOptions: { globals: globals.browser },
  },
];
