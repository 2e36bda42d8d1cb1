import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Plugin } from "vite";

const QUERY = "?gzipped";

/** `import text from "./file?gzipped"` gives the file gzipped, in base64. The page may fetch nothing, even from itself. */
export function embedGzipped(): Plugin {
  return {
    name: "embed-gzipped",
    enforce: "pre",
    load(id: string): string | null {
      if (!id.endsWith(QUERY)) return null;
      const packed = gzipSync(readFileSync(id.slice(0, -QUERY.length)), { level: 9 });
      return `export default "${packed.toString("base64")}";`;
    },
  };
}
