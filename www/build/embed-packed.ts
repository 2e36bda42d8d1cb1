import { execFileSync } from "node:child_process";
import type { Plugin } from "vite";

const QUERY = "?packed";

/**
 * `import text from "./file?packed"` gives the file packed with xz, in base64. The page may fetch nothing, even from itself.
 * xz makes the engine 28% smaller than gzip does, and takes about 50 ms more to unpack.
 */
export function embedPacked(): Plugin {
  return {
    name: "embed-packed",
    enforce: "pre",
    load(id: string): string | null {
      if (!id.endsWith(QUERY)) return null;
      const options = ["--stdout", "--check=crc32", "--lzma2=preset=6e,pb=0", id.slice(0, -QUERY.length)];
      return `export default "${execFileSync("xz", options, { maxBuffer: 1 << 24 }).toString("base64")}";`;
    },
  };
}
