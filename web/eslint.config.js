// ESLint's rules for all the TypeScript of the checkout. For files outside web/, run it from the top with `--config`.
import { dirname } from "node:path";

import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

// A host's interfaces hand over base classes and numbered axes, and fix which arguments a call has.
const hosts = {
  files: ["**/hosts/**/*.{ts,tsx}", "**/bench/babylon.ts", "**/three-*.ts"],
  rules: {
    "@typescript-eslint/no-unsafe-class-instance-assignment": "off",
    "@typescript-eslint/no-unsafe-enum-assignment": "off",
    "@typescript-eslint/no-unnecessary-type-parameters": "off",
    "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
    "@typescript-eslint/no-confusing-void-expression": [
      "error",
      { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
    ],
  },
};

export default defineConfig(
  { ignores: ["**/build/", "**/dist/"] },
  js.configs.recommended,
  {
    files: ["**/*.{ts,tsx}"],
    extends: [typescript.configs.strictTypeChecked, typescript.configs.stylisticTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: dirname(import.meta.dirname) } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      // It asks for the `!` that the strict rules forbid.
      "@typescript-eslint/non-nullable-type-assertion-style": "off",
    },
  },
  hosts,
);
