import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["build*/"] },
  js.configs.recommended,
  { files: ["tests/**", "src/**", "bench/**", "web/bundle.mjs"], languageOptions: { globals: globals.node } },
  { files: ["tests/page/**", "bench/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["web/src/**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked, hooks.configs["recommended-latest"]],
    languageOptions: { parserOptions: { projectService: true } },
  },
);
