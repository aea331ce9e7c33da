// The tests run on what `npm pack` makes, installed outside the checkout.
import { defineConfig } from "vitest/config";

import { installed } from "./test/support/places.js";

// The mode "hosts" runs the slow checks of the adapters in place of the tests.
export default defineConfig(({ mode }) => ({
  resolve: {
    alias: [
      { find: /^tumble-physics\/([23]d)$/, replacement: `${installed}/dist/$1/index.js` },
      { find: /^tumble-physics\/(\w+)$/, replacement: `${installed}/dist/hosts/$1/index.js` },
      { find: /^tumble-physics\/(.+)$/, replacement: `${installed}/dist/$1.js` },
    ],
  },
  test: {
    include: [mode === "hosts" ? "test/hosts/*.slow.ts" : "test/**/*.test.ts"],
    globalSetup: "test/support/install.ts",
    // Node itself loads the package, as it would for a user.
    server: { deps: { external: [/node_modules\/tumble-physics/] } },
    execArgv: ["--expose-gc"],
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
}));
