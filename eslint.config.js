import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  { files: ["tests/**", "src/**"], languageOptions: { globals: globals.node } },
  { files: ["web/**", "tests/page/**"], languageOptions: { globals: globals.browser } },
];
