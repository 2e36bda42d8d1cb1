import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { parse } from "smol-toml";
import type { Plugin } from "vite";

function hashOfElement(html: string, tag: string): string {
  const content = new RegExp(`<${tag}[^>]*>(.*?)</${tag}>`, "s").exec(html)?.[1];
  if (content === undefined) throw new Error(`the page has no inline ${tag}`);
  return `'sha256-${createHash("sha256").update(content).digest("base64")}'`;
}

/** Adds the Content-Security-Policy, which must hash the code as finally inlined, and holds the page to its size budget. */
export function sealPage(): Plugin {
  return {
    name: "seal-page",
    writeBundle({ dir = "" }): void {
      const path = join(dir, "index.html");
      const html = readFileSync(path, "utf8");
      const policy = [
        "default-src 'none'",
        `script-src ${hashOfElement(html, "script")} 'wasm-unsafe-eval'`,
        `style-src ${hashOfElement(html, "style")}`,
        "img-src data:",
        // Only a worker made from a blob inherits this policy.
        "worker-src blob:",
        "connect-src 'none'",
        "base-uri 'none'",
        "form-action 'none'",
      ].join("; ");
      const charset = '<meta charset="utf-8" />';
      if (!html.includes(charset)) throw new Error("the page has no place for its policy");
      const sealed = html.replace(
        charset,
        `${charset}\n    <meta http-equiv="Content-Security-Policy" content="${policy}" />`,
      );
      const budget = Number(parse(readFileSync(join(dir, "../../wasm-pack.toml"), "utf8"))["page-budget-bytes"]);
      const size = gzipSync(sealed).length;
      if (size > budget) throw new Error(`the page is ${size} bytes gzipped, over its budget of ${budget}`);
      writeFileSync(path, sealed);
    },
  };
}
