// Serves the games, or builds them into a static site that works from any folder.
import { join } from "node:path";
import { defineConfig } from "vite";
import { addresses } from "./addresses.js";

const root = import.meta.dirname;
const folders = ["fruit", "slingshot", "spring", "archery", "examples"];

export default defineConfig({
  root,
  base: "./",
  appType: "mpa",
  plugins: [addresses(folders)],
  worker: { format: "es" },
  build: {
    outDir: "build",
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { input: [".", ...folders].map((page) => join(root, page, "index.html")) },
  },
});
