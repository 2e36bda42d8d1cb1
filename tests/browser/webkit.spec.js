import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, logsIn, pixelsOf, test } from "./app.js";
import { hasWebKit } from "./browsers.js";
import { withWebKit } from "./webkit.js";

test("WebKit reads plain and gzipped logs, draws them and shows a raw line", async ({ site }, info) => {
  test.skip(!hasWebKit, "WebKitGTK runs on Linux");
  const [m1, m2, m3] = logsIn("samples/showcase");
  writeFileSync(info.outputPath("m3.log.gz"), gzipSync(readFileSync(m3)));
  await withWebKit(async (page) => {
    const text = (selector) => page.evaluate(selector, (element) => element.textContent);
    await page.goto(site.url);
    await page.upload("[data-testid=file-input]", [m1, m2, info.outputPath("m3.log.gz")]);
    await expect.poll(() => text("main[data-state=ready] .figures")).toContain("238 slow requests");
    expect((await page.evaluate("[data-chart=timeline] canvas", pixelsOf, "read")).length).toBeGreaterThan(200);
    await page.evaluate(".figures button", (button) => button.click());
    await expect.poll(() => text(".line.subject code")).toContain("took too long");
  });
});
