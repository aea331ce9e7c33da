// Serves the games, or builds them into a static site that works from any folder.
import { join } from "node:path";
import { defineConfig } from "vite";

const root = import.meta.dirname;

export default defineConfig({
  root,
  base: "./",
  appType: "mpa",
  build: {
    outDir: "build",
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { input: [".", "fruit", "slingshot", "archery"].map((page) => join(root, page, "index.html")) },
  },
});
