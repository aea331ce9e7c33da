// The games' tests run on the package as it is built in ../dist.
import { defineConfig } from "vitest/config";

/** Only a hang takes this long. What a game must do in a time is counted in its own seconds. */
const timeout = 600_000;

export default defineConfig({
  root: import.meta.dirname,
  // The files that use the browser build into one folder, so they take turns.
  test: { fileParallelism: false, include: ["test/*.test.ts"], testTimeout: timeout, hookTimeout: timeout },
});
