import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".tools", "build", "dist", "target"] },
  js.configs.recommended,
  {
    languageOptions: {
      globals: {
        ...globals.browser,
        ...globals.node,
        postcalApp: "readonly",
        IS_MODULE: "readonly",
        KNOWN_ANSWER: "readonly",
        PACKED_WASM: "readonly",
        WORKER_SOURCE: "readonly",
      },
    },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-var": "error",
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
    },
  },
];
