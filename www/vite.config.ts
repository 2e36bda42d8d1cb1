import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";
import { embedGzipped } from "./build/embed-gzipped.ts";
import { sealPage } from "./build/seal-page.ts";

export default defineConfig({
  plugins: [embedGzipped(), viteSingleFile(), sealPage()],
  // The polyfill would call fetch, which the page's policy forbids.
  build: { modulePreload: false, chunkSizeWarningLimit: 2000 },
});
