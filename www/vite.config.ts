import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";
import { embedPacked } from "./build/embed-packed.ts";
import { sealPage } from "./build/seal-page.ts";

export default defineConfig({
  plugins: [embedPacked(), viteSingleFile(), sealPage()],
  // The polyfill would call fetch, which the page's policy forbids.
  build: { modulePreload: false, chunkSizeWarningLimit: 2000 },
});
